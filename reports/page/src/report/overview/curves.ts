// A metric against latency, loss or any other swept number, with a line for each policy.
import * as Plot from "@observablehq/plot";
import {
  type Case,
  chartableMetrics,
  distinct,
  figure,
  figureText,
  groupBy,
  hasManyScenarios,
  interval,
  intervalText,
  report,
  type Row,
} from "../data";
import { axisLabel, lookOf, policyChart, valueAxis, whiskers } from "../kit/chart";
import { card, choice, controls, fill, h, section } from "../kit/dom";
import { settingsOf } from "../kit/settings";
import { captions, shortKey } from "../kit/words";

interface Sample {
  of: Case;
  /** The case, or its group. */
  row: Row;
  x: number;
  /** What else sets it apart, besides the policy. */
  held: string;
}

interface Axis {
  title: string;
  label: string;
  samples: Sample[];
}

const everything = "nothing: every group of every case";
const heldText = (of: Case, ...parts: (string | false | undefined)[]) =>
  [hasManyScenarios && of.scenario, ...parts].filter(Boolean).join(", ");

function linkAxes(cases: Case[]): Axis[] {
  const samples = (key: "rtt_ms" | "loss_percent") =>
    cases.flatMap((of) =>
      of.groups
        .filter((group) => group.rtt_ms)
        .map((group) => {
          const other = key === "rtt_ms" ? `${group.loss_percent}% loss` : `${group.rtt_ms} ms round trip`;
          const held = heldText(of, group.own && `group ${group.name}`, other, group.held);
          return { of, row: group.own ?? of, x: Number(group[key]), held };
        }),
    );
  return [
    { title: "Against latency", label: "round trip (ms)", samples: samples("rtt_ms") },
    { title: "Against loss", label: "loss each way (%)", samples: samples("loss_percent") },
  ];
}

/** The swept numbers that `linkAxes` does not show. */
function sweptAxes(cases: Case[]): Axis[] {
  const samples = cases.flatMap((of) =>
    of.parameters
      .filter(
        ({ key, value }) =>
          value !== "" && isFinite(Number(value)) && !/link\.(.*\.)?(rtt_ms|delay_ms|loss)$/.test(key),
      )
      .map(({ key, value }) => {
        const others = of.parameters.filter((other) => other.key !== key && other.key !== "netcode.policy");
        const held = heldText(of, ...others.map((other) => `${other.key}=${other.value}`));
        return { key, of, row: of, x: Number(value), held };
      }),
  );
  return [...groupBy(samples, ({ key }) => key)].map(([key, own]) => ({
    title: `Against ${shortKey(key)}`,
    label: key,
    samples: own,
  }));
}

/** Samples that differ only in the policy and along the axis, the longest run first, and then all of them. */
function slicesOf({ samples }: Axis): Map<string, Sample[]> {
  const length = (slice: Sample[]) => distinct(slice.map(({ x }) => x)).length;
  const slices = [...groupBy(samples, ({ held }) => held)].sort(([, a], [, b]) => length(b) - length(a));
  if (slices.length > 1) slices.push([everything, samples]);
  return new Map(slices.filter(([, slice]) => length(slice) > 1));
}

function curve(samples: Sample[], axis: Axis, metric: string, isJoined: boolean): HTMLElement {
  if (samples.length === 0) return h("p", { class: "empty" }, "The filter leaves none of these cases.");
  const points = samples
    .filter(({ row }) => figureText(row, metric))
    .map(({ of, row, x }) => {
      const [low, high] = interval(row, metric);
      const span = intervalText(row, metric);
      const tip = `${of.label}${row === of ? "" : `, group ${row.label}`}\n${metric} ${figureText(row, metric)}${span && ` (${span})`}`;
      return { of, x, y: figure(row, metric), low, high, tip };
    });
  if (points.length === 0) return h("p", { class: "empty" }, `These cases did not measure ${metric}.`);
  const steps = distinct(points.map((point) => point.x));
  const isSparse = steps.length <= 8;
  return policyChart({
    name: axis.title,
    description: `${metric} against ${axis.label}`,
    widest: 540,
    points,
    spreadPx: isSparse ? 9 : 5,
    marksOf(policy, own, dx) {
      const { colour: stroke, dash: strokeDasharray } = lookOf(policy);
      const look = { stroke, strokeDasharray, strokeWidth: 2, strokeLinecap: "butt" };
      return [
        isJoined ? Plot.line(own, { x: "x", y: "y", sort: "x", dx, ...look }) : null,
        whiskers(policy, own, { dx, marker: "tick" }),
      ];
    },
    optionsOf: () => ({
      height: 320,
      x: {
        label: axis.label,
        labelAnchor: "center",
        labelArrow: false,
        inset: 24,
        ticks: isSparse ? steps : 6,
        tickFormat: String,
      },
      y: { ...valueAxis, label: axisLabel(metric), inset: 8 },
    }),
  });
}

/** The axes and their slices are those of every case, so that the filter narrows them and never swaps them. */
function curveSection(title: string, lead: string, axes: Axis[], cases: Case[]): HTMLElement | undefined {
  const view = settingsOf(title, { metric: chartableMetrics[0] ?? "score", held: new Map<string, string>() });
  const wanted = new Set(cases);
  const panels = axes.flatMap((axis) => {
    const slices = slicesOf(axis);
    const samplesOf = (held: string) => (slices.get(held) ?? []).filter(({ of }) => wanted.has(of));
    const offered = [...slices.keys()];
    const holding = () =>
      offered.find((held) => held === view.held.get(axis.title)) ?? offered.find((held) => samplesOf(held).length > 0);
    if (holding() === undefined) return [];
    const canvas = h("div");
    const draw = () => fill(canvas, curve(samplesOf(holding() ?? ""), axis, view.metric, holding() !== everything));
    const picker = choice("Holding", offered, (chosen) => (view.held.set(axis.title, chosen), draw()), holding());
    return { draw, element: h("div", {}, controls(h("h3", {}, axis.title), slices.size > 1 && picker), canvas) };
  });
  if (panels.length === 0) return undefined;

  const notes = h("div");
  const drawAll = () => {
    for (const panel of panels) panel.draw();
    fill(notes, captions(view.metric, "interval"));
  };
  drawAll();
  return section(
    title,
    title,
    `${lead} Whiskers are intervals. Hide a policy in the legend to see the others closer.`,
    card(
      controls(choice("Metric", chartableMetrics, (chosen) => ((view.metric = chosen), drawAll()), view.metric)),
      h(
        "div",
        { class: "pair" },
        panels.map((panel) => panel.element),
      ),
      notes,
    ),
  );
}

export const curves = (cases: Case[]) =>
  curveSection("Latency and loss", "How each policy holds up as the link worsens.", linkAxes(report.cases), cases);
export const sweepCurves = (cases: Case[]) =>
  curveSection("Sweeps", "How each policy answers a swept number.", sweptAxes(report.cases), cases);
