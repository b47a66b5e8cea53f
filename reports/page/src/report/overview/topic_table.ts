// The figures that the score cannot show, a topic at a time.
import { type Case, figureText, report, worstFirst } from "../data";
import { card, fill, h, section } from "../kit/dom";
import { settingsOf } from "../kit/settings";
import { type Column, metricColumn, table } from "../kit/table";
import { captions, figureByGroup, isOfGroups } from "../kit/words";
import { caseColumns } from "./case_table";

function column(metric: string): Column<Case> {
  return isOfGroups(metric)
    ? { title: metric, cell: (one) => figureByGroup(one, metric) || "–" }
    : metricColumn(metric);
}

export function topicTable(cases: Case[]): HTMLElement | undefined {
  const isMeasured = (metric: string) =>
    report.cases.some((one) => (isOfGroups(metric) ? figureByGroup(one, metric) : figureText(one, metric)));
  const topics = new Map(report.topics.map(({ title, metrics }) => [title, metrics.filter(isMeasured)]));
  const offered = [...topics].filter(([, metrics]) => metrics.length > 0).map(([title]) => title);
  if (cases.length === 0 || offered.length === 0) return undefined;

  const view = settingsOf("Topics", { topic: offered[0] ?? "" });
  const canvas = h("div");
  const tabs = offered.map((topic) => h("button", { onclick: () => draw(topic) }, topic));
  const draw = (topic: string) => {
    view.topic = topic;
    for (const tab of tabs) tab.setAttribute("aria-pressed", String(tab.textContent === topic));
    const metrics = topics.get(topic) ?? [];
    const columns = [...caseColumns, ...[...metrics, "score"].map(column)];
    fill(canvas, table("Figures by topic", columns, worstFirst(cases), 12), captions(...metrics));
  };
  draw(view.topic);
  return section(
    "Topics",
    "Beyond the score",
    "A fair match is fair to the shooter and to the victim, shows a true picture, and gives each side its chance.",
    card(h("div", { class: "tabs", role: "group", "aria-label": "Topics" }, tabs), canvas),
  );
}
