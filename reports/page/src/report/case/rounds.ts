// The rounds in use: what each does, and how it flies.
import * as Plot from "@observablehq/plot";
import type { RangeColumn, RoundSheet } from "../data";
import { plot } from "../kit/chart";
import { card, h, section, svg } from "../kit/dom";
import { table } from "../kit/table";
import { factList, term } from "../kit/words";

/** Strokes on a grid of 24. */
const pictures = new Map([
  ["kinetic", "M9 8.5h6q4.5 1 7 3.5-2.5 2.5-7 3.5H9zM2 9h4M1 12h5M2 15h4"],
  ["ricochet", "M2 20h20M3 6l9 11 9-11M16.5 6H21v4.5"],
  ["spall", "M9 3v6.5M9 14.5V21M2 12h11M14 9l5-4M16 12h6M14 15l5 4"],
  ["fire", "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 1.5-4.5 3-6 .3 2 1 3 2 3.5C9.5 8 10 5 12 2z"],
  ["blast", "M12 2l2.2 6 5.8-3-2.7 5.7L22 13l-5.5 1.7L18 21l-5.3-3.8L9 22l-.7-6L2 16l4.5-4.3L3 6l6 2z"],
  ["fragments", "M11 11h2v2h-2zM12 2v5M12 17v5M2 12h5M17 12h5M5 5l2.5 2.5M16.5 16.5 19 19M19 5l-2.5 2.5M7.5 16.5 5 19"],
]);
const plainPicture = "M12 4l8 8-8 8-8-8z";

function effect({ name, grade, figures }: RoundSheet["icons"][number]) {
  const pips = [1, 2, 3].map((pip) => h("i", { class: pip <= grade && "lit" }));
  return h(
    "li",
    {},
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: pictures.get(name) ?? plainPicture })),
    h(
      "div",
      {},
      term(`effect ${name}`, name),
      h("span", { class: "pips", role: "img", "aria-label": `grade ${grade} of 3` }, pips),
      h("small", {}, figures),
    ),
  );
}

function roundCard({ name: ownName, of, facts, icons, ranges }: RoundSheet): HTMLElement {
  const name = of ? `${ownName}, of ${of}` : ownName;
  const penetrates = ranges.some((row) => Number(row.penetration_mm) > 0);
  const keys: RangeColumn[] = [
    "range_m",
    ...(penetrates ? (["penetration_mm"] as const) : []),
    "speed_mps",
    "time_s",
    "drop_m",
  ];
  const columns = keys.map((key) => ({
    title: key,
    numeric: true,
    cell: (row: RoundSheet["ranges"][number]) => row[key],
  }));
  const [charted, label] = penetrates
    ? (["penetration_mm", "penetration (mm)"] as const)
    : (["speed_mps", "speed (m/s)"] as const);
  const points = ranges.map((row) => [Number(row.range_m), Number(row[charted])]);
  const chart = () =>
    plot(`${label} of ${name} by range`, {
      width: 330,
      height: 250,
      marginLeft: 40,
      x: { label: "range (m)", labelAnchor: "center", labelArrow: false, ticks: 4, tickFormat: String },
      y: { label, labelArrow: false, grid: true, zero: true, nice: true, ticks: 5 },
      marks: [Plot.line(points, { stroke: "var(--blue)", strokeWidth: 2 }), Plot.dot(points, { fill: "var(--blue)" })],
    });
  return card(
    h(
      "div",
      { class: "round" },
      h("div", {}, h("h3", {}, name), factList(facts), h("ul", { class: "effects" }, icons.map(effect))),
      ranges.length > 1 && [h("div", { class: "canvas" }, chart()), table(`Firing table of ${name}`, columns, ranges)],
    ),
  );
}

export function rounds(sheets: RoundSheet[]): HTMLElement | undefined {
  if (sheets.length === 0) return undefined;
  // A sweep over a round's own figures can make hundreds.
  const [first, rest] = [sheets.slice(0, 8), sheets.slice(8)];
  const more = h("details", {}, h("summary", {}, `${rest.length} more`));
  more.addEventListener("toggle", () => more.append(...rest.map(roundCard)), { once: true });
  return section(
    "Rounds",
    "Rounds in use",
    "Each effect is graded from 1 to 3 by the round's own figures.",
    first.map(roundCard),
    rest.length > 0 && more,
  );
}
