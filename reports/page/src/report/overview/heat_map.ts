// A metric over two swept keys. It is a table of links with the figures written in, so shade only repeats them.
import { addressOf } from "../address";
import {
  type Case,
  chartableMetrics,
  distinct,
  figure,
  figureText,
  groupBy,
  intervalText,
  needsAttention,
  report,
  termOf,
} from "../data";
import { card, choice, controls, fill, h, section } from "../kit/dom";
import { settingsOf } from "../kit/settings";
import { scroller } from "../kit/table";
import { captions, valueText } from "../kit/words";

const valueOf = (one: Case, key: string) => one.parameters.find((parameter) => parameter.key === key)?.value ?? "";
const valuesOf = (cases: Case[], key: string) => distinct(cases.map((one) => valueOf(one, key)));
const keysOf = (cases: Case[]) =>
  (cases[0]?.parameters ?? []).map(({ key }) => key).filter((key) => valuesOf(cases, key).length > 1);

/** `depth` is from 0 to 1. Lightness alone carries it. */
export function shade(depth: number) {
  // The middle of the scale would leave neither dark nor light text readable, so it is passed over.
  const isDeep = depth > 0.5;
  return {
    class: isDeep ? "shade deep" : "shade",
    style: `--depth:${(isDeep ? 50 + 50 * depth : 90 * depth).toFixed(0)}%`,
  };
}

/** The scale is that of the whole `sweep`, so that its slices can be compared. */
function grid(sweep: Case[], cases: Case[], rowKey: string, columnKey: string, metric: string): HTMLElement {
  if (cases.length === 0) return h("p", { class: "empty" }, "The filter leaves none of these cases.");
  const measured = sweep.filter((one) => figureText(one, metric)).sort((a, b) => figure(a, metric) - figure(b, metric));
  if (termOf(metric)?.better === "higher") measured.reverse();
  const [best, worst] = [measured[0], measured.at(-1)];
  if (!best || !worst) return h("p", { class: "empty" }, `These cases did not measure ${metric}.`);
  const depthOf = (one: Case) =>
    (figure(one, metric) - figure(best, metric)) / (figure(worst, metric) - figure(best, metric)) || 0;

  const cell = (one?: Case) => {
    if (!one) return h("td");
    const text = [
      h("b", {}, needsAttention(one) && "✕ ", figureText(one, metric) || "–"),
      h("small", {}, intervalText(one, metric)),
    ];
    return h("td", {}, h("a", { href: addressOf(one), title: one.label, ...shade(depthOf(one)) }, text));
  };
  const columns = valuesOf(cases, columnKey);
  const rows = [...groupBy(cases, (one) => valueOf(one, rowKey))].map(([value, own]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, valueText(value)),
      columns.map((column) => cell(own.find((one) => valueOf(one, columnKey) === column))),
    ),
  );
  const corner = h("th", { class: "quiet" }, `${rowKey} ↓`, h("br"), `${columnKey} →`);
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      corner,
      columns.map((value) => h("th", { scope: "col" }, valueText(value))),
    ),
  );
  const [from, to] = termOf(metric)?.better ? ["best", "worst"] : ["least", "most"];
  return h(
    "div",
    {},
    scroller(
      h(
        "table",
        {
          class: Math.max(columns.length, rows.length) > 9 ? "heat dense" : "heat",
          style: `--columns:${columns.length}`,
          "aria-label": "Heat map",
        },
        head,
        h("tbody", {}, rows),
      ),
    ),
    h(
      "div",
      { class: "ramp" },
      `${from} ${figureText(best, metric)}`,
      h("i"),
      `${to} ${figureText(worst, metric)}`,
      cases.some(needsAttention) && h("span", {}, "✕ did not pass"),
    ),
    captions(metric),
  );
}

/** Its keys and its scale are those of every case, so that the filter only takes cells away. */
export function heatMap(cases: Case[]): HTMLElement | undefined {
  const wanted = new Set(cases);
  const isWanted = (one: Case) => wanted.has(one);
  const sweeps = new Map(
    [...groupBy(report.cases, (one) => one.scenario)].filter(([, own]) => keysOf(own).length >= 2),
  );
  if (![...sweeps.values()].flat().some(isWanted)) return undefined;

  const chosen = settingsOf("Heat map", new Map<string, string>());
  const bar = controls();
  const canvas = h("div");
  const draw = (focused?: string) => {
    fill(bar);
    /** What the reader chose, while it is still on offer, or else one of `fitting`. */
    const pick = (label: string, options: string[], fitting = options) => {
      const usual = fitting.find((option) => option === "reconstruct") ?? fitting[0] ?? options[0] ?? "";
      const value = options.find((option) => option === chosen.get(label)) ?? usual;
      const picker = choice(label, options, (option) => (chosen.set(label, option), draw(label)), value);
      if (options.length > 1) bar.append(picker);
      if (label === focused) picker.querySelector("select")?.focus();
      return value;
    };
    const metric = pick("Metric", chartableMetrics);
    const scenarios = [...sweeps.keys()];
    const matching = scenarios.filter((name) => sweeps.get(name)?.some(isWanted));
    const sweep = sweeps.get(pick("Scenario", scenarios, matching)) ?? [];
    let shown = sweep;
    const keys = keysOf(shown).sort((a, b) => valuesOf(shown, b).length - valuesOf(shown, a).length);
    const rowKey = pick("Rows", keys);
    const columnKey = pick(
      "Columns",
      keys.filter((key) => key !== rowKey),
    );
    for (const key of keys.filter((other) => other !== rowKey && other !== columnKey)) {
      const held = pick(key, valuesOf(shown, key), valuesOf(shown.filter(isWanted), key));
      shown = shown.filter((one) => valueOf(one, key) === held);
    }
    fill(canvas, grid(sweep, shown.filter(isWanted), rowKey, columnKey, metric));
  };
  draw();
  return section("Heat map", "Heat map", "Two swept keys at once. Each cell opens its case.", card(bar, canvas));
}
