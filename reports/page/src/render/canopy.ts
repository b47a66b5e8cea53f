// The canopy as its pilot sees it: a frame that is seen directly, and glass that all else is seen through.
import { type BufferGeometry, CatmullRomCurve3, Matrix4, type ShaderMaterial, TubeGeometry, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { type Kind, type Part, coreOf } from "./hull";
import type { Materials } from "./materials";
import { type Pose, unitScale } from "./pose";
import type { ShapeScene } from "./shapes";
import type { View } from "./view";

const [now, before, inCarrier] = [new Matrix4(), new Matrix4(), new Matrix4()];

/** A hoop round the windscreen and four ribs behind it, just inside the largest capsule that fits the part. */
function frameOf(part: Part): BufferGeometry {
  const { half, radius } = coreOf(part);
  const inner = 0.95 * (radius + Math.min(half.y, half.z));
  const halfLength = Math.max(0, half.x - Math.min(half.y, half.z));
  // A ball has no straight sides, so its hoop stands well up its nose.
  const hoopRise = halfLength > 0.5 * inner ? 0 : 1.1;
  const on = (x: number, rise: number, round: number) =>
    new Vector3(
      x + inner * Math.sin(rise),
      inner * Math.cos(rise) * Math.sin(round),
      inner * Math.cos(rise) * Math.cos(round),
    );
  const bar = (at: (share: number) => Vector3) =>
    new TubeGeometry(new CatmullRomCurve3(Array.from({ length: 33 }, (_, i) => at(i / 32))), 48, 0.022 * inner, 8);
  const hoop = bar((share) => on(halfLength, hoopRise, Math.PI * (2 * share - 1)));
  const ribs = [-2.2, -0.8, 0.8, 2.2].map((round) =>
    bar((share) => on(halfLength * (2 * share - 1), hoopRise * (2 * share - 1), round)),
  );
  return mergeGeometries([hoop, ...ribs]);
}

export class Canopy {
  private readonly made = new WeakMap<Part, { frame: BufferGeometry; half: Vector3; radius: number }>();

  constructor(private readonly materials: Materials & { bar: ShaderMaterial }) {}

  /** `inside` is the body that the camera is in, if it is in one. */
  add(
    shapes: ShapeScene,
    { camera }: View,
    inside?: { kind: Kind; now: { pose: Pose }; before: { pose: Pose } },
  ): void {
    const { canopy, viewToCanopy } = this.materials.uniforms;
    canopy.value.w = -1;
    const part = inside?.kind.rest[inside.kind.type.canopy];
    if (!inside || !part) return;
    const made = this.made.get(part) ?? { frame: frameOf(part), ...coreOf(part) };
    this.made.set(part, made);
    part.pose.matrix(unitScale, inCarrier);
    inside.now.pose.matrix(unitScale, now).multiply(inCarrier);
    shapes.add(made.frame, this.materials.bar, now, inside.before.pose.matrix(unitScale, before).multiply(inCarrier));
    canopy.value.set(made.half.x, made.half.y, made.half.z, made.radius);
    viewToCanopy.value.multiplyMatrices(now.invert(), camera.matrixWorld);
  }
}
