// A case's figures: the headline four, each topic's, the causes, the same by client, group, weapon and seed, and all the rest.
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
import { explanation, isOfGroups, term } from "../kit/words";
import { bothSides } from "../overview/case_table";

/** A phone has no room for it, and shows the same on a touch of the row's first word. */
function meaningColumn<Item>(termIn: (item: Item) => string): Column<Item> {
  return { title: "meaning", cell: (item) => h("span", { class: "prose" }, explanation(termIn(item))) };
}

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

export function topics(one: Case): HTMLElement | undefined {
  const line = (metric: string, row: Row) =>
    figureText(row, metric) &&
    h(
      "div",
      { title: intervalText(row, metric) && `95% interval: ${intervalText(row, metric)}` },
      h("dt", {}, term(metric), row !== one && h("small", {}, ` of ${row.label}`)),
      h("dd", {}, figureText(row, metric)),
    );
  const rowsOf = (metric: string) => (isOfGroups(metric) ? one.groups.flatMap((group) => group.own ?? []) : [one]);
  const cards = report.topics.flatMap(({ title, metrics }) => {
    const lines = metrics.flatMap((metric) => rowsOf(metric).flatMap((row) => line(metric, row) || []));
    return lines.length > 0 ? card(h("h3", {}, title), h("dl", {}, lines)) : [];
  });
  if (cards.length === 0) return undefined;
  return section("Topics", "Beyond the score", undefined, h("div", { class: "topics" }, cards));
}

export function causes(one: Case): HTMLElement | undefined {
  const [main] = one.causes;
  if (!main) return undefined;
  const columns: Column<Cause>[] = [
    { title: "cause", cell: ({ name }) => term(`cause ${name}`, name), order: (cause) => cause.name },
    numberColumn("rounds", (cause) => String(cause.count), "unfair"),
    {
      ...numberColumn<Cause>("of contested", (cause) => cause.percent),
      cell: (cause) => withBar(`${cause.percent}%`, cause.count / main.count, "long bad"),
    },
    meaningColumn((cause) => `cause ${cause.name}`),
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
    { title: "metric", cell: (metric) => term(metric) },
    { title: "value", numeric: true, cell: (metric) => h("b", {}, figureText(one, metric)) },
    { title: "unit", cell: (metric) => h("span", { class: "quiet" }, termOf(metric)?.unit) },
    {
      title: "95% interval",
      term: "interval",
      numeric: true,
      cell: (metric) => h("span", { class: "quiet" }, intervalText(one, metric)),
    },
    meaningColumn((metric) => metric),
  ];
  const measured = report.metrics.filter((metric) => figureText(one, metric));
  return section("Metrics", "Every metric", undefined, card(table("Every metric", columns, measured, Infinity)));
}
