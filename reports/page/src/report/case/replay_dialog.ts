// The 3D viewer, over a case's page. It is open just while the address names a replay.
import { runDeferred } from "../../page";
import type * as Viewer from "../../replay/main";
import { addressed, addressOf } from "../address";
import { type Case, detailsOf } from "../data";
import { h } from "../kit/dom";

declare const fairshot_replay: typeof Viewer;

const openedFromCase = "opened from its case";

export function goToReplay(one: Case, place: number): void {
  location.hash = addressOf(one, place);
  history.replaceState(openedFromCase, "");
}

/** Shows the replay that the address names, if any, until the address changes. */
export function showAddressedReplay(one: Case): void {
  const place = addressed().replay;
  const round = place > 0 ? detailsOf(one).worst?.[place - 1] : undefined;
  if (!round) return;
  runDeferred("replay");
  const host = h("div", { class: "replay-host" });
  const heading = h(
    "header",
    { class: "report" },
    h("b", {}, round.cause),
    h("span", { class: "quiet" }, round.summary),
    h("button", { onclick: () => dialog.close() }, "Close"),
  );
  const dialog: HTMLDialogElement = document.body.appendChild(
    h("dialog", { class: "replay-dialog", "aria-label": `Replay: ${round.summary}` }, heading, host),
  );
  dialog.showModal();
  const mounted = fairshot_replay.mountReplay(host, round.payload);

  const leave = () => (history.state === openedFromCase ? history.back() : location.replace(addressOf(one)));
  const dismiss = async () => {
    dialog.removeEventListener("close", leave);
    dialog.close();
    (await mounted).dispose();
    dialog.remove();
  };
  dialog.addEventListener("close", leave);
  // Before the page that the new address names is drawn, which must be able to take the focus.
  addEventListener("hashchange", dismiss, { once: true, capture: true });
}
