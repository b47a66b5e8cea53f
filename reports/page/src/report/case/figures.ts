// A case's figures: the headline four, the causes, the same by client, group, weapon and seed, and all the rest.
import { type Case, type CaseDetails, type Cause, figureText, intervalText, report, type Row, termOf } from "../data";
import { card, choice, controls, fill, h, section } from "../kit/dom";
import {
  type Column,
  mainCauseColumn,
  metricColumn,
  numberColumn,
  scoreColumn,
  table,
  textColumn,
  withBar,
} from "../kit/table";
import { explanation } from "../kit/words";
import { bothSides } from "../overview/case_table";

export function tiles(one: Case): HTMLElement {
  const tile = (metric: string) =>
    card(
      h("h3", {}, metric),
      h(
        "div",
        { class: "figure" },
        h("b", { "data-metric": metric }, figureText(one, metric) || "–"),
        h("small", {}, figureText(one, metric) ? intervalText(one, metric) : "not measured"),
      ),
      h("p", {}, termOf(metric)?.explanation),
    );
  return h("div", { class: "tiles" }, ["score", ...bothSides].map(tile));
}

export function causes(one: Case): HTMLElement | undefined {
  const [main] = one.causes;
  if (!main) return undefined;
  const columns: Column<Cause>[] = [
    textColumn("cause", (cause) => cause.name),
    numberColumn("rounds", (cause) => String(cause.count), "unfair"),
    {
      ...numberColumn<Cause>("of contested", (cause) => cause.percent),
      cell: (cause) => withBar(`${cause.percent}%`, cause.count / main.count, "long bad"),
    },
    { title: "meaning", cell: (cause) => h("span", { class: "prose" }, explanation(`cause ${cause.name}`)) },
  ];
  return section("Causes", "Unfair rounds by cause", explanation("unfair"), card(table("Causes", columns, one.causes)));
}

export function breakdown(one: Case, details: CaseDetails): HTMLElement {
  const views = new Map<string, (Row & { group?: string })[]>([
    ["client", details.clients],
    ["group", one.groups.flatMap((group) => group.own ?? [])],
    ["weapon", details.weapons],
    ["seed", details.seeds],
  ]);
  const offered = [...views].filter(([, rows]) => rows.length > 0).map(([view]) => view);
  const canvas = h("div");
  const draw = (view: string) => {
    const rows = views.get(view) ?? [];
    const columns = [
      textColumn<(typeof rows)[number]>(view, (row) => row.label),
      ...(view === "client" ? [textColumn<(typeof rows)[number]>("group", (row) => row.group ?? "")] : []),
      scoreColumn,
      ...(view === "weapon" ? [] : [mainCauseColumn]),
      ...report.metrics
        .filter((metric) => metric !== "score" && rows.some((row) => figureText(row, metric)))
        .map(metricColumn),
    ];
    const isCut = view === "seed" && rows.length < details.seed_count;
    fill(
      canvas,
      table(`By ${view}`, columns, rows),
      isCut &&
        h("p", { class: "quiet" }, `The ${rows.length} lowest of ${details.seed_count}. summary.json has them all.`),
    );
  };
  draw(offered[0] ?? "client");
  return section(
    "Clients",
    "Each client's figures",
    "Scroll sideways for more. A heading explains its column, and sorts by it.",
    card(controls(choice("By", offered, draw)), canvas),
  );
}

export function allMetrics(one: Case): HTMLElement {
  const columns: Column<string>[] = [
    { title: "metric", cell: (metric) => metric },
    { title: "value", numeric: true, cell: (metric) => h("b", {}, figureText(one, metric)) },
    { title: "unit", cell: (metric) => h("span", { class: "quiet" }, termOf(metric)?.unit) },
    {
      title: "95% interval",
      term: "interval",
      numeric: true,
      cell: (metric) => h("span", { class: "quiet" }, intervalText(one, metric)),
    },
    { title: "meaning", cell: (metric) => h("span", { class: "prose" }, explanation(metric)) },
  ];
  const measured = report.metrics.filter((metric) => figureText(one, metric));
  return section("Metrics", "Every metric", undefined, card(table("Every metric", columns, measured, Infinity)));
}
