// Parts of the HUD that touch the document only when what they show changes.
import { element } from "../../dom";

export class Figure {
  readonly root = element("b");
  private shown = NaN;

  constructor(private readonly format: (whole: number) => string = String) {}

  show(value: number): void {
    const whole = Math.round(value);
    if (whole !== this.shown) this.root.textContent = this.format((this.shown = whole));
  }
}

export class Bar {
  private readonly fill = element("i");
  readonly root = element("span", { className: "bar" }, this.fill);
  private shown = NaN;

  show(share: number): void {
    const percent = Math.round(100 * Math.min(Math.max(share, 0), 1));
    if (percent === this.shown) return;
    this.fill.style.scale = `${(this.shown = percent) / 100} 1`;
    this.root.classList.toggle("low", percent <= 30);
  }
}

export class Words {
  readonly root: HTMLElement;
  private shown = "";

  constructor(className: string) {
    this.root = element("p", { className, hidden: true });
  }

  show(text: string): void {
    if (text !== this.shown) Object.assign(this.root, { textContent: (this.shown = text), hidden: text === "" });
  }
}
