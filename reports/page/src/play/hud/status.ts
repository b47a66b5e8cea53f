// The player's gauges and weapons.
import { element } from "../../dom";
import { svg } from "../../report/kit/dom";
import type { Gauge, HeldWeapon, HudState, Icon, Weapon } from "../host/protocol";
import { Bar, Figure } from "./text";

/** Outlines in a square of 16. */
const iconPaths: Record<string, string> = {
  kinetic: "M5 14V7q0-3 3-6 3 3 3 6v7zM5 11h6",
  ricochet: "M1 14h14M2 3l6 9 6-8M10 4h4v4",
  spall: "M4 2v12M1 8h3M7 6l7-4M7 8h8M7 10l7 4",
  fire: "M8 1c0 4 5 5 5 9a5 5 0 0 1-10 0c0-2 1-3 2-4 0 2 1 2 2 2 1-2 0-4 1-7z",
  blast: "M8 1l2 4 4-2-2 4 3 2-4 1 1 5-4-3-4 3 1-5-4-1 3-2-2-4 4 2z",
  fragments: "M2 2l3 1-2 2zM14 2l-1 4-2-2zM2 14l1-4 3 3zM14 14l-4-1 3-3zM7 7h2v2H7z",
};

function iconOf({ name, grade, figures }: Icon): HTMLElement {
  const drawing = svg(
    "svg",
    { viewBox: "0 0 16 16" },
    svg("path", { d: Object.hasOwn(iconPaths, name) ? iconPaths[name] : "M8 2l6 6-6 6-6-6z" }),
  );
  const label = `${name}, grade ${grade} of 3: ${figures}`;
  return element(
    "span",
    { className: "icon", role: "img", title: label, ariaLabel: label },
    drawing,
    "•".repeat(grade),
  );
}

class GaugeRow {
  readonly root: HTMLElement;
  private readonly figure = new Figure();
  private readonly bar = new Bar();

  constructor(readonly first: Gauge) {
    const { label, max, unit } = first;
    // A bar from 0 to 1 has no figure worth reading.
    const reading = max > 0 && max <= 1 ? [] : [this.figure.root, element("small", {}, unit)];
    this.root = element(
      "div",
      { className: "gauge" },
      element("span", {}, label),
      ...reading,
      max > 0 ? this.bar.root : "",
    );
  }

  show({ value, max }: Gauge): void {
    this.figure.show(value);
    if (max > 0) this.bar.show(value / max);
  }
}

class WeaponRow {
  readonly root: HTMLElement;
  private readonly rounds = new Figure((rounds) => (rounds < 0 ? "∞" : `${rounds}`));
  private readonly ready = new Bar();
  private isSelected = false;

  constructor(
    readonly first: HeldWeapon,
    icons: Icon[],
  ) {
    const capacity = element("small", {}, first.capacity > 0 ? `/ ${first.capacity}` : "");
    this.root = element(
      "div",
      { className: "gauge weapon" },
      element("span", {}, first.label),
      ...icons.map(iconOf),
      this.rounds.root,
      capacity,
      this.ready.root,
    );
  }

  show({ rounds, ready, selected }: HeldWeapon): void {
    this.rounds.show(rounds);
    this.ready.show(ready);
    if (selected !== this.isSelected) this.root.classList.toggle("selected", (this.isSelected = selected));
  }
}

/** A row for each item. They are made again only when the items' labels change. */
class Rows<Item extends { label: string }> {
  readonly root: HTMLElement;
  private rows: { root: HTMLElement; first: Item; show(item: Item): void }[] = [];

  constructor(
    className: string,
    private readonly make: (item: Item) => Rows<Item>["rows"][number],
  ) {
    this.root = element("div", { className });
  }

  show(items: Item[]): void {
    let fits = items.length === this.rows.length;
    for (let place = 0; fits && place < items.length; place++)
      fits = items[place]?.label === this.rows[place]?.first.label;
    if (!fits) this.root.replaceChildren(...(this.rows = items.map(this.make)).map(({ root }) => root));
    for (let place = 0; place < items.length; place++) this.rows[place]?.show(items[place] as Item);
  }
}

const nothing: never[] = [];

export class Status {
  readonly gauges = new Rows<Gauge>("gauges", (gauge) => new GaugeRow(gauge));
  readonly weapons: Rows<HeldWeapon>;

  constructor(kinds: Weapon[]) {
    this.weapons = new Rows<HeldWeapon>("weapons", (weapon) => new WeaponRow(weapon, kinds[weapon.kind]?.icons ?? []));
  }

  show(hud?: HudState): void {
    this.gauges.show(hud?.gauges ?? nothing);
    this.weapons.show(hud?.weapons ?? nothing);
  }
}
