// A case's worst rounds, each of which opens in the 3D viewer.
import type { Case, CaseDetails, WorstRound } from "../data";
import { command } from "../kit/command";
import { card, h, section } from "../kit/dom";
import { explanation, factList } from "../kit/words";
import { goToReplay } from "./replay_dialog";

function roundEntry(one: Case, round: WorstRound, place: number): HTMLElement {
  return h(
    "li",
    {},
    h("span", { class: "place" }, `${place + 1}`),
    h(
      "div",
      {},
      h("p", {}, h("b", {}, round.cause), " ", h("span", { class: "quiet" }, explanation(`cause ${round.cause}`))),
      h("p", {}, round.summary),
      factList(round.facts),
    ),
    h(
      "button",
      { class: "primary", "aria-label": `Replay round ${place + 1}`, onclick: () => goToReplay(one, place + 1) },
      "▶ Replay",
    ),
  );
}

export function worstRounds(one: Case, { worst = [], clips_left_out = [] }: CaseDetails): HTMLElement | undefined {
  if (worst.length + clips_left_out.length === 0) return undefined;
  return section(
    "Replays",
    "Worst rounds",
    "A replay overlays the truth, what the shooter saw, and what the server judged.",
    worst.length > 0 &&
      card(
        h(
          "ol",
          { class: "worst" },
          worst.map((round, place) => roundEntry(one, round, place)),
        ),
      ),
    clips_left_out.length > 0 &&
      card(
        h("p", {}, "These were left out, to keep this file small. In the results folder:"),
        clips_left_out.map(command),
      ),
  );
}
