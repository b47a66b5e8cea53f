import { Stage } from "../../render/stage";
import type { View } from "../../render/view";
import { element } from "../../dom";
import { onSettingsChange, settings } from "../settings";
import { LitMaterials } from "./lit_materials";
import { Shadows } from "./shadows";

/** The page's one picture, which the lobby, the match and the model editor take turns to draw. */
export class Screen {
  readonly canvas = element("canvas", { className: "scene", role: "img", ariaLabel: "The game" });
  readonly materials = new LitMaterials();
  readonly stage = new Stage(this.materials, {
    canvas: this.canvas,
    antialias: settings.isAntialiased,
    powerPreference: "high-performance",
  });
  width = 1;
  height = 1;
  private readonly shadows = new Shadows(this.materials);
  private readonly blur = { strength: 0, camera: false };
  private pixelRatio = 0;

  /** `emptied` is called when the picture has been lost, and must be drawn again. */
  constructor(emptied: () => void) {
    const fit = () => {
      const pixelRatio = Math.min(devicePixelRatio, 2) * Math.min(Math.max(settings.resolution, 0.1), 1);
      if (innerWidth === this.width && innerHeight === this.height && pixelRatio === this.pixelRatio) return;
      Object.assign(this, { width: innerWidth || 1, height: innerHeight || 1, pixelRatio });
      this.stage.setSize(this.width, this.height, pixelRatio);
    };
    fit();
    addEventListener("resize", () => (fit(), emptied()));
    onSettingsChange(() => (fit(), emptied()));
    this.canvas.addEventListener("webglcontextrestored", emptied);
    // Filtering at a slant is dear where there is no GPU, and goes with the other smoothing.
    this.materials.light.noise.value.anisotropy = settings.isAntialiased ? 8 : 1;
  }

  /** Draws what has been put on the stage. Shadows fall within `shadowReach` of the view's centre. */
  draw(view: View, shadowReach: number, blurs: boolean): void {
    const { x, y, z } = view.camera.position;
    this.materials.light.sceneOrigin.value.set(x % 10_000, y % 10_000, z);
    this.shadows.draw(this.stage, view.centre, settings.hasShadows ? shadowReach : 0);
    this.blur.strength = settings.blurStrength;
    this.blur.camera = settings.hasCameraBlur;
    this.stage.draw(view, blurs && settings.blurStrength > 0 ? this.blur : undefined);
    this.stage.drawGhosts(view, true);
  }
}
