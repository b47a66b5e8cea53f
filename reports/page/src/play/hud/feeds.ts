// What has just happened, in words. The style sheet fades each line out.
import { element } from "../../dom";
import type { Hit } from "../host/protocol";

const [mostLines, mostPending] = [5, 2];

function append(feed: HTMLElement, line: HTMLElement): void {
  feed.append(line);
  if (feed.childElementCount > mostLines) feed.firstElementChild?.remove();
}

export class KillFeed {
  readonly root = element("ol", { className: "feed kills", ariaLabel: "Kills" });

  note({ name, by }: { name: string; by: string }): void {
    if (name) append(this.root, element("li", {}, ...(by ? [element("b", {}, by), " ▸ "] : ["✕ "]), name));
  }
}

/** Each of the player's hits has a line, which changes when the server gives its verdict. */
export class HitFeed {
  readonly root = element("ol", { className: "feed hits", ariaLabel: "Your hits" });

  note({ id, verdict, part, outcome, afterMs }: Hit, target: string): void {
    const what = [target, outcome || part].filter(Boolean).join(" · ") || "hit";
    const when = afterMs === null || verdict === "predicted" ? "" : ` after ${Math.round(afterMs)} ms`;
    const line = element("li", { className: verdict }, element("b", {}, verdict + when), ` ${what}`);
    line.dataset["hit"] = id;
    const lines = [...this.root.children] as HTMLElement[];
    const earlier = lines.find(({ dataset }) => dataset["hit"] === id);
    if (earlier) return earlier.replaceWith(line);
    // In a long burst, predictions must not push out every verdict before it can be read.
    const pending = lines.filter(({ className }) => className === "predicted");
    if (verdict === "predicted" && pending.length >= mostPending) pending[0]?.remove();
    append(this.root, line);
  }
}
