// Draws bodies: each as its model, or from its hit shapes if it has none.
import { MathUtils, Matrix4, Quaternion, type ShaderMaterial, Vector3, Vector4 } from "three";
import { colourOf } from "../../render/colour";
import type { Header } from "../../render/header";
import type { Kind, Part } from "../../render/hull";
import { unitScale } from "../../render/pose";
import type { Body, Stance } from "../host/frame";
import { type ModelLibrary, type Outfit, gameOf } from "../models/library";
import { colours } from "../palette";
import type { Screen } from "./screen";

function tintOf(colour: string): Vector4 {
  const { r, g, b } = colourOf(colour).convertSRGBToLinear();
  return new Vector4(r, g, b, 0).multiplyScalar(0.75);
}
const [friend, enemy, neutral] = [tintOf(colours.friend), tintOf(colours.enemy), tintOf("#c8c2b4")];
const sorts = ["#8fa04a", "#55595f", "#4fa3c7", "#ffffff"].map(tintOf);
const [flashS, fallS, strideRadPerM] = [0.12, 0.35, 2.3];
const [bodyNow, bodyBefore, now, before, step] = [
  new Matrix4(),
  new Matrix4(),
  new Matrix4(),
  new Matrix4(),
  new Matrix4(),
];
const [turn, point] = [new Quaternion(), new Vector3()];

type Piece = Outfit["pieces"][number];

/** It is a head and a body on one upright line. */
export function walks({ rest }: Kind): boolean {
  return rest.length > 1 && rest.every(isUpright);
}
const isUpright = ({ enabled, pose }: Part) => !enabled || (pose.position.x === 0 && pose.position.y === 0);

export function isDrawn({ kind: { type, isBall }, alive, isPlayer }: Body): boolean {
  // A ball leaves no wreck.
  return (type.hull.length > 0 || type.markerRadius > 0) && (alive || (isPlayer && !isBall));
}

export class Cast {
  /** By type, and then by vehicle from -1. */
  private outfits: (Outfit | null)[][] = [];
  private version = -1;

  constructor(
    private readonly screen: Screen,
    private readonly library: ModelLibrary,
    private readonly header: Header,
    private readonly vehicles: string[],
  ) {}

  /** A camera inside a body sees its model without the canopy. */
  add(body: Body, timeS: number, elapsedS: number, isFromInside = false): void {
    const { materials, stage } = this.screen;
    const { solids } = stage;
    const outfit = this.outfitOf(body);
    const isWalker = walks(body.kind);
    solids.tint.copy(body.friendly ? friend : body.isPlayer ? enemy : (sorts[body.vehicle] ?? neutral));
    solids.tint.w = body.alive ? 0.07 * Math.max(0, 1 - (timeS - body.struckAtS) / flashS) : isWalker ? -0.5 : -0.9;
    if (isFromInside) solids.tint.w = Math.min(solids.tint.w, 0);
    if (!outfit) {
      if (!isFromInside) this.addHitShapes(body, materials.shape);
      return;
    }

    if (isWalker) this.walk(body, elapsedS);
    bodyNow.compose(body.now.pose.position, body.now.facing(turn), unitScale);
    bodyBefore.compose(body.before.pose.position, body.before.facing(turn), unitScale);
    if (isWalker && !body.alive) {
      step.makeRotationY((-Math.PI / 2) * Math.min((timeS - body.diedAtS) / fallS, 1) ** 2).setPosition(0, 0, 0.15);
      bodyBefore.copy(bodyNow.multiply(step));
    }
    for (const piece of outfit.pieces) {
      if (piece.carrier >= 0 && isFromInside && piece.carrier === body.kind.type.canopy) continue;
      this.place(now.copy(bodyNow), body, body.now, piece, outfit, timeS);
      this.place(before.copy(bodyBefore), body, body.before, piece, outfit, timeS);
      solids.add(piece.geometry, materials.model(piece.texture), now, before);
    }
    // No model has a hit shape that is off at rest, such as a shield.
    for (let place = 0; body.alive && place < body.now.parts.length; place++) {
      if (!body.kind.rest[place]?.enabled) this.addHitShape(body, place, materials.shape);
    }
  }

  addHitShapes(body: Body, material: ShaderMaterial): void {
    for (let place = 0; place < body.now.parts.length; place++) this.addHitShape(body, place, material);
  }

  private addHitShape({ now, before }: Body, place: number, material: ShaderMaterial): void {
    const { solids, ghosts } = this.screen.stage;
    const shapes = material.transparent ? ghosts : solids;
    shapes.addPart(now.parts[place] as Part, material, now.pose, before.pose, before.parts[place]);
  }

  private walk(body: Body, elapsedS: number): void {
    const { x, y } = point.subVectors(body.now.pose.position, body.before.pose.position);
    const metres = Math.sqrt(x * x + y * y);
    body.now.stride = (body.before.stride + metres * strideRadPerM) % (2 * Math.PI);
    if (elapsedS > 0) body.pace = MathUtils.damp(body.pace, Math.min(metres / elapsedS / 4, 1), 14, elapsedS);
  }

  /** Takes `matrix` from the body's to the piece's. */
  private place(matrix: Matrix4, body: Body, stance: Stance, piece: Piece, { placing }: Outfit, timeS: number): void {
    const carrier = stance.parts[piece.carrier];
    if (carrier) matrix.multiply(carrier.pose.matrix(unitScale, step)).multiply(piece.fromCarrier);
    matrix.multiply(placing);
    if (!piece.motion || (!body.alive && piece.motion === "spin")) return;

    if (piece.motion === "spin") {
      step.makeRotationX(47 * timeS);
    } else if (piece.motion === "hover") {
      step.makeRotationZ(1.5 * timeS);
    } else if (piece.motion === "aim") {
      step.makeRotationY(-0.8 * Math.asin(MathUtils.clamp(point.set(1, 0, 0).applyQuaternion(body.eye.turn).z, -1, 1)));
    } else {
      // The body shortens as the first hit shape sinks.
      const standing = body.kind.rest[0]?.pose.position.z || 1;
      matrix.scale(point.set(1, 1, (stance.parts[0]?.pose.position.z || standing) / standing));
      if (piece.motion === "crouch") return;
      step.makeRotationY((piece.motion === "left stride" ? 0.7 : -0.7) * body.pace * Math.sin(stance.stride));
    }
    point.copy(piece.pivot).applyMatrix4(step);
    matrix.multiply(step.setPosition(point.subVectors(piece.pivot, point)));
  }

  private outfitOf({ type, kind, vehicle, isPlayer }: Body): Outfit | null {
    if (this.version !== this.library.version) this.outfits = [];
    this.version = this.library.version;
    const byVehicle = (this.outfits[type] ??= []);
    const known = byVehicle[vehicle + 1];
    if (known !== undefined) return known;
    const name = (isPlayer && this.vehicles[vehicle]) || kind.type.name;
    return (byVehicle[vehicle + 1] = this.library.outfit(gameOf(this.header), kind, name) ?? null);
  }
}
