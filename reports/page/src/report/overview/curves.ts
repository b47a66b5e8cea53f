// A metric against latency and against loss, with a line for each policy.
import * as Plot from "@observablehq/plot";
import {
  type Case,
  chartableMetrics,
  distinct,
  figure,
  figureText,
  type Group,
  groupBy,
  hasManyScenarios,
  interval,
  intervalText,
  type Row,
} from "../data";
import { axisLabel, lookOf, policyChart, policyDots } from "../kit/chart";
import { card, choice, controls, fill, h, section } from "../kit/dom";
import { captions } from "../kit/words";

interface Sample {
  of: Case;
  group: Group;
  row: Row;
}

interface Axis {
  title: string;
  label: string;
  key: "rtt_ms" | "loss_percent";
  /** The other axis, which is held. */
  heldText: (group: Group) => string;
}

const axes: Axis[] = [
  {
    title: "Against latency",
    label: "round trip (ms)",
    key: "rtt_ms",
    heldText: (group) => `${group.loss_percent}% loss`,
  },
  {
    title: "Against loss",
    label: "loss each way (%)",
    key: "loss_percent",
    heldText: (group) => `${group.rtt_ms} ms round trip`,
  },
];
const everything = "nothing: every group of every case";

/** Samples that differ only in the policy and along the axis, the longest run first, and then all of them. */
function slicesOf(samples: Sample[], axis: Axis): Map<string, Sample[]> {
  const nameOf = ({ of, group }: Sample) =>
    [hasManyScenarios && of.scenario, group.own && `group ${group.name}`, axis.heldText(group), group.held]
      .filter(Boolean)
      .join(", ");
  const length = (slice: Sample[]) => distinct(slice.map(({ group }) => group[axis.key])).length;
  const slices = [...groupBy(samples, nameOf)].sort(([, a], [, b]) => length(b) - length(a));
  slices.push([everything, samples]);
  return new Map(slices.filter(([, slice]) => length(slice) > 1));
}

function curve(samples: Sample[], axis: Axis, metric: string, isJoined: boolean): HTMLElement {
  const points = samples
    .filter(({ row }) => figureText(row, metric))
    .map(({ of, group, row }) => {
      const [low, high] = interval(row, metric);
      const span = intervalText(row, metric);
      const tip = `${of.label}${group.own ? `, group ${group.name}` : ""}\n${metric} ${figureText(row, metric)}${span && ` (${span})`}`;
      return { of, x: Number(group[axis.key]), y: figure(row, metric), low, high, tip };
    });
  if (points.length === 0) return h("p", { class: "empty" }, `These cases did not measure ${metric}.`);
  const steps = distinct(points.map((point) => point.x));
  const isSparse = steps.length <= 8;
  return policyChart(
    `${metric} against ${axis.label}`,
    points,
    (policy, own, place) => {
      const { colour: stroke, dash: strokeDasharray } = lookOf(policy);
      // Side by side, so that equal values hide neither marks nor intervals.
      const dx = isSparse ? 9 * place : 0;
      return [
        isJoined
          ? Plot.line(own, {
              x: "x",
              y: "y",
              sort: "x",
              dx,
              stroke,
              strokeDasharray,
              strokeWidth: 2,
              strokeLinecap: "butt",
            })
          : null,
        Plot.ruleX(own, { x: "x", y1: "low", y2: "high", dx, stroke, strokeWidth: 1.25, marker: "tick" }),
        policyDots(policy, own, dx),
      ];
    },
    () => ({
      width: 540,
      height: 320,
      x: {
        label: axis.label,
        labelAnchor: "center",
        labelArrow: false,
        inset: 24,
        ticks: isSparse ? steps : 6,
        tickFormat: String,
      },
      y: { label: axisLabel(metric), labelArrow: false, grid: true, nice: true, inset: 8, ticks: 6 },
    }),
  );
}

export function curves(cases: Case[]): HTMLElement | undefined {
  const samples = cases.flatMap((of) =>
    of.groups.filter((group) => group.rtt_ms).map((group) => ({ of, group, row: group.own ?? of })),
  );
  let metric = chartableMetrics[0] ?? "score";
  const panels = axes.flatMap((axis) => {
    const slices = slicesOf(samples, axis);
    const [first] = slices.keys();
    if (first === undefined) return [];
    let held = first;
    const canvas = h("div");
    const draw = () => fill(canvas, curve(slices.get(held) ?? [], axis, metric, held !== everything));
    const picker = choice("Holding", [...slices.keys()], (chosen) => ((held = chosen), draw()));
    return { draw, element: h("div", {}, controls(h("h3", {}, axis.title), slices.size > 1 && picker), canvas) };
  });
  if (panels.length === 0) return undefined;

  const notes = h("div");
  const drawAll = () => {
    for (const panel of panels) panel.draw();
    fill(notes, captions(metric, "interval"));
  };
  drawAll();
  return section(
    "Latency and loss",
    "Latency and loss",
    "How each policy holds up as the link worsens. Whiskers are intervals. Hide a policy in the legend to see the others closer.",
    card(
      controls(choice("Metric", chartableMetrics, (chosen) => ((metric = chosen), drawAll()))),
      h(
        "div",
        { class: "pair" },
        panels.map((panel) => panel.element),
      ),
      notes,
    ),
  );
}
