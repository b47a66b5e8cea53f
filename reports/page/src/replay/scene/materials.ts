import {
  BackSide,
  Color,
  ColorManagement,
  DoubleSide,
  FrontSide,
  Matrix4,
  ShaderMaterial,
  Vector2,
  Vector3,
  Vector4,
} from "three";
import { palette } from "../palette";
import colourShader from "./colour.frag.glsl";
import ghostShader from "./ghost.frag.glsl";
import motionShader from "./motion.frag.glsl";
import surfaceShader from "./surface.glsl";
import vertexShader from "./surface.vert.glsl";

// Colours go to the screen as they are written.
ColorManagement.enabled = false;

export class Materials {
  /** Every material shares these. The first three change with each mesh. */
  readonly uniforms = {
    isBox: { value: false },
    modelViewBefore: { value: new Matrix4() },
    modelViewIfCameraStill: { value: new Matrix4() },
    viewToCanopy: { value: new Matrix4() },
    canopy: { value: new Vector4() },
    viewUp: { value: new Vector3() },
    viewSun: { value: new Vector3() },
    gridOrigin: { value: new Vector2() },
    pixelRatio: { value: 1 },
    resolution: { value: new Vector2() },
    strength: { value: 0 },
    longestReach: { value: 0 },
    cameraBlur: { value: true },
  };
  /** From the world to the view of the frame before. */
  readonly viewBefore = new Matrix4();

  readonly motion = Object.assign(this.shaded(motionShader, "#000"), { side: DoubleSide });
  readonly depthOnly = Object.assign(this.shaded("void main() { gl_FragColor = vec4(0.0); }", "#000"), {
    colorWrite: false,
  });
  readonly drawn = this.solid(palette.drawn);
  readonly opened = this.solid(palette.opened);
  readonly wreck = this.solid(palette.wreck);
  readonly prop = this.solid(palette.prop);
  readonly block = this.solid(palette.block);
  readonly bar = this.solid("#566070");
  readonly ground = this.solid(palette.ground, "GROUND");
  readonly sky = this.solid("#000", "SKY");
  readonly stars = this.solid("#000", "STARS");
  readonly truth = this.ghost(palette.truth, { edgeWidth: 1, hatch: 0.6, fill: 0.08 });
  readonly judged = this.ghost(palette.judged, { edgeWidth: 1.8, dashed: 1 });
  readonly innard = this.ghost(palette.innard, { edgeWidth: 0.4, fill: 0.12 });
  readonly harmed = this.ghost(palette.harmed, { edgeWidth: 1, fill: 0.3 });
  readonly cover = this.ghost(palette.cover, { edgeWidth: 1.5, fill: 0.22 });
  readonly cage = Object.assign(this.ghost(palette.drawn, { edgeWidth: 1, bars: 0.8, fill: 0.25 }), { side: BackSide });

  private solid(colour: string, kind = "HULL"): ShaderMaterial {
    const material = this.shaded(`#define ${kind}\n${colourShader}`, colour);
    material.side = kind === "HULL" ? FrontSide : DoubleSide;
    return material;
  }

  private ghost(colour: string, pattern: Record<string, number>): ShaderMaterial {
    const material = this.shaded(ghostShader, colour);
    for (const name of ["edgeWidth", "dashed", "hatch", "bars", "fill"])
      material.uniforms[name] = { value: pattern[name] ?? 0 };
    return Object.assign(material, { transparent: true, depthWrite: false });
  }

  private shaded(fragment: string, colour: string): ShaderMaterial {
    const uniforms = { ...this.uniforms, colour: { value: new Color(colour) } };
    return new ShaderMaterial({ vertexShader, fragmentShader: `${surfaceShader}\n${fragment}`, uniforms });
  }
}
