import {
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  OrthographicCamera,
  RedFormat,
  Vector3,
  WebGLRenderTarget,
} from "three";
import type { Stage } from "../../render/stage";
import { up } from "../../render/view";
import type { LitMaterials } from "./lit_materials";

const texels = 2048;
const [inLight, toLight] = [new Vector3(), new Matrix4()];

/** The sun's shadow map, which covers a square about what the camera looks at. */
export class Shadows {
  private readonly camera = new OrthographicCamera();
  private readonly depths = Object.assign(new DepthTexture(texels, texels), {
    compareFunction: LessEqualCompare,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
  });
  private readonly target = new WebGLRenderTarget(texels, texels, { depthTexture: this.depths, format: RedFormat });
  private readonly fromWorld;

  constructor(private readonly materials: LitMaterials) {
    this.camera.quaternion.setFromRotationMatrix(toLight.lookAt(materials.light.sun.value, new Vector3(), up));
    this.fromWorld = this.camera.quaternion.clone().invert();
  }

  /** With a `reach` of 0, there are none. */
  draw(stage: Stage, centre: Vector3, reach: number): void {
    const { camera } = this;
    const { light } = this.materials;
    const texel = (light.shadowTexel.value = (2 * reach) / texels);
    if (reach === 0) return;
    // It moves by whole texels, or the shadows' edges would crawl.
    inLight.copy(centre).applyQuaternion(this.fromWorld).divideScalar(texel).round().multiplyScalar(texel);
    camera.position.copy(inLight).applyQuaternion(camera.quaternion);
    camera.left = camera.bottom = -reach;
    camera.right = camera.top = reach;
    camera.near = -4 * reach;
    camera.far = 12 * reach;
    camera.updateProjectionMatrix();
    stage.drawDepths(camera, this.target);
    light.shadowMap.value = this.depths;
    light.toShadow.value.multiplyMatrices(
      camera.projectionMatrix,
      stage.toViewOf(camera.position, camera.quaternion, toLight),
    );
  }
}
