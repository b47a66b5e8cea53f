import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  Matrix4,
  Mesh,
  Scene,
  type ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import type { Part } from "../data/hull";
import { Shape } from "../data/payload";
import type { Pose } from "../data/pose";
import type { Materials } from "./materials";

/** A mesh that knows where it was drawn in the frame before. */
class MovingMesh extends Mesh {
  readonly matrixBefore = new Matrix4();

  constructor({ uniforms, viewBefore }: Materials) {
    super();
    this.matrixAutoUpdate = false;
    this.onBeforeRender = (_renderer, _scene, camera, geometry, material) => {
      uniforms.isBox.value = geometry instanceof BoxGeometry;
      uniforms.modelViewBefore.value.multiplyMatrices(viewBefore, this.matrixBefore);
      uniforms.modelViewIfCameraStill.value.multiplyMatrices(camera.matrixWorldInverse, this.matrixBefore);
      (material as ShaderMaterial).uniformsNeedUpdate = true;
    };
  }
}

/** A scene that is filled anew for each frame, from meshes and geometries that it keeps. */
export class ShapeScene {
  readonly scene = new Scene();
  private readonly meshes: MovingMesh[] = [];
  private readonly box = new BoxGeometry(2, 2, 2);
  private readonly sphere = new SphereGeometry(1, 48, 24);
  /** Of radius 1, by their half length in hundredths. */
  private readonly capsules = new Map<number, BufferGeometry>();
  private used = 0;

  constructor(private readonly materials: Materials) {}

  clear(): void {
    for (const mesh of this.meshes) mesh.visible = false;
    this.used = 0;
  }

  /** They are drawn in the order that they are added. */
  add(geometry: BufferGeometry, material: ShaderMaterial, now: Matrix4, before = now): void {
    const mesh = (this.meshes[this.used++] ??= new MovingMesh(this.materials));
    if (!mesh.parent) this.scene.add(mesh);
    Object.assign(mesh, { geometry, material, visible: true, matrixWorldNeedsUpdate: true });
    mesh.matrix.copy(now);
    mesh.matrixBefore.copy(before);
  }

  addPart(part: Part, material: ShaderMaterial, carrier: Pose, poseBefore?: Pose): void {
    const { shape, size } = part;
    const scale = shape === Shape.box ? size : new Vector3().setScalar(shape === Shape.sphere ? size.x : size.y);
    if (!part.enabled || !(scale.x > 0)) return;
    const geometry =
      shape === Shape.box ? this.box : shape === Shape.sphere ? this.sphere : this.capsule(size.x / size.y);
    this.add(geometry, material, carrier.carry(part.pose).matrix(scale), poseBefore?.matrix(scale));
  }

  private capsule(halfLength: number): BufferGeometry {
    const key = Math.round(halfLength * 100);
    const geometry = this.capsules.get(key) ?? new CapsuleGeometry(1, key / 50, 8, 32).rotateZ(Math.PI / 2);
    this.capsules.set(key, geometry);
    return geometry;
  }
}
