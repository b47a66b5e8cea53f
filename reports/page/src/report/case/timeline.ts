// One seed over time: the link, what it did to prediction, and the rounds that it cost.
import * as Plot from "@observablehq/plot";
import { type CaseDetails, termOf, type Timeline } from "../data";
import { fitted, plot, swatch } from "../kit/chart";
import { card, choice, controls, fill, h, section, svg } from "../kit/dom";
import { showTip } from "../kit/tip";
import { explanation, term } from "../kit/words";

type Lane = Timeline["lanes"][number];
interface Series {
  name: string;
  colour: string;
  dash?: string;
  /** Drawn as columns. */
  solid?: boolean;
}

const pair = (first: string, second: string): Series[] => [
  { name: first, colour: "var(--blue)" },
  { name: second, colour: "var(--orange)", dash: "4 2" },
];
const panels: Series[][] = [
  [
    { name: "unfair rounds", colour: "var(--bad)", solid: true },
    { name: "contested rounds", colour: "var(--faint)", solid: true },
  ],
  [{ name: "round trip", colour: "var(--blue)" }],
  pair("loss down", "loss up"),
  [{ name: "guessed inputs", colour: "var(--blue)" }],
  [{ name: "corrections", colour: "var(--blue)", solid: true }],
  pair("sent down", "sent up"),
];

/** A line marks the step under the pointer or the finger, and a tip gives its figures. */
function withCursor(chart: ReturnType<typeof plot>, bin_s: number, bins: number, tipOf: (bin: number) => string) {
  const cursor = chart.appendChild(svg("line", { class: "cursor", y1: 10, y2: 90 }));
  const point = (event: Event) => {
    const [time, box] = [chart.scale("x"), chart.getBoundingClientRect()];
    const x = (((event as MouseEvent).clientX - box.left) * Number(chart.getAttribute("width"))) / box.width;
    const bin = Math.max(0, Math.min(Math.floor(time?.invert?.(x) / bin_s), bins - 1));
    cursor.setAttribute("transform", `translate(${time?.apply((bin + 0.5) * bin_s)})`);
    showTip(tipOf(bin), cursor.getBoundingClientRect());
  };
  for (const name of ["pointermove", "pointerdown"]) chart.addEventListener(name, point);
  return chart;
}

function panel(
  { bin_s, warmup_s }: Timeline,
  lane: Lane,
  all: Series[],
  replayed: { time_s: number; label: string }[],
): HTMLElement {
  const [lead] = all as [Series];
  const valuesOf = ({ name }: Series) => lane.series[name] ?? [];
  const bins = valuesOf(lead).map((_, bin) => bin);
  const unit = termOf(lead.name)?.unit;
  const middle = (bin: number) => (bin + 0.5) * bin_s;
  const tip = (bin: number) =>
    [
      `${bin * bin_s} to ${(bin + 1) * bin_s} s`,
      ...all.map((series) => `${series.name} ${valuesOf(series)[bin] ?? "–"}`),
    ].join("\n");
  const mark = (series: Series) =>
    series.solid
      ? Plot.rectY(bins, {
          x1: (bin) => bin * bin_s,
          x2: (bin) => (bin + 1) * bin_s,
          y1: 0,
          y2: valuesOf(series),
          fill: series.colour,
          insetLeft: 1,
        })
      : Plot.line(bins, {
          x: middle,
          y: valuesOf(series),
          stroke: series.colour,
          strokeDasharray: series.dash,
          strokeLinecap: "butt",
        });

  const chart = (width: number) =>
    plot(`${all.map((series) => series.name).join(" and ")} over time`, {
      width,
      height: 112,
      marginTop: 10,
      marginBottom: 22,
      marginLeft: 44,
      x: {
        domain: [0, bins.length * bin_s],
        label: null,
        ticks: width / 86,
        tickFormat: (seconds: number) => `${seconds} s`,
        tickSize: 3,
      },
      y: {
        domain: [0, Math.max(1, ...all.flatMap(valuesOf).map(Number))],
        nice: true,
        grid: true,
        label: null,
        ticks: 3,
        tickSize: 0,
        tickFormat: String,
      },
      marks: [
        Plot.rect([0], { x1: 0, x2: warmup_s, fill: "var(--ink)", fillOpacity: 0.05 }),
        Plot.ruleY([0], { stroke: "var(--faint)" }),
        all.map(mark).reverse(),
        all.flatMap(valuesOf).some(Boolean)
          ? null
          : Plot.text(["none"], { frameAnchor: "middle", dy: -12, fill: "var(--quiet)" }),
        Plot.ruleX(replayed, { x: "time_s", stroke: "var(--ink)", strokeDasharray: "2 3", strokeOpacity: 0.6 }),
        all === panels[0]
          ? Plot.text(replayed, { x: "time_s", text: "label", frameAnchor: "top", dy: -13, fontWeight: 600 })
          : null,
      ],
    });
  const keys = all.map(({ name, colour, dash, solid }) =>
    h(
      "div",
      {},
      solid ? swatch("none", "none", "M-6-7h12v14h-12z", colour) : swatch(colour, dash ?? "none"),
      term(name),
      unit !== "count" && h("small", {}, ` ${unit}`),
    ),
  );
  return h(
    "div",
    { class: "strip" },
    h("div", { class: "key" }, keys, h("p", {}, explanation(lead.name))),
    fitted(860, (width) => withCursor(chart(width), bin_s, bins.length, tip)).canvas,
  );
}

export function timeline({ timeline: data, timeline_left_out, worst = [] }: CaseDetails): HTMLElement | undefined {
  if (timeline_left_out)
    return section("Timeline", "Timeline", "Left out, to keep this file small. Play this case alone to see it.");
  if (!data) return undefined;
  const replayed = worst.flatMap(({ seed, time_s }, place) =>
    seed === data.seed ? { time_s, label: `${place + 1}` } : [],
  );
  const canvas = h("div");
  const draw = (label?: string) => {
    const lane = data.lanes.find((other) => other.label === label) ?? data.lanes[0];
    fill(canvas, lane && panels.map((series) => panel(data, lane, series, replayed)));
  };
  draw();
  const labels = data.lanes.map((lane) => lane.label);
  return section(
    "Timeline",
    "Timeline",
    `Seed ${data.seed}, which had the lowest score, in steps of ${data.bin_s} s. The shaded warm-up is not scored.${replayed.length > 0 ? " Numbers mark the worst rounds." : ""}`,
    card(labels.length > 1 && controls(choice("Of", labels, draw)), canvas),
  );
}
