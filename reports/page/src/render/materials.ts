// What every look shares. A page extends it with the materials of its own.
import { DoubleSide, Matrix4, ShaderMaterial, Vector2, Vector3, Vector4 } from "three";
import { colourOf } from "./colour";
import ghostShader from "./ghost.frag.glsl";
import motionShader from "./motion.frag.glsl";
import surfaceShader from "./surface.glsl";
import vertexShader from "./surface.vert.glsl";

export type GhostPattern = Partial<Record<"edgeWidth" | "dashed" | "hatch" | "bars" | "fill", number>>;

export class Materials {
  /** The camera's position, from which the GPU measures everything. */
  readonly origin = new Vector3();
  /** Every material shares these. */
  readonly uniforms = {
    toView: { value: new Matrix4() },
    toViewBefore: { value: new Matrix4() },
    viewToCanopy: { value: new Matrix4() },
    canopy: { value: new Vector4(0, 0, 0, -1) },
    gridOrigin: { value: new Vector2() },
    pixelRatio: { value: 1 },
    resolution: { value: new Vector2() },
    strength: { value: 0 },
    longestReach: { value: 0 },
    cameraBlur: { value: true },
  };

  readonly motion = Object.assign(this.shaded(motionShader, "#000"), { side: DoubleSide });
  readonly depthOnly = Object.assign(this.shaded("void main() { gl_FragColor = vec4(0.0); }", "#000"), {
    colorWrite: false,
  });

  protected ghost(colour: string, pattern: GhostPattern): ShaderMaterial {
    const material = this.shaded(ghostShader, colour);
    for (const name of ["edgeWidth", "dashed", "hatch", "bars", "fill"] as const)
      material.uniforms[name] = { value: pattern[name] ?? 0 };
    return Object.assign(material, { transparent: true, depthWrite: false });
  }

  protected shaded(fragment: string, colour: string): ShaderMaterial {
    const uniforms = { ...this.uniforms, colour: { value: colourOf(colour) } };
    return new ShaderMaterial({ vertexShader, fragmentShader: `${surfaceShader}\n${fragment}`, uniforms });
  }
}
