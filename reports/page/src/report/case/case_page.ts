// Everything about one case, from what went wrong to how it was set up.
import { type Case, type CaseDetails, type Check, detailsOf, report } from "../data";
import { command } from "../kit/command";
import { card, type Child, h, section } from "../kit/dom";
import { type Column, nameCell, numberColumn, table } from "../kit/table";
import { badge, badges, caseName, explanation, factList, term } from "../kit/words";
import { checkColumns, markKey } from "../overview/changes";
import { curves } from "../overview/curves";
import { findingList, verdict } from "../overview/verdict";
import { corrections } from "./corrections";
import { allMetrics, breakdown, causes, tiles, topics } from "./figures";
import { rounds } from "./rounds";
import { timeline } from "./timeline";
import { worstRounds } from "./worst_rounds";

function checks(list: Check[]): Child {
  const columns = [...checkColumns((check: Check) => check), numberColumn<Check>("detects", (check) => check.detects)];
  columns.splice(1, 0, { title: "verdict", cell: (check) => badge(check.verdict) });
  return (
    list.length > 0 &&
    section("Baseline", "Change from the baseline", markKey, card(table("Checks", columns, list, 12)))
  );
}

function limits(list: CaseDetails["limits"]): Child {
  const columns: Column<(typeof list)[number]>[] = [
    { title: "metric", cell: (limit) => term(limit.metric) },
    { title: "verdict", cell: (limit) => badge(limit.verdict) },
    { title: "of", cell: (limit) => nameCell(limit.scope) },
    { title: "must be", numeric: true, cell: (limit) => limit.bounds },
    { title: "is", numeric: true, cell: (limit) => h("b", {}, limit.value || "not measured") },
  ];
  return list.length > 0 && section("Limits", "Limits", undefined, card(table("Limits", columns, list)));
}

function setUp({ links, settings, commands }: CaseDetails): Child {
  const columns = links.titles.map((title, index) => ({
    title,
    term: "link",
    numeric: index > 0,
    cell: (row: string[]) => (index === 0 ? nameCell(row[0]) : row[index]),
  }));
  const parts = [
    commands.length > 0 && card(h("h3", {}, "To play it again"), commands.map(command)),
    links.rows.length > 0 &&
      card(h("h3", {}, "Links"), h("p", { class: "quiet" }, explanation("link")), table("Links", columns, links.rows)),
    settings.length > 0 && card(h("h3", {}, "Netcode settings"), factList(settings)),
  ];
  return parts.some(Boolean) && section("Set-up", "Set-up", undefined, parts);
}

/** A report of one case is this page alone, under the verdict. */
export function casePage(one: Case): HTMLElement {
  const details = detailsOf(one);
  const isAlone = report.cases.length === 1;
  const heading = h(
    "header",
    { class: "case-heading" },
    !isAlone && h("a", { class: "back", href: "#" }, "← All cases"),
    h(
      "div",
      { class: "who" },
      h(isAlone ? "h2" : "h1", { class: "case-name", tabindex: -1 }, caseName(one)),
      badges(one),
    ),
    factList(details.facts),
    one.findings.length > 0 && h("div", { class: "trouble" }, findingList(one, 4)),
  );
  return h(
    "main",
    {},
    isAlone && verdict(false),
    heading,
    tiles(one),
    worstRounds(one, details),
    causes(one),
    topics(one),
    timeline(details),
    corrections(details),
    checks(details.checks),
    limits(details.limits),
    isAlone && curves([one]),
    breakdown(one, details),
    allMetrics(one),
    rounds(details.rounds.flatMap((place) => report.rounds[place] ?? [])),
    setUp(details),
  );
}
