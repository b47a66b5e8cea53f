// The renderer of every page. It draws the solid world, its velocities and the blur, and over that the streaks and the
// ghosts, which stay sharp.
import {
  type Camera,
  LinearSRGBColorSpace,
  type Material,
  type Matrix4,
  type Scene,
  Vector3,
  type WebGLRenderTarget,
  WebGLRenderer,
  type WebGLRendererParameters,
} from "three";
import { MotionBlur } from "./blur/motion_blur";
import type { Materials } from "./materials";
import { type Pose, unitScale } from "./pose";
import { ShapeScene } from "./shapes";
import { Streaks } from "./streaks";
import type { View } from "./view";

export interface BlurSettings {
  /** The share of a frame for which the shutter is open. */
  strength: number;
  /** Whether the camera's own motion smears the picture. */
  camera: boolean;
}

const offset = new Vector3();

export class Stage {
  /** A page fills these between `begin` and `draw`. The backdrop is solid too, but casts no shadow. */
  readonly solids: ShapeScene;
  readonly backdrop: ShapeScene;
  readonly streaks: Streaks;
  /** A page fills this before each `drawGhosts`. */
  readonly ghosts: ShapeScene;
  private readonly renderer: WebGLRenderer;
  private readonly blur = new MotionBlur();
  /** Where there is nothing, the velocity buffer says: still, far away, and seen directly. */
  private readonly noMotion = new Float32Array(4);

  constructor(
    private readonly materials: Materials,
    context: WebGLRendererParameters,
  ) {
    this.renderer = new WebGLRenderer(context);
    Object.assign(this.renderer, { autoClear: false, sortObjects: false, outputColorSpace: LinearSRGBColorSpace });
    this.renderer.setClearColor("#0b0f16");
    this.solids = new ShapeScene(materials.origin);
    this.backdrop = new ShapeScene(materials.origin);
    this.ghosts = new ShapeScene(materials.origin);
    this.streaks = new Streaks(materials);
  }

  setSize(width: number, height: number, pixelRatio: number): void {
    const { uniforms } = this.materials;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    const { x, y } = this.renderer.getDrawingBufferSize(uniforms.resolution.value);
    this.blur.setSize(x, y);
    uniforms.pixelRatio.value = pixelRatio;
    uniforms.longestReach.value = this.blur.tileSize;
  }

  /** Call it before showing another world. */
  release(): void {
    for (const shapes of [this.solids, this.backdrop, this.ghosts]) shapes.release();
  }

  begin({ camera }: View): void {
    this.materials.origin.copy(camera.position);
    this.solids.clear();
    this.backdrop.clear();
    this.streaks.clear();
  }

  /** The depth of the solids as another camera sees them, such as the sun's. */
  drawDepths(camera: Camera, target: WebGLRenderTarget): void {
    this.renderer.setRenderTarget(target);
    this.renderer.clearDepth();
    this.render(this.solids.finish(), camera, this.materials.depthOnly);
  }

  /** Without `settings`, it draws straight to the screen, which is much cheaper. */
  draw({ camera, previous }: View, settings?: BlurSettings): void {
    const { renderer, materials, blur } = this;
    const solids = this.solids.finish();
    const backdrop = this.backdrop.finish();
    renderer.setRenderTarget(settings ? blur.colours : null);
    renderer.clear();
    this.render(solids, camera);
    this.render(backdrop, camera);
    if (settings) {
      this.toViewOf(previous.position, previous.turn, materials.uniforms.toViewBefore.value);
      materials.uniforms.strength.value = settings.strength;
      materials.uniforms.cameraBlur.value = settings.camera;
      renderer.setRenderTarget(blur.motions);
      const gl = renderer.getContext() as WebGL2RenderingContext;
      this.noMotion[2] = camera.far;
      gl.clearBufferfv(gl.COLOR, 0, this.noMotion);
      renderer.clearDepth();
      this.render(solids, camera, materials.motion);
      this.render(backdrop, camera, materials.motion);
      blur.draw(renderer);
    }
    this.render(this.streaks.finish(), camera);
  }

  /** Draws and empties `ghosts`. They show through all that was drawn before them. */
  drawGhosts({ camera }: View, hideOneAnother: boolean): void {
    if (this.ghosts.isEmpty) return;
    const ghosts = this.ghosts.finish();
    this.renderer.clearDepth();
    if (hideOneAnother) this.render(ghosts, camera, this.materials.depthOnly);
    this.render(ghosts, camera);
    this.ghosts.clear();
  }

  /** A browser allows only a few WebGL contexts, and a report opens many clips. */
  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  /** From the scene's origin to the view of a camera with this pose. */
  toViewOf(position: Vector3, turn: Pose["turn"], into: Matrix4): Matrix4 {
    return into.compose(offset.subVectors(position, this.materials.origin), turn, unitScale).invert();
  }

  private render(scene: Scene, camera: Camera, material: Material | null = null): void {
    this.toViewOf(camera.position, camera.quaternion, this.materials.uniforms.toView.value);
    scene.overrideMaterial = material;
    this.renderer.render(scene, camera);
  }
}
