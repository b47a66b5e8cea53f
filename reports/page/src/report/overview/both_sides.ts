// The shooter's agreement against the victim's ghost distance: the trade that the score weighs.
import * as Plot from "@observablehq/plot";
import { type Case, distinct, figure, figureText, interval } from "../data";
import { axisLabel, lookOf, policyChart, policyDots, valueAxis } from "../kit/chart";
import { card, section } from "../kit/dom";
import { captions } from "../kit/words";

const [across, up] = ["ghost_p95_m", "agreement"];

export function bothSidesChart(cases: Case[]): HTMLElement | undefined {
  const points = cases
    .filter((one) => figureText(one, across) && figureText(one, up))
    .map((of) => {
      const [low, high] = interval(of, up);
      const tip = [of.label, ...["score", up, across].map((metric) => `${metric} ${figureText(of, metric)}`)].join(
        "\n",
      );
      return { of, x: figure(of, across), y: figure(of, up), low, high, tip };
    });
  if (points.length < 2) return undefined;

  const chart = policyChart(
    `${up} against ${across}`,
    1110,
    points,
    (policy, own) => [
      points.length <= 60
        ? Plot.ruleX(own, { x: "x", y1: "low", y2: "high", stroke: lookOf(policy).colour, strokeWidth: 1.25 })
        : null,
      policyDots(policy, own),
    ],
    (shown) => {
      const fair = distinct(shown.map((point) => point.of.fair_distance_m));
      const furthest = 1.5 * Math.max(...fair, ...shown.map((point) => point.x));
      const ticks = [0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000].filter((tick) => tick <= furthest);
      return {
        height: 360,
        // Logarithmic, but with a place for 0.
        x: {
          type: "symlog",
          constant: 0.005,
          domain: [0, furthest],
          ticks,
          tickFormat: String,
          grid: true,
          inset: 16,
          label: `the victim's side: ${axisLabel(across)}`,
          labelAnchor: "center",
          labelArrow: false,
        },
        y: { ...valueAxis, label: `the shooter's side: ${up}`, inset: 12 },
        marks: [
          Plot.ruleX(fair, { stroke: "var(--quiet)", strokeDasharray: "4 4" }),
          Plot.text(fair, {
            x: Plot.identity,
            text: (metres: number) => `fair distance, ${metres} m`,
            frameAnchor: "bottom",
            rotate: -90,
            textAnchor: "start",
            dx: -6,
            dy: -6,
            fill: "var(--quiet)",
          }),
        ],
      };
    },
  );
  return section(
    "Both sides",
    "Shooter against victim",
    "A mark for each case. The top left is fair to both: shooters hit what they saw, and victims were hit where they truly were.",
    card(chart, captions(up, across)),
  );
}
