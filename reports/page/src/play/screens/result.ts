import { element } from "../../dom";
import type { Result } from "../host/protocol";
import { scoreboard } from "./scoreboard";
import { button, note, table } from "./widgets";

const whole = (value: number) => value.toFixed(0);
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const columns: [heading: string, metric: string, format: (value: number) => string][] = [
  ["Score", "score", (score) => score.toFixed(1)],
  ["Agreement", "agreement", percent],
  ["Rounds", "rounds", whole],
  ["Contested", "contested", whole],
  ["Hit rate", "hit_rate", percent],
];

function explanationOf({ scores, stalePresses, presses }: Result): string {
  const meaning = scores.some(({ metrics }) => metrics["contested"])
    ? "The score is the percentage of your contested shots that were fair to you and to your target."
    : "You have no score, because none of your shots hit on your screen or on the server.";
  if (stalePresses === 0) return meaning;
  return `${meaning} ${stalePresses} of your ${presses} presses came while the next frame was on its way, and were judged on that frame.`;
}

export function resultPanel(result: Result, you: number, again: () => void, toLobby: () => void): HTMLElement {
  const { outcome, winner, youWon, scores, players } = result;
  const title =
    outcome === "drawn" ? "A draw" : outcome === "ended" ? "The match is over" : youWon ? "You win" : `${winner} wins`;
  const rows = scores.map(({ label, policy, metrics }) => [
    !label || label.includes(policy) ? label || policy : `${label}: ${policy}`,
    ...columns.map(([, metric, format]) => {
      const value = metrics[metric];
      return typeof value === "number" ? format(value) : "–";
    }),
  ]);
  const scored = Object.assign(table(["Policy", ...columns.map(([heading]) => heading)], rows), {
    ariaLabel: "Your score",
    className: "scores",
  });
  const link = (label: string, href: string, how: Partial<HTMLAnchorElement>) =>
    href ? [element("a", { href, ...how }, label)] : [];
  return element(
    "section",
    { className: "panel middle result", ariaLabel: "Result" },
    element("h1", {}, title),
    ...(rows.length > 0 ? [scored, note(explanationOf(result))] : []),
    element(
      "div",
      { className: "row" },
      ...link("Open the report", result.report, { target: "_blank", rel: "noopener" }),
      ...link("Save your inputs", result.inputs, { download: "" }),
      ...link("Save your motion", result.motion, { download: "" }),
    ),
    ...(result.folder ? [note(`The files are in ${result.folder}`)] : []),
    element("div", { className: "scrolls" }, scoreboard(players, you)),
    element("div", { className: "row" }, button("Play again", again, "primary"), button("Lobby", toLobby)),
  );
}
