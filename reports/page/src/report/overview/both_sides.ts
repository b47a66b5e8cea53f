// The shooter's agreement against the victim's ghost distance: the trade that the score weighs.
import * as Plot from "@observablehq/plot";
import { type Case, distinct, figure, figureText, groupBy, interval } from "../data";
import { axisLabel, type Point, policyChart, valueAxis, whiskers } from "../kit/chart";
import { card, section } from "../kit/dom";
import { captions } from "../kit/words";

const [across, up] = ["ghost_p95_m", "agreement"];

function areAnyTied(points: Point[]): boolean {
  const places = groupBy(points, ({ x, y }) => `${x} ${y}`);
  return [...places.values()].some((own) => own.some(({ of }) => of.policy !== own[0]?.of.policy));
}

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
  if (points.length === 0) return undefined;

  const chart = policyChart({
    name: "Both sides",
    description: `${up} against ${across}`,
    widest: 1110,
    points,
    spreadPx: areAnyTied(points) ? 7 : 0,
    marksOf: (policy, own, dx) => (points.length <= 60 ? whiskers(policy, own, { dx }) : null),
    optionsOf(shown) {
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
  });
  return section(
    "Both sides",
    "Shooter against victim",
    "A mark for each case. The top left is fair to both: shooters hit what they saw, and victims were hit where they truly were.",
    card(chart, captions(up, across)),
  );
}
