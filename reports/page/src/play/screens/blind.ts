import { element } from "../../dom";
import type { Blind, Send } from "../host/protocol";
import { button, note } from "./widgets";

/** Asks which of two hidden policies felt better, and then tells. */
export class BlindDialog {
  readonly root = element("section", { className: "panel middle", ariaLabel: "Blind comparison", hidden: true });

  constructor(private readonly send: Send) {}

  update({ stage, a, b, choice }: Blind): void {
    const { root, send } = this;
    root.hidden = stage !== "asking" && stage !== "told";
    if (stage === "asking") {
      const answers = (["A", "B", "same"] as const).map((vote) =>
        button(vote === "same" ? "No difference" : `Round ${vote}`, () => send({ type: "vote", choice: vote })),
      );
      root.replaceChildren(element("h2", {}, "Which felt better?"), element("div", { className: "row" }, ...answers));
    } else if (stage === "told") {
      const verdict =
        choice === "same"
          ? "You felt no difference"
          : choice === ""
            ? "The policies"
            : `You preferred ${choice === "A" ? a : b}`;
      root.replaceChildren(
        element("h2", {}, verdict),
        element("p", {}, `A was ${a}, and B was ${b}.`),
        note("End the match to see your score under each."),
        button("Play on", () => (root.hidden = true), "primary"),
      );
    }
  }
}
