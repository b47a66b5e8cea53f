// Which model each thing has, and how it sits against its hit shapes.
import { Euler, MathUtils, Matrix4, Quaternion } from "three";
import { inflate } from "../../page";
import type { Kind } from "../../render/hull";
import { pointOf } from "../../render/pose";
import type { ModelEntry, ModelTable } from "../host/protocol";
import { type ModelPiece, parseModel } from "./model";

/** A model is made at its true size, for a sphere of radius 1, or for the first hit shape as a box of half size 1. */
type Fit = "metres" | "sphere" | "box";
/** By a type's name. With no model named, it is the vehicle's, or else the type's. */
type ShippedChoices = Record<string, [fit: Fit, model?: string]>;

const soldier: [Fit, string] = ["metres", "soldier"];
const battle: ShippedChoices = { hurricane: ["metres"], is2: ["metres"] };
const arcade: ShippedChoices = {
  tank: ["sphere"],
  ship: ["sphere"],
  asteroid: ["sphere", "asteroid"],
  "extra life": ["sphere"],
};
const shipped: Record<string, ShippedChoices> = {
  arena: arcade,
  space: arcade,
  dogfight: battle,
  tanks: battle,
  infantry: { soldier },
  royale: { soldier, survivor: soldier, item: ["sphere"] },
  skirmish: {
    soldier,
    trooper: soldier,
    jeep: ["metres", "jeep"],
    ball: ["sphere"],
    rocket: ["sphere"],
    door: ["box"],
    barricade: ["box"],
    lift: ["box"],
  },
};

export const untouched: ModelEntry = { file: "", position: [0, 0, 0], rotationDeg: [0, 0, 0], scale: 1 };

/** A model on one kind of entity. */
export interface Outfit {
  /** `carrier` is the place in the hull of the hit shape that a piece moves with, or -1. */
  pieces: (ModelPiece & { carrier: number; fromCarrier: Matrix4 })[];
  /** From the model's frame to the entity's. */
  placing: Matrix4;
}

/** A game's name, without the map that may follow it. */
export function gameOf({ game }: { game: string }): string {
  return game.split("/")[0] ?? "";
}

export class ModelLibrary {
  /** It counts up whenever an outfit may have changed. */
  version = 0;
  /** How many models are on their way. */
  loading = 0;
  private table: ModelTable = {};
  private readonly models = new Map<string, ModelPiece[] | undefined>();

  constructor(
    private readonly changed: () => void,
    private readonly failed: (why: string) => void,
  ) {}

  setTable(table: ModelTable): void {
    this.table = table;
    this.version++;
    this.changed();
  }

  /** A model has no pieces until it has loaded. */
  shippedModel(name: string): ModelPiece[] | undefined {
    if (!Object.hasOwn(SHIPPED_MODELS, name)) return undefined;
    return this.models.get(name) ?? this.load(name, async () => inflate(SHIPPED_MODELS[name] ?? ""));
  }

  /** With none, the thing is drawn from its hit shapes. `name` is its vehicle's, or else its type's. */
  outfit(game: string, kind: Kind, name: string): Outfit | undefined {
    const { file, position, rotationDeg, scale } = this.table[`${game}/${name}`] ?? untouched;
    const choice = file ? undefined : shipped[game]?.[kind.type.name.replace(/ \d+$/, "")];
    const path = `models/${encodeURIComponent(file)}`;
    const model = file
      ? this.load(path, () => fetch(path))
      : Array.isArray(choice) && this.shippedModel(choice[1] ?? name);
    const [first] = kind.rest;
    if (!model || !first) return undefined;

    const fit = choice?.[0] ?? "metres";
    const turn = new Euler().setFromVector3(pointOf(rotationDeg.map(MathUtils.degToRad)), "ZYX");
    const placing = new Matrix4().compose(
      pointOf(position),
      new Quaternion().setFromEuler(turn),
      pointOf([scale, scale, scale]),
    );
    if (fit !== "metres")
      placing.multiply(first.pose.matrix(fit === "box" ? first.size : first.size.clone().setScalar(first.size.x)));
    const partNames = kind.type.hull.map((part) => part.name);
    const pieces = model.map((piece) => {
      const carrier =
        fit === "box" ? 0 : (piece.names.map((one) => partNames.indexOf(one)).find((place) => place >= 0) ?? -1);
      return { ...piece, carrier, fromCarrier: (kind.rest[carrier] ?? first).pose.matrix().invert() };
    });
    return { pieces, placing };
  }

  private load(name: string, get: () => Promise<Response>): ModelPiece[] | undefined {
    if (this.models.has(name)) return this.models.get(name);
    const settle = (model?: ModelPiece[]) => {
      this.loading--;
      this.models.set(name, model);
      this.setTable(this.table);
    };
    this.loading++;
    this.models.set(name, []);
    get()
      .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(new Error("the file cannot be read"))))
      .then(parseModel)
      .then(settle, (error: Error) => {
        settle();
        this.failed(`${decodeURIComponent(name)} is not a usable binary glTF model: ${error.message}`);
      });
    return [];
  }
}
