import type { Fact } from "../data";
import { h } from "./dom";

/** A shell command, with its purpose and a button to copy it. */
export function command({ label, text }: Fact): HTMLElement {
  const code = h("code", {}, text);
  const copy = () => {
    // Where the clipboard is refused, the command is left selected.
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(text).then(confirm, () => undefined);
  };
  const confirm = () => {
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  const button: HTMLElement = h("button", { onclick: copy, "aria-label": `Copy the command: ${label}` }, "Copy");
  return h("div", { class: "command" }, h("span", { class: "quiet" }, label), code, button);
}
