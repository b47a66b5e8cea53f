// The controls that the panels are made of.
import { element } from "../../dom";
import { type Settings, change, onSettingsChange, settings } from "../settings";

export interface Field<Value> {
  root: HTMLElement;
  set(value: Value, isLocked?: boolean): void;
}

/** The host bounds the rate of messages, so a dragged slider reports no more often than this. */
const reportEveryMs = 120;

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

export function slider(
  label: string,
  [min, max, step]: [number, number, number],
  unit: string,
  changed: (value: number) => void,
): Field<number> {
  const input = element("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}`, ariaLabel: label });
  const output = element("b");
  let timer: number | undefined;
  let unreported: number | undefined;
  const report = () => {
    const value = unreported;
    unreported = undefined;
    timer = value === undefined ? undefined : setTimeout(report, reportEveryMs);
    if (value !== undefined) changed(value);
  };
  input.oninput = () => {
    output.textContent = `${input.value}${unit}`;
    unreported = input.valueAsNumber;
    if (timer === undefined) report();
  };
  return {
    root: element("label", { className: "slider" }, element("span", {}, label), input, output),
    set(value, isLocked = false) {
      input.disabled = isLocked;
      // An answer to an earlier report must not pull it out of the user's hand.
      if (unreported !== undefined) return;
      input.max = `${Math.max(max, value)}`;
      input.value = `${value}`;
      output.textContent = `${Number(value.toFixed(2))}${unit}`;
    },
  };
}

/** An option that is empty is shown as `none`. */
export function list(
  label: string,
  options: string[],
  changed: (option: string) => void,
  none = "none",
): Field<string> & { select: HTMLSelectElement } {
  const select = element(
    "select",
    { ariaLabel: label },
    ...options.map((value) => element("option", { value }, value || none)),
  );
  select.onchange = () => changed(select.value);
  // Once the mouse has chosen, the keys go back to the game.
  select.onpointerdown = () => select.addEventListener("change", () => select.blur(), { once: true });
  return {
    select,
    root: element("label", { className: "list" }, element("span", {}, label), select),
    set: (value, disabled = false) => Object.assign(select, { value, disabled }),
  };
}

/** One of a few, all in sight. */
export function chips(
  label: string,
  options: string[],
  chosen: string,
  changed: (option: string) => void,
): HTMLElement {
  const chip = (option: string) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name: label, checked: option === chosen, onchange: () => changed(option) }),
      option,
    );
  return element("fieldset", { className: "chips" }, element("legend", {}, label), ...options.map(chip));
}

type SettingOf<Value> = { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings];

export function toggle(label: string, name: SettingOf<boolean>): HTMLElement {
  const input = element("input", {
    type: "checkbox",
    checked: settings[name],
    onchange: () => change({ [name]: input.checked }),
  });
  onSettingsChange(() => (input.checked = settings[name]));
  return element("label", { className: "toggle" }, input, label);
}

/** A setting that is a share, shown as a percentage. */
export function percentage(label: string, name: SettingOf<number>, min: number, max: number): HTMLElement {
  const field = slider(label, [min, max, 5], "%", (percent) => change({ [name]: percent / 100 }));
  field.set(100 * settings[name]);
  return field.root;
}

export function note(text: string): HTMLElement {
  return element("p", { className: "note" }, text);
}

export function table(headings: string[], rows: string[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: string[]) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element(
    "table",
    {},
    element("thead", {}, row("th", headings)),
    element("tbody", {}, ...rows.map((cells) => row("td", cells))),
  );
}
