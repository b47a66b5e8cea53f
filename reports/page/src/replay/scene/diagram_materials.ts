// The replay's look: flat colours and outlines, in which every hit shape can be read.
import { BackSide, DoubleSide, FrontSide, type ShaderMaterial, Vector3 } from "three";
import { Materials } from "../../render/materials";
import { palette } from "../palette";
import colourShader from "./colour.frag.glsl";

export class DiagramMaterials extends Materials {
  readonly light = { viewUp: { value: new Vector3() }, viewSun: { value: new Vector3() } };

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
    Object.assign(material.uniforms, this.light);
    material.side = kind === "HULL" ? FrontSide : DoubleSide;
    return material;
  }
}
