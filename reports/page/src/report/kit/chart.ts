// What the charts share. A policy is told by its shape and dash as well as its colour.
import * as Plot from "@observablehq/plot";
import { addressOf } from "../address";
import { type Case, distinct, termOf } from "../data";
import { fill, h, svg } from "./dom";
import { settingsOf } from "./settings";
import { hideTip, showTip } from "./tip";

interface Look {
  colour: string;
  symbol: Plot.SymbolName;
  glyph: string;
  dash: string;
}

const otherLook: Look = { colour: "var(--ink)", symbol: "diamond", glyph: "M0-6 4 0 0 6-4 0z", dash: "none" };
const policyLooks = new Map<string, Look>([
  [
    "reconstruct",
    { colour: "var(--blue)", symbol: "circle", glyph: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", dash: "none" },
  ],
  ["extrapolate", { colour: "var(--green)", symbol: "triangle", glyph: "M0-5.5 5.5 4h-11z", dash: "7 3" }],
  ["rewind", { colour: "var(--orange)", symbol: "square", glyph: "M-4-4h8v8h-8z", dash: "7 3 1.5 3" }],
  [
    "none",
    {
      colour: "var(--grey)",
      symbol: "cross",
      glyph: "M-1.7-5h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3z",
      dash: "1.5 3",
    },
  ],
]);

export const lookOf = (policy: string) => policyLooks.get(policy) ?? otherLook;

export function swatch(colour: string, dash: string, glyph?: string, glyphColour = colour) {
  return svg(
    "svg",
    { class: "swatch", viewBox: "-17 -7 34 14", width: 34, height: 14, "aria-hidden": "true" },
    svg("path", { d: "M-17 0h34", stroke: colour, "stroke-width": 2, "stroke-dasharray": dash }),
    glyph && svg("path", { d: glyph, fill: glyphColour }),
  );
}

export function axisLabel(metric: string): string {
  const unit = termOf(metric)?.unit;
  return unit && unit !== "share" && unit !== "points" ? `${metric} (${unit})` : metric;
}

/** Plot's own format gives six decimals when every value is the same. */
export const valueAxis = { labelArrow: false, grid: true, nice: true, ticks: 6, tickFormat: String };

export function plot(description: string, options: Plot.PlotOptions) {
  return Plot.plot({
    className: "plot",
    ariaLabel: description,
    marginLeft: 52,
    marginBottom: 42,
    marginTop: 28,
    marginRight: 20,
    ...options,
  });
}

/** Hides each label of the x axis that would run into the one before it. */
function thinLabels(canvas: Element): void {
  let taken = -Infinity;
  for (const label of canvas.querySelectorAll("[aria-label='x-axis tick label'] text")) {
    const { left, right } = label.getBoundingClientRect();
    const fits = left >= taken + 6;
    label.setAttribute("visibility", fits ? "visible" : "hidden");
    if (fits) taken = right;
  }
}

/** A chart that is drawn again when its room falls below `widest`, since shrinking it would shrink its words. */
export function fitted(widest: number, make: (width: number) => Element) {
  const canvas = h("div", { class: "canvas" });
  let width = widest;
  const draw = () => {
    fill(canvas, make(width));
    if (canvas.isConnected) thinLabels(canvas);
    return canvas;
  };
  const fit = () => {
    const room = canvas.clientWidth;
    const wanted = room < 0.95 * widest ? room : widest;
    if (room === 0) return;
    if (wanted === width) return thinLabels(canvas);
    width = wanted;
    draw();
  };
  // Not at once, since drawing resizes what is observed.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(canvas);
  return { canvas: draw(), draw };
}

export interface Point {
  of: Case;
  x: number;
  y: number;
  /** Its interval, or NaN. */
  low: number;
  high: number;
  tip: string;
}

/** An interval of no width gets none: where every value is the same, Plot would draw it the chart's full height. */
export function whiskers(policy: string, points: Point[], options: Plot.RuleXOptions = {}) {
  const wide = points.filter(({ low, high }) => low < high);
  return Plot.ruleX(wide, {
    x: "x",
    y1: "low",
    y2: "high",
    stroke: lookOf(policy).colour,
    strokeWidth: 1.25,
    ...options,
  });
}

/** Notes each point's element in `drawn`. */
function dots(policy: string, points: Point[], dx: number, drawn: Map<Element, Point>) {
  const { colour: fill, symbol } = lookOf(policy);
  const render: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    index.forEach((point, place) => drawn.set(group?.children[place] as Element, points[point] as Point));
    return group;
  };
  return Plot.dot(points, { x: "x", y: "y", symbol, dx, r: 5, fill, stroke: "var(--surface)", strokeWidth: 1, render });
}

/** The mark under the pointer, or else the nearest, has a tip, and a click opens its case. */
function pointAtMarks(chart: Element, drawn: Map<Element, Point>): void {
  const reachPx = 24;
  const pointedAt = (event: Event) => {
    const { target, clientX, clientY } = event as MouseEvent;
    const marks = [...drawn].map(([element, point]) => {
      const box = element.getBoundingClientRect();
      const away = Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
      return { point, box, away: element === target ? -1 : away };
    });
    return marks.filter(({ away }) => away < reachPx).sort((a, b) => a.away - b.away)[0];
  };
  chart.addEventListener("pointermove", (event) => {
    const mark = pointedAt(event);
    chart.classList.toggle("pointing", mark !== undefined);
    if (mark) showTip(mark.point.tip, mark.box);
    else hideTip();
  });
  chart.addEventListener("click", (event) => {
    const mark = pointedAt(event);
    if (mark) location.hash = addressOf(mark.point.of);
  });
}

export interface PolicyChart {
  /** Charts of one name hide the same policies. */
  name: string;
  description: string;
  widest: number;
  points: Point[];
  /** How far apart the policies stand, so that equal values hide neither marks nor intervals. */
  spreadPx: number;
  /** What lies beneath one policy's dots, which are moved right by `dx`. */
  marksOf: (policy: string, points: Point[], dx: number) => Plot.Markish;
  optionsOf: (points: Point[], width: number) => Plot.PlotOptions;
}

/** A chart of cases by policy. Its legend hides and shows policies, which rescales it. */
export function policyChart({ name, description, widest, points, spreadPx, marksOf, optionsOf }: PolicyChart) {
  const order = [...policyLooks.keys()];
  const policies = distinct(points.map((point) => point.of.policy)).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const hidden = settingsOf(`legend ${name}`, new Set<string>());
  const visible = () => policies.filter((policy) => !hidden.has(policy));
  if (visible().length === 0) hidden.clear();

  const { canvas, draw } = fitted(widest, (width) => {
    const shown = points.filter((point) => !hidden.has(point.of.policy));
    const options = optionsOf(shown, width);
    const drawn = new Map<Element, Point>();
    const series = policies.map((policy, place) => {
      const own = shown.filter((point) => point.of.policy === policy);
      const dx = spreadPx * (place - (policies.length - 1) / 2);
      return [marksOf(policy, own, dx), dots(policy, own, dx, drawn)];
    });
    const chart = plot(description, { ...options, width, marks: [options.marks ?? [], series.reverse()] });
    pointAtMarks(chart, drawn);
    return chart;
  });

  const keys = policies.map((policy) => {
    const { colour, dash, glyph } = lookOf(policy);
    const toggle = () => {
      if (!hidden.delete(policy) && visible().length > 1) hidden.add(policy);
      key.ariaPressed = String(!hidden.has(policy));
      draw();
    };
    const key: HTMLElement = h(
      "button",
      { "aria-pressed": String(!hidden.has(policy)), onclick: toggle },
      swatch(colour, dash, glyph),
      policy || "logged",
    );
    return key;
  });
  return h("figure", {}, h("div", { class: "legend", role: "group", "aria-label": "Policies shown" }, keys), canvas);
}
