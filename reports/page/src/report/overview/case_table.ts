import { type Case, needsAttention, report } from "../data";
import { card, h } from "../kit/dom";
import { type Column, intervalColumn, mainCauseColumn, metricColumn, scoreColumn, table } from "../kit/table";
import { badges, captions, caseLink } from "../kit/words";

export const caseColumn: Column<Case> = { title: "case", cell: caseLink, order: (one) => one.label };

/** The score weighs the shooter's side against the victim's, so it never stands without them. */
export const bothSides = ["agreement", "true_agreement", "ghost_p95_m"];

export function caseTable(cases: Case[]): HTMLElement {
  const rank = (one: Case) => Number(!needsAttention(one));
  const hasVerdicts = report.cases.some((one) => one.gate || one.status !== "scored");
  const verdictColumn: Column<Case> = { title: "verdict", cell: (one) => h("span", { class: "who" }, badges(one)), order: rank };
  const columns = [caseColumn, scoreColumn, intervalColumn, ...bothSides.map(metricColumn), mainCauseColumn];
  const ranked = [...cases].sort((a, b) => rank(a) - rank(b));
  return card(table("Cases", hasVerdicts ? [verdictColumn, ...columns] : columns, ranked), captions("score"));
}
