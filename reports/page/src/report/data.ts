// What reports/html/report.cpp wrote. Figures come as text, worded as in every other report, and "" was not measured.
import { readData } from "../page";

export interface Term {
  unit: string;
  explanation: string;
  better: "higher" | "lower" | "";
}

export interface Fact {
  label: string;
  text: string;
}

export interface Cause {
  name: string;
  count: number;
  percent: string;
}

/** A case, group, client, seed or weapon. Its lists follow `Report.metrics`, and its causes go from most to least. */
export interface Row {
  label: string;
  figures: string[];
  intervals?: string[];
  causes: Cause[];
}

export interface Group {
  name: string;
  /** What the sweep set, besides the policy and this group's latency and loss. */
  held: string;
  rtt_ms?: string;
  loss_percent?: string;
  /** Absent for a case's only group. */
  own?: Row;
}

export interface Check {
  metric: string;
  /** As "group far" or "the worst client". Empty for the whole case. */
  scope: string;
  verdict: string;
  baseline: string;
  current: string;
  change: string;
  interval: string;
  span?: [number, number];
  matters: string;
  detects: string;
}

/** Its label is its id. */
export interface Case extends Row {
  scenario: string;
  policy: string;
  fair_distance_m: number;
  status: "passed" | "scored" | "failed" | "error";
  parameters: { key: string; value: string }[];
  groups: Group[];
  findings: string[];
  /** What may be behind the findings. */
  leads?: string[];
  /** From 0, for the case that most needs a look. */
  urgency: number;
  gate?: "pass" | "identical" | "inconclusive" | "stale" | "regressed";
  check?: Check;
  /** No case that differs only in its policy has a higher score. */
  best?: true;
}

export type RangeColumn = "range_m" | "speed_mps" | "time_s" | "drop_m" | "penetration_mm";

export interface RoundSheet {
  name: string;
  /** The game or case that tells it from another of the same name. */
  of?: string;
  facts: Fact[];
  icons: { name: string; grade: number; figures: string }[];
  ranges: Record<RangeColumn, string>[];
}

export interface Timeline {
  seed: number;
  bin_s: number;
  warmup_s: number;
  lanes: { label: string; series: Record<string, (number | null)[]> }[];
}

export interface WorstRound {
  cause: string;
  summary: string;
  seed: number;
  time_s: number;
  facts: Fact[];
  payload: string;
}

export interface FieldCorrections {
  type: string;
  field: string;
  unit: string;
  count: number;
  per_min: string;
  mean_size: string;
  largest_size: string;
}

export interface CaseDetails {
  facts: Fact[];
  settings: Fact[];
  commands: Fact[];
  clients: (Row & { group: string })[];
  seeds: Row[];
  seed_count: number;
  weapons: Row[];
  /** The most frequent first. */
  corrections: FieldCorrections[];
  links: { titles: string[]; rows: string[][] };
  limits: { metric: string; scope: string; bounds: string; value: string; verdict: string }[];
  checks: Check[];
  timeline?: Timeline;
  worst?: WorstRound[];
  /** What the page had no room for. */
  timeline_left_out?: true;
  clips_left_out?: Fact[];
  /** Places in `Report.rounds`. */
  rounds: number[];
}

interface Report {
  title: string;
  build: string;
  verdict: string;
  /** The run was interrupted. */
  is_unfinished: boolean;
  /** What every case was played under. */
  conditions: string;
  /** Which policy wins, where several are compared. */
  standings: string;
  topics: { title: string; metrics: string[] }[];
  gate?: { verdict: string; passed: boolean; missing: { label: string; findings: string[] }[] };
  terms: Record<string, Term>;
  metrics: string[];
  cases: Case[];
  rounds: RoundSheet[];
}

export const report = readData<Report>("report");

export const detailsOf = (one: Case) => readData<CaseDetails>(`case-${report.cases.indexOf(one)}`);
export const termOf = (name: string): Term | undefined =>
  Object.hasOwn(report.terms, name) ? report.terms[name] : undefined;
export const figureText = (row: Row, metric: string) => row.figures[report.metrics.indexOf(metric)] ?? "";
export const intervalText = (row: Row, metric: string) => row.intervals?.[report.metrics.indexOf(metric)] ?? "";

/** For placing a mark, or sorting. NaN if it was not measured. */
export const figure = (row: Row, metric: string) => parseFloat(figureText(row, metric));
export function interval(row: Row, metric: string): [number, number] {
  const [low = "", high = ""] = intervalText(row, metric).split(" to ");
  return [parseFloat(low), parseFloat(high)];
}

export const needsAttention = (one: Case) => one.findings.length > 0;
/** Those that did not pass, the worst first, and then the rest as they were. */
export function worstFirst(cases: Case[]): Case[] {
  const troubled = cases.filter(needsAttention).sort((a, b) => a.urgency - b.urgency);
  return [...troubled, ...cases.filter((one) => !needsAttention(one))];
}

export const distinct = <Value>(values: Iterable<Value>) => [...new Set(values)];
export const chartableMetrics = report.metrics.filter((metric) => termOf(metric)?.unit !== "count");
export const hasManyScenarios = distinct(report.cases.map((one) => one.scenario)).length > 1;

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
