// The page's one tip, which explains words and charts' marks, and always stays within the window.
import { fill, h } from "./dom";

const tip = h("div", { class: "explanation", role: "tooltip", hidden: true });

export function hideTip(): void {
  tip.hidden = true;
}

/** Below `subject`, which is in the window's coordinates, or above it where there is no room. */
export function showTip(text: string, { left, top, bottom }: DOMRect): void {
  tip.hidden = false;
  // A case's id has no spaces to break at.
  fill(
    tip,
    text.split(/(?<=[,/])/).map((piece) => [piece, h("wbr")]),
  );
  const fitsBelow = bottom + tip.offsetHeight + 12 < innerHeight;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${scrollX + Math.max(8, Math.min(left, room))}px`;
  tip.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6)}px`;
}

/** From now on, whatever in `root` has an `aria-description` shows it under the pointer and on focus. */
export function showExplanations(root: HTMLElement): void {
  root.append(tip);
  const explain = ({ target }: Event) => {
    const subject = (target as Element).closest("[aria-description]");
    if (subject) showTip(subject.getAttribute("aria-description") ?? "", subject.getBoundingClientRect());
    else hideTip();
  };
  root.addEventListener("pointerover", explain);
  root.addEventListener("focusin", explain);
  addEventListener("hashchange", hideTip);
  addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
}
