// Shows the state that has no position, such as a scoreboard, as it truly was at the time on screen.
import type { Reading } from "../data/payload";
import { element } from "../../dom";

export class Readings {
  readonly root = element("section", { className: "replay-readings" });
  private shown: Reading[] = [];

  constructor(private readonly all: Reading[]) {}

  refresh(time: number): void {
    const newest = new Map<number, Reading>();
    for (const reading of this.all) if (reading.time <= time) newest.set(reading.id, reading);
    const now = [...newest.values()].filter(({ title }) => title);
    if (now.length === this.shown.length && now.every((reading, i) => reading === this.shown[i])) return;
    this.shown = now;
    this.root.replaceChildren(
      ...now.flatMap(({ title, lines }) => [
        element("h4", {}, title),
        element("p", {}, ...lines.flatMap((line) => [line, element("br")])),
      ]),
    );
  }
}
