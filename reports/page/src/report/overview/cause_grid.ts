import { type Case, distinct, figure } from "../data";
import { card, h, section } from "../kit/dom";
import { type Column, table } from "../kit/table";
import { captions } from "../kit/words";
import { caseColumns } from "./case_table";
import { shade } from "./heat_map";

export function causeGrid(cases: Case[]): HTMLElement | undefined {
  const unfair = cases
    .filter((one) => one.causes.length > 0)
    .sort((a, b) => figure(a, "score") - figure(b, "score") || 0);
  if (unfair.length === 0) return undefined;
  const names = distinct(
    unfair
      .flatMap((one) => one.causes)
      .sort((a, b) => Number(b.percent) - Number(a.percent))
      .map((cause) => cause.name),
  );
  const columns = names.map((name): Column<Case> => {
    const causeIn = (one: Case) => one.causes.find((cause) => cause.name === name);
    return {
      title: name,
      term: `cause ${name}`,
      numeric: true,
      order: (one) => -Number(causeIn(one)?.percent),
      cell(one) {
        const cause = causeIn(one);
        return (
          cause &&
          h(
            "span",
            { title: `${cause.count} rounds`, ...shade(Math.sqrt(Number(cause.percent) / 100)) },
            `${cause.percent}%`,
          )
        );
      },
    };
  });
  const key = captions(...names.map((name) => `cause ${name}`));
  return section(
    "Causes",
    "Unfair rounds by cause",
    "As shares of each case's contested rounds, the lowest score first. An unfair round has exactly one cause.",
    card(table("Causes by case", [...caseColumns, ...columns], unfair, 12), key),
  );
}
