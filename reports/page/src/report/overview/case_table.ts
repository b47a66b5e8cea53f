import { addressOf } from "../address";
import { type Case, hasManyScenarios, report, worstFirst } from "../data";
import { card, h } from "../kit/dom";
import { type Column, intervalColumn, mainCauseColumn, metricColumn, scoreColumn, table } from "../kit/table";
import { badges, captions, caseLink, explains, shortKey, valueText } from "../kit/words";

const sweptKeys = hasManyScenarios ? [] : (report.cases[0]?.parameters ?? []).map(({ key }) => key);

function parameterColumn(key: string, place: number): Column<Case> {
  const text = (one: Case) => valueText(one.parameters[place]?.value ?? "");
  const cell = (one: Case) =>
    h("a", { class: "case-name", href: addressOf(one), title: one.label, tabindex: place > 0 && -1 }, text(one));
  return { title: shortKey(key), term: "", cell, order: text };
}

/** A small sweep has a column for each key, to sort by. */
export const caseColumns: Column<Case>[] =
  sweptKeys.length > 0 && sweptKeys.length <= 3
    ? sweptKeys.map(parameterColumn)
    : [{ title: "case", cell: caseLink, order: (one) => one.label }];

/** The score weighs the shooter's side against the victim's, so it never stands without them. */
export const bothSides = ["agreement", "true_agreement", "ghost_p95_m"];

const hasRivals = report.cases.some((one) => one.best);

/** Its sign comes from the style sheet, so that a copied row holds only figures. */
const bestMark = ({ best }: Case) =>
  best
    ? h("span", { class: "star best", role: "img", "aria-label": "best", ...explains("★") })
    : h("span", { class: "star" });

export function caseTable(cases: Case[]): HTMLElement {
  const hasVerdicts = report.cases.some((one) => one.gate || one.status !== "scored");
  const verdictColumn: Column<Case> = {
    title: "verdict",
    cell: (one) => h("span", { class: "who" }, badges(one)),
    order: (one) => one.urgency,
  };
  const markedScore: Column<Case> = {
    ...scoreColumn,
    cell: (one) => [scoreColumn.cell(one), hasRivals && bestMark(one)],
  };
  const columns = [
    ...caseColumns,
    markedScore,
    ...(hasVerdicts ? [verdictColumn] : []),
    intervalColumn,
    ...bothSides.map(metricColumn),
    mainCauseColumn,
  ];
  return card(table("Cases", columns, worstFirst(cases)), captions("score", hasRivals ? "★" : ""));
}
