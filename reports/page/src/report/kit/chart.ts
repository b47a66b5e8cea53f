// What the charts share. A policy is told by its shape and dash as well as its colour.
import * as Plot from "@observablehq/plot";
import { type Case, distinct, termOf } from "../data";
import { fill, h, svg } from "./dom";
import { addressOf } from "./words";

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

/** A chart that is drawn again when its room falls below `widest`, since shrinking it would shrink its words. */
export function fitted(widest: number, make: (width: number) => Element) {
  const canvas = h("div", { class: "canvas" });
  let width = widest;
  const draw = () => fill(canvas, make(width));
  const fit = () => {
    const room = canvas.clientWidth;
    const wanted = room < 0.95 * widest ? room : widest;
    if (room === 0 || wanted === width) return;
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
  tip: string;
}

export function policyDots(policy: string, points: Point[], dx = 0) {
  const { colour, symbol } = lookOf(policy);
  return Plot.dot(points, { x: "x", y: "y", symbol, dx, r: 5, fill: colour, stroke: "var(--surface)", strokeWidth: 1 });
}

/**
 * A chart of cases by policy. Its legend hides and shows policies, which rescales it. The nearest point has a tip, and a
 * click opens its case.
 */
export function policyChart<Shown extends Point>(
  description: string,
  widest: number,
  points: Shown[],
  marksOf: (policy: string, points: Shown[], place: number) => Plot.Markish,
  optionsOf: (points: Shown[]) => Plot.PlotOptions,
): HTMLElement {
  const order = [...policyLooks.keys()];
  const policies = distinct(points.map((point) => point.of.policy)).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const hidden = new Set<string>();

  const { canvas, draw } = fitted(widest, (width) => {
    const shown = points.filter((point) => !hidden.has(point.of.policy));
    const options = optionsOf(shown);
    const series = policies.map((policy, index) =>
      marksOf(
        policy,
        shown.filter((point) => point.of.policy === policy),
        index - (policies.length - 1) / 2,
      ),
    );
    const tips = Plot.tip(shown, Plot.pointer({ x: "x", y: "y", title: "tip", lineWidth: 44, maxRadius: 24 }));
    const chart = plot(description, { ...options, width, marks: [options.marks ?? [], series.reverse(), tips] });
    chart.addEventListener("input", () => chart.classList.toggle("pointing", chart.value !== null));
    chart.addEventListener("click", () => chart.value && (location.hash = addressOf((chart.value as Point).of)));
    return chart;
  });

  const keys = policies.map((policy) => {
    const { colour, dash, glyph } = lookOf(policy);
    const toggle = () => {
      if (!hidden.delete(policy) && hidden.size + 1 < policies.length) hidden.add(policy);
      key.ariaPressed = String(!hidden.has(policy));
      draw();
    };
    const key: HTMLElement = h(
      "button",
      { "aria-pressed": "true", onclick: toggle },
      swatch(colour, dash, glyph),
      policy || "logged",
    );
    return key;
  });
  return h("figure", {}, h("div", { class: "legend", role: "group", "aria-label": "Policies shown" }, keys), canvas);
}
