// The first thing on the page: what failed, why, and the way to each such case.
import { type Case, distinct, needsAttention, report, worstFirst } from "../data";
import { type Child, h } from "../kit/dom";
import { badge, badges, captions, caseLink } from "../kit/words";

const listedAtOnce = 5;

type Trouble = Pick<Case, "findings" | "leads">;

/** At most `most` findings, and every lead. */
export function findingList({ findings, leads = [] }: Trouble, most: number) {
  const hidden = findings.length - most;
  const item = (finding: string, place: number) =>
    h("li", {}, finding, hidden > 0 && place === most - 1 && h("span", { class: "quiet" }, ` (and ${hidden} more)`));
  return h(
    "ul",
    { class: "findings" },
    findings.slice(0, most).map(item),
    leads.map((lead) => h("li", { class: "suspect" }, lead)),
  );
}

export function verdict(listsCases: boolean): HTMLElement {
  const { gate, cases } = report;
  const runFailed = report.is_unfinished || cases.some((one) => one.status === "failed" || one.status === "error");
  const wasChecked = gate !== undefined || cases.some((one) => one.status === "passed");
  const [tone, sign] = runFailed || gate?.passed === false ? ["bad", "✕"] : wasChecked ? ["good", "✓"] : ["plain", "i"];
  // Whichever is bad news leads. With nothing checked, the news is which policy wins.
  const lines =
    gate && (!gate.passed || !runFailed)
      ? [gate.verdict, `Limits: ${report.verdict}`, report.standings]
      : tone === "plain"
        ? [report.standings, report.verdict]
        : [report.verdict, gate?.verdict, report.standings];
  const [headline, ...asides] = [...lines, listsCases && report.conditions].filter(Boolean);
  const policies = report.standings ? distinct(cases.map((one) => `policy ${one.policy}`)) : [];

  const entry = (name: Child, trouble: Trouble) =>
    h("li", {}, h("div", { class: "who" }, name), findingList(trouble, trouble.leads?.length ? 1 : 2));
  const entries = [
    ...worstFirst(cases)
      .filter((one) => listsCases && needsAttention(one))
      .map((one) => () => entry([badges(one), caseLink(one)], one)),
    ...(gate?.missing ?? []).map((one) => () => entry([badge("stale"), one.label], one)),
  ];
  const list = (part: typeof entries) =>
    h(
      "ul",
      { class: "troubles" },
      part.map((make) => make()),
    );
  const rest = h("details", {}, h("summary", {}, `${entries.length - listedAtOnce} more`));
  rest.addEventListener("toggle", () => rest.append(list(entries.slice(listedAtOnce))), { once: true });

  return h(
    "section",
    { class: `verdict ${tone}`, "data-section": "Verdict" },
    h(
      "header",
      {},
      h("span", { class: "sign", "aria-hidden": "true" }, sign),
      h(
        "div",
        {},
        h("h1", { tabindex: -1 }, headline),
        asides.map((aside) => h("p", {}, aside)),
      ),
    ),
    entries.length > 0 && list(entries.slice(0, listedAtOnce)),
    entries.length > listedAtOnce && rest,
    policies.length > 0 && captions(...policies),
  );
}
