// A case's worst rounds, each of which opens in the 3D viewer.
import { runDeferred } from "../../page";
import type * as Viewer from "../../replay/main";
import type { CaseDetails, WorstRound } from "../data";
import { command } from "../kit/command";
import { card, h, section } from "../kit/dom";
import { explanation, factList } from "../kit/words";

declare const fairshot_replay: typeof Viewer;

function openReplay({ cause, summary, payload }: WorstRound): void {
  runDeferred("replay");
  const host = h("div", { class: "replay-host" });
  const close = () => dialog.close();
  const heading = h(
    "header",
    { class: "report" },
    h("b", {}, cause),
    h("span", { class: "quiet" }, summary),
    h("button", { onclick: close }, "Close"),
  );
  const dialog = document.body.appendChild(
    h("dialog", { class: "replay-dialog", "aria-label": `Replay: ${summary}` }, heading, host),
  );
  dialog.showModal();
  const mounted = fairshot_replay.mountReplay(host, payload);
  addEventListener("hashchange", close);
  dialog.addEventListener("close", async () => {
    removeEventListener("hashchange", close);
    (await mounted).dispose();
    dialog.remove();
  });
}

function roundEntry(round: WorstRound, place: number): HTMLElement {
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
      { class: "primary", "aria-label": `Replay round ${place + 1}`, onclick: () => openReplay(round) },
      "▶ Replay",
    ),
  );
}

export function worstRounds({ worst = [], clips_left_out = [] }: CaseDetails): HTMLElement | undefined {
  if (worst.length + clips_left_out.length === 0) return undefined;
  return section(
    "Replays",
    "Worst rounds",
    "A replay overlays the truth, what the shooter saw, and what the server judged.",
    worst.length > 0 && card(h("ol", { class: "worst" }, worst.map(roundEntry))),
    clips_left_out.length > 0 &&
      card(
        h("p", {}, "These were left out, to keep this file small. In the results folder:"),
        clips_left_out.map(command),
      ),
  );
}
