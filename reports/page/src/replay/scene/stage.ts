// Draws one instant: the solid world, its velocities, the blur, and over that the ghosts and tracers, which stay sharp.
import { LinearSRGBColorSpace, Scene, Vector3, WebGLRenderer } from "three";
import { MotionBlur } from "../blur/motion_blur";
import type { Viewpoint } from "../cameras";
import type { Recording } from "../data/recording";
import type { Instant } from "../instant";
import { palette } from "../palette";
import type { Player } from "../player";
import { Canopy } from "./canopy";
import { addCages, addDrawnHulls, addInnards, addJudgedHull, addTrueHulls } from "./hulls";
import { Materials } from "./materials";
import { Scenery, fieldOutline } from "./scenery";
import { ShapeScene } from "./shapes";
import { Tracers } from "./tracers";

const sun = new Vector3(0.35, -0.45, 0.82).normalize();

export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly materials = new Materials();
  private readonly solids = new ShapeScene(this.materials);
  private readonly overlay = new ShapeScene(this.materials);
  private readonly canopy = new Canopy(this.materials);
  private readonly tracers = new Tracers();
  private readonly lines = new Scene();
  private readonly blur = new MotionBlur();
  private readonly scenery: Scenery;

  constructor(canvas: HTMLCanvasElement, { header, level }: Recording) {
    // The picture is kept, since a paused one is not drawn again.
    this.renderer = new WebGLRenderer({ canvas, antialias: true, preserveDrawingBuffer: true });
    Object.assign(this.renderer, { autoClear: false, sortObjects: false, outputColorSpace: LinearSRGBColorSpace });
    this.scenery = new Scenery(level, this.materials);
    this.lines.add(this.tracers.lines, fieldOutline(header.fieldHalfSize));
  }

  setSize(width: number, height: number, pixelRatio: number): void {
    const { uniforms } = this.materials;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    const { x, y } = this.renderer.getDrawingBufferSize(uniforms.resolution.value);
    this.blur.setSize(x, y);
    uniforms.pixelRatio.value = pixelRatio;
    uniforms.longestReach.value = this.blur.tileSize;
  }

  draw(player: Player, instant: Instant, viewpoint: Viewpoint): void {
    const { renderer, materials, solids, overlay, blur } = this;
    const { camera } = viewpoint;
    const { uniforms } = materials;
    materials.viewBefore.copy(viewpoint.previous.inverse().matrix());
    uniforms.viewUp.value.set(0, 0, 1).transformDirection(camera.matrixWorldInverse);
    uniforms.viewSun.value.copy(sun).transformDirection(camera.matrixWorldInverse);
    uniforms.strength.value = player.blur.strength;
    uniforms.cameraBlur.value = player.blur.camera;

    const gl = renderer.getContext() as WebGL2RenderingContext;
    solids.clear();
    this.canopy.add(solids, viewpoint);
    addDrawnHulls(solids, materials, instant, viewpoint);
    this.scenery.add(solids, viewpoint);
    for (const target of [blur.colours, blur.motions]) {
      const isMotion = target === blur.motions;
      solids.scene.overrideMaterial = isMotion ? materials.motion : null;
      renderer.setRenderTarget(target);
      // Where there is nothing, the velocity buffer says: still, far away, and seen directly.
      if (isMotion) gl.clearBufferfv(gl.COLOR, 0, [0, 0, camera.far, 0]);
      renderer.setClearColor(palette.ink);
      renderer.clear(!isMotion);
      renderer.render(solids.scene, camera);
    }
    blur.draw(renderer);

    this.tracers.update(player, viewpoint.centre);
    renderer.render(this.lines, camera);
    if (player.shows.truth) this.drawGhosts(camera, true, () => addTrueHulls(overlay, materials, instant, viewpoint));
    this.drawGhosts(camera, false, () => {
      this.scenery.addGhosts(overlay, viewpoint, player.evidence.cover?.obstacle?.block);
      addCages(overlay, materials, instant, viewpoint);
      addInnards(overlay, materials, instant, viewpoint);
    });
    if (player.shows.judged) this.drawGhosts(camera, true, () => addJudgedHull(overlay, materials, instant, viewpoint));
  }

  /** They show through all that was drawn before them. */
  private drawGhosts(camera: Viewpoint["camera"], hideOneAnother: boolean, fillOverlay: () => void): void {
    const { renderer, overlay } = this;
    overlay.clear();
    fillOverlay();
    renderer.clearDepth();
    for (const material of hideOneAnother ? [this.materials.depthOnly, null] : [null]) {
      overlay.scene.overrideMaterial = material;
      renderer.render(overlay.scene, camera);
    }
  }

  /** A browser allows only a few WebGL contexts, and a report opens many clips. */
  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
