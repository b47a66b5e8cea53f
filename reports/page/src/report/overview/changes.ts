// The gate's checks against the baseline.
import { type Case, type Check, report, worstFirst } from "../data";
import { card, h, section, svg } from "../kit/dom";
import { type Column, numberColumn, table } from "../kit/table";
import { badge, captions, term } from "../kit/words";
import { caseColumns } from "./case_table";

/** The change and its interval, on a scale of its own, against a band as wide as what matters. */
function changeMark({ change, span, matters }: Check) {
  const [low, high] = span ?? [Number(change), Number(change)];
  const scale = 54 / (Math.max(-low, high, 1.5 * Number(matters)) || 1);
  const band = Number(matters) * scale;
  return svg(
    "svg",
    { class: "change", viewBox: "-60 -9 120 18", width: 120, height: 18, "aria-hidden": "true" },
    svg("rect", { x: -band, y: -9, width: 2 * band, height: 18, fill: "var(--line)" }),
    svg("path", { d: "M0-9v18", stroke: "var(--quiet)" }),
    svg("path", { d: `M${low * scale} 0H${high * scale}`, stroke: "var(--ink)", "stroke-width": 1.5 }),
    svg("circle", { cx: Number(change) * scale, r: 3.5, fill: "var(--ink)" }),
  );
}

export function checkColumns<Item>(checkOf: (item: Item) => Check | undefined): Column<Item>[] {
  const number = (key: "baseline" | "current" | "change" | "matters") =>
    numberColumn<Item>(key, (item) => checkOf(item)?.[key] ?? "");
  const drawn = (draw: (check: Check) => Node | string) => (item: Item) => {
    const check = checkOf(item);
    return check && draw(check);
  };
  return [
    {
      title: "metric",
      cell: drawn(({ metric, scope }) =>
        h("span", { class: "name" }, term(metric), scope && h("small", {}, ` of ${scope}`)),
      ),
      order: (item) => checkOf(item)?.metric ?? "",
    },
    number("baseline"),
    number("current"),
    number("change"),
    {
      title: "interval",
      term: "change interval",
      numeric: true,
      cell: drawn((check) => h("span", { class: "quiet" }, check.interval)),
    },
    number("matters"),
    { title: "", cell: drawn(changeMark) },
  ];
}

export const markKey = "The dot is the change, the line its interval, and the band a change too small to matter.";

export function changes(cases: Case[]): HTMLElement | undefined {
  if (!report.gate) return undefined;
  const rank = (one: Case) => ["pass", "identical"].indexOf(one.gate ?? "");
  const verdictOf = (one: Case) => (one.gate === "pass" && one.check?.verdict) || one.gate || "";
  const verdictColumn: Column<Case> = { title: "verdict", cell: (one) => badge(verdictOf(one)), order: verdictOf };
  const columns = [...caseColumns, verdictColumn, ...checkColumns((one: Case) => one.check)];
  return section(
    "Baseline",
    "Change from the baseline",
    `Each case's leading check. ${markKey}`,
    card(
      table(
        "Change from the baseline",
        columns,
        worstFirst(cases).sort((a, b) => rank(a) - rank(b)),
        12,
      ),
      captions("current", "change interval"),
    ),
  );
}
