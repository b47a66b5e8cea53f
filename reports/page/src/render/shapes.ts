import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  Matrix4,
  Scene,
  type ShaderMaterial,
  SphereGeometry,
  Vector3,
  Vector4,
} from "three";
import { Shape } from "./header";
import type { Part } from "./hull";
import { Instances } from "./instances";
import { type Pose, unitScale } from "./pose";

const layout = { nowX: 4, nowY: 4, nowZ: 4, beforeX: 4, beforeY: 4, beforeZ: 4, instanceTint: 4, instanceIsBox: 1 };
const [matrixNow, matrixBefore, inCarrier, scale] = [new Matrix4(), new Matrix4(), new Matrix4(), new Vector3()];

function writeRows(numbers: Float32Array, at: number, { elements }: Matrix4, origin: Vector3): void {
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 3; column++) numbers[at + 4 * row + column] = elements[4 * column + row] ?? 0;
  }
  numbers[at + 3] = (elements[12] ?? 0) - origin.x;
  numbers[at + 7] = (elements[13] ?? 0) - origin.y;
  numbers[at + 11] = (elements[14] ?? 0) - origin.z;
}

/** A scene that is filled anew for each frame. All that share a geometry and a material cost one draw call. */
export class ShapeScene {
  /** The colour of what is added next, for materials that read it. */
  readonly tint = new Vector4(1, 1, 1, 0);
  private readonly scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false });
  private readonly batches = new Map<BufferGeometry, Map<ShaderMaterial, Instances>>();
  /** The first `used` are in this frame, in the order of their first use. */
  private readonly order: Instances[] = [];
  private used = 0;
  private readonly box = new BoxGeometry(2, 2, 2);
  private readonly sphere = new SphereGeometry(1, 48, 24);
  /** Of radius 1, by their half length in hundredths. */
  private readonly capsules = new Map<number, BufferGeometry>();

  /** Positions reach the GPU relative to `origin`, which must stay put while the scene is filled and drawn. */
  constructor(private readonly origin: Vector3) {}

  get isEmpty(): boolean {
    return this.used === 0;
  }

  clear(): void {
    for (const batch of this.order) batch.count = 0;
    this.used = 0;
  }

  /** Gives back the GPU's copy of everything that was ever added. */
  release(): void {
    for (const batch of this.order.splice(0)) batch.dispose();
    this.batches.clear();
    this.scene.children.length = this.used = 0;
  }

  add(geometry: BufferGeometry, material: ShaderMaterial, now: Matrix4, before = now): void {
    const batch = this.batches.get(geometry)?.get(material) ?? this.newBatch(geometry, material);
    if (batch.count === 0) {
      const { order } = this;
      order[order.indexOf(batch)] = order[this.used] ?? batch;
      order[this.used++] = batch;
    }
    const at = batch.append();
    writeRows(batch.numbers, at, now, this.origin);
    writeRows(batch.numbers, at + 12, before, this.origin);
    this.tint.toArray(batch.numbers, at + 24);
    batch.numbers[at + 28] = geometry === this.box ? 1 : 0;
  }

  addPart(part: Part, material: ShaderMaterial, carrier: Pose, carrierBefore = carrier, partBefore = part): void {
    const { shape, size } = part;
    if (shape === Shape.box) scale.copy(size);
    else scale.setScalar(shape === Shape.sphere ? size.x : size.y);
    if (!part.enabled || !(scale.x > 0)) return;
    const geometry =
      shape === Shape.box ? this.box : shape === Shape.sphere ? this.sphere : this.capsule(size.x / size.y);
    carrier.matrix(unitScale, matrixNow).multiply(part.pose.matrix(scale, inCarrier));
    if (carrierBefore === carrier && partBefore === part) return this.add(geometry, material, matrixNow);
    carrierBefore.matrix(unitScale, matrixBefore).multiply(partBefore.pose.matrix(scale, inCarrier));
    this.add(geometry, material, matrixNow, matrixBefore);
  }

  /** What was added since `clear`, ready to be drawn any number of times. */
  finish(): Scene {
    for (let place = 0; place < this.order.length; place++) {
      const batch = this.order[place];
      if (!batch) continue;
      batch.finish();
      this.scene.children[place] = batch.mesh;
    }
    return this.scene;
  }

  private newBatch(geometry: BufferGeometry, material: ShaderMaterial): Instances {
    const batch = new Instances(geometry, material, layout);
    const byMaterial = this.batches.get(geometry) ?? new Map<ShaderMaterial, Instances>();
    this.batches.set(geometry, byMaterial.set(material, batch));
    this.order.push(batch);
    return batch;
  }

  private capsule(halfLength: number): BufferGeometry {
    const key = Math.round(halfLength * 100);
    const geometry = this.capsules.get(key) ?? new CapsuleGeometry(1, key / 50, 8, 32).rotateZ(Math.PI / 2);
    this.capsules.set(key, geometry);
    return geometry;
  }
}
