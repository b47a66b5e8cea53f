// Sets each model against its hit shapes, and has the command save the table.
import { element } from "../../dom";
import type { Hello, ModelEntry, ModelTable, Send, Shapes } from "../host/protocol";
import { type ModelLibrary, gameOf, untouched } from "../models/library";
import { type Showroom, typeNamed } from "../scene/showroom";
import { button, chips, list, note } from "./widgets";

export class ModelEditor {
  private readonly fields = element("div");
  private readonly state = element("p", { className: "note", role: "status" });
  readonly root: HTMLElement;
  private saved: ModelTable;
  /** What has been changed and not saved. It lasts while the editor is open. */
  private readonly drafts: ModelTable = {};

  constructor(
    private readonly hello: Hello,
    private readonly shapes: Shapes,
    private readonly showroom: Showroom,
    private readonly library: ModelLibrary,
    private readonly send: Send,
    close: () => void,
  ) {
    const { header, vehicles } = shapes;
    const driven = vehicles.map((name) => typeNamed(shapes, name));
    const others = header.types.filter(
      ({ hull, markerRadius }, type) => !driven.includes(type) && (hull.length > 0 || markerRadius > 0),
    );
    const names = [...vehicles, ...others.map(({ name }) => name)];
    this.saved = hello.models;
    this.root = element(
      "section",
      { className: "panel side", ariaLabel: "Model editor" },
      element("header", {}, element("h2", {}, `Models of ${gameOf(header)}`), button("Back", close)),
      note("Fit each model to its hit shapes. Red points forward, green left and blue up. Drag to look round."),
      chips("Model", names, names[0] ?? "", (name) => this.edit(name)),
      this.fields,
      this.state,
    );
    this.edit(names[0] ?? "");
  }

  /** The host has written this table. */
  stored(table: ModelTable): void {
    this.saved = table;
    this.state.textContent = `Saved in ${this.hello.modelTablePath}`;
    this.library.setTable({ ...table, ...this.drafts });
  }

  private edit(name: string): void {
    const key = `${gameOf(this.shapes.header)}/${name}`;
    const entry: ModelEntry = structuredClone(this.drafts[key] ?? this.saved[key] ?? untouched);
    const changed = () => {
      this.drafts[key] = entry;
      this.state.textContent = "Not saved yet.";
      this.library.setTable({ ...this.saved, ...this.drafts });
    };
    const number = (ariaLabel: string, value: number, set: (value: number) => void, min = "") => {
      const input = element("input", {
        type: "number",
        step: "any",
        min,
        required: true,
        value: `${value}`,
        ariaLabel,
      });
      input.oninput = () => input.validity.valid && (set(input.valueAsNumber), changed());
      return input;
    };
    const row = (label: string, ...inputs: HTMLElement[]) =>
      element("div", { className: "numbers" }, element("span", {}, label), ...inputs);
    const vector = (label: string, unit: string, values: number[]) =>
      row(
        `${label} (${unit})`,
        ...["x", "y", "z"].map((axis, place) =>
          number(`${label} ${axis}`, values[place] ?? 0, (value) => (values[place] = value)),
        ),
      );
    const file = list(
      "File",
      ["", ...this.hello.modelFiles],
      (chosen) => ((entry.file = chosen), changed()),
      "default",
    );
    file.set(entry.file);
    const save = (saved: ModelEntry | null) => {
      delete this.drafts[key];
      this.send({ type: "saveModel", key, entry: saved });
    };
    const reset = () => {
      save(null);
      this.saved = { ...this.saved, [key]: untouched };
      this.edit(name);
    };
    this.fields.replaceChildren(
      file.root,
      vector("Position", "m", entry.position),
      vector("Rotation", "°", entry.rotationDeg),
      row(
        "Scale",
        number("Scale", entry.scale, (value) => (entry.scale = value), "0.0001"),
      ),
      element(
        "div",
        { className: "row" },
        button("Save", () => save(entry), "primary"),
        button("Reset", reset),
      ),
    );
    this.showroom.show(this.shapes, name, true);
  }
}
