import { type Case, figure, figureText } from "../data";
import { card, section } from "../kit/dom";
import { type Column, metricColumn, table, withBar } from "../kit/table";
import { captions } from "../kit/words";
import { caseColumns } from "./case_table";

const directions = ["down_kbps", "up_kbps"] as const;

export function bandwidth(cases: Case[]): HTMLElement | undefined {
  const [down] = directions;
  const measured = cases.filter((one) => figureText(one, down)).sort((a, b) => figure(b, down) - figure(a, down));
  if (measured.length === 0) return undefined;
  const fullBar = Math.max(...measured.flatMap((one) => directions.map((metric) => figure(one, metric))));
  const columns = directions.map((metric): Column<Case> => ({
    ...metricColumn(metric),
    cell: (one) => withBar(figureText(one, metric), figure(one, metric) / fullBar, "long"),
  }));
  return section(
    "Bandwidth",
    "Bandwidth",
    "Kilobits a second for each client, the heaviest case first.",
    card(table("Bandwidth", [...caseColumns, ...columns], measured, 12), captions(...directions)),
  );
}
