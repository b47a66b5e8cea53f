import { DoubleSide, FrontSide, Matrix4, type ShaderMaterial, type Side, type Texture, Vector3, Vector4 } from "three";
import { Materials } from "../../render/materials";
import { colours } from "../palette";
import litShader from "./lit.frag.glsl";
import { noiseTexture } from "./noise";

export class LitMaterials extends Materials {
  /** lit.frag.glsl says what each is. */
  readonly light = {
    noise: { value: noiseTexture() },
    shadowMap: { value: null as Texture | null },
    toShadow: { value: new Matrix4() },
    shadowTexel: { value: 0 },
    sun: { value: new Vector3(0.5, -0.6, 0.58).normalize() },
    sceneOrigin: { value: new Vector3() },
    paving: { value: new Vector4() },
    hazeDistance: { value: 1 },
    daylight: { value: 1 },
  };

  readonly shape = this.lit("SHAPE");
  readonly bar = this.shape;
  readonly block = this.lit("BLOCK");
  readonly ground = this.lit("GROUND", DoubleSide);
  readonly sky = this.lit("SKY", DoubleSide);
  readonly stars = this.lit("STARS", DoubleSide);
  readonly truth = this.ghost(colours.truth, { edgeWidth: 1.2, hatch: 0.45, fill: 0.08 });
  readonly hitShape = this.ghost(colours.truth, { edgeWidth: 1, fill: 0.06 });
  private readonly plain = this.lit("MODEL");
  private readonly textured = new WeakMap<Texture, ShaderMaterial>();

  model(texture: Texture | null): ShaderMaterial {
    if (!texture) return this.plain;
    let material = this.textured.get(texture);
    if (!material) {
      this.textured.set(texture, (material = this.lit("TEXTURED")));
      material.uniforms["picture"] = { value: texture };
    }
    return material;
  }

  private lit(kind: string, side: Side = FrontSide): ShaderMaterial {
    const material = this.shaded(litShader, "#000");
    Object.assign(material.uniforms, this.light);
    return Object.assign(material, { side, defines: { LIT: 1, [kind]: 1 } });
  }
}
