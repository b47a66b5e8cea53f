import type { Recording } from "../data/recording";
import { palette } from "../palette";
import { contextOf, element } from "../../dom";
import { strokes } from "./marks";
import { type Glyph, type Stroke, strokePath, traceGlyph } from "./pen";

function sample(stroke: Stroke, glyph?: Glyph): HTMLElement {
  const canvas = element("canvas", { width: 52, height: 32, className: "replay-swatch" });
  const context = contextOf(canvas);
  context.setTransform(2, 0, 0, 2, 26, 16);
  if (glyph) traceGlyph(context, glyph, 5.5);
  else for (const x of [-13, 13]) context.lineTo(x, 0);
  strokePath(context, stroke);
  return canvas;
}

function hull(style: string): HTMLElement {
  const swatch = element("span", { className: "replay-swatch" });
  swatch.style.cssText = style;
  return swatch;
}

type Entry = [swatch: HTMLElement, name: string];

/** It leaves out what this recording never shows. */
export function legend({ scored, areas }: Recording): HTMLElement {
  const { drawn, truth, judged, harmed } = palette;
  const hatch = `repeating-linear-gradient(135deg, ${truth} 0 1px, transparent 1px 5px)`;
  const strikes = scored.flatMap(({ seen, registered }) => [seen, registered]);
  const always: Entry[] = [
    [hull(`background: ${drawn}`), "As drawn"],
    [hull(`border: 1px solid ${truth}; background: ${hatch}`), "The truth"],
    [hull(`border: 2px dashed ${judged}`), "As judged"],
    [sample(strokes.seen, "ring"), "Hit seen"],
    [sample(strokes.registered, "cross"), "Hit given"],
    [sample(strokes.unfair, "diamond"), "Unfair hit"],
    [sample(strokes.round), "Client's round"],
    [sample(strokes.serverRound), "Server's round"],
    [sample({ colour: palette.tracer, width: 1.6, dash: [0, 8, 10, 8] }), "Tracer"],
  ];
  const ofArmour: Entry[] = [
    [sample(strokes.spall), "Spall"],
    [sample(strokes.fragment), "Fragments"],
    [sample(strokes.unfair, "star"), "Burst"],
    [hull(`border: 1px solid ${harmed}; background: ${harmed}80`), "Harmed"],
  ];
  const ofCover: Entry[] = [
    [sample(strokes.blocked), "Blocked line"],
    [sample(strokes.cover, "square"), "Cover"],
  ];
  const ofAreas: Entry[] = [[sample(strokes.area, "ring"), "Blast or swing"]];
  const items = [
    ...always,
    ...(areas.length > 0 ? ofAreas : []),
    ...(strikes.some((strike) => strike?.path) ? ofArmour : []),
    ...(strikes.some((strike) => strike?.covered) ? ofCover : []),
  ].map(([swatch, name]) => element("li", {}, swatch, name));
  return element("ul", { className: "replay-legend", ariaLabel: "Legend" }, ...items);
}
