// Says what became of the chosen round. The scorer's words and figures come from the recording's reader.
import type { Player } from "../player";
import { element } from "../../dom";

export function verdictOf({ recording, round, evidence: { caption } }: Player): Node[] {
  if (!round?.verdict) return [element("p", {}, "No scored round struck anything in this stretch.")];
  const { summary, explanation, facts } = round.verdict;
  const rounds = round.cause ? recording.unfair : recording.scored;
  const count = `${round.cause ? "Unfair round" : "Hit"} ${rounds.indexOf(round) + 1} of ${rounds.length}`;
  const rows = facts.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
  const nodes: Node[] = [
    element("p", { className: "replay-count" }, count),
    element(
      "h3",
      { className: round.cause ? "replay-unfair" : "" },
      round.cause || (round.overkill ? "overkill" : "fair"),
    ),
    element("p", {}, summary, explanation ? ` Why: ${explanation}.` : ""),
    ...(caption ? [element("p", { className: "replay-notice" }, `${caption}.`)] : []),
    element("dl", {}, ...rows),
  ];
  const notes = (round.registered ?? round.seen)?.path?.notes ?? [];
  if (notes.length > 0) {
    nodes.push(
      element("h4", {}, round.registered ? "Through the armour" : "Through the armour, had it counted"),
      element("ol", {}, ...notes.map((note) => element("li", {}, note))),
    );
  }
  return nodes;
}
