// Motion blur from a velocity buffer: the longest reach in each tile, then among its neighbours, then one gather.
import {
  AlwaysDepth,
  DepthTexture,
  FloatType,
  NearestFilter,
  ShaderMaterial,
  type Texture,
  WebGLRenderTarget,
  type WebGLRenderer,
} from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";
import fastestShader from "./fastest.frag.glsl";
import gatherShader from "./gather.frag.glsl";

const vertexShader = "void main() { gl_Position = vec4(position.xy, 0.0, 1.0); }";
const exact = { type: FloatType, minFilter: NearestFilter, magFilter: NearestFilter };

export class MotionBlur {
  /** The scene is drawn into these two. */
  readonly colours = new WebGLRenderTarget(1, 1, { samples: 4 });
  readonly motions = new WebGLRenderTarget(1, 1, { ...exact, depthTexture: new DepthTexture(1, 1) });
  /** In pixels. Nothing may smear further either way, or a tile's neighbours would not hold all that can reach it. */
  tileSize = 1;

  private readonly rows = new WebGLRenderTarget(1, 1, { ...exact, depthBuffer: false });
  private readonly tiles = this.rows.clone();
  private readonly dominant = this.rows.clone();
  private readonly quad = new FullScreenQuad();
  private readonly block = {
    source: { value: null as Texture | null },
    stride: { value: [1, 1] },
    first: { value: [0, 0] },
    last: { value: [0, 0] },
  };
  private readonly fastest = new ShaderMaterial({ vertexShader, fragmentShader: fastestShader, uniforms: this.block });
  private readonly gather = new ShaderMaterial({ vertexShader, fragmentShader: gatherShader, depthFunc: AlwaysDepth });

  setSize(width: number, height: number): void {
    this.tileSize = Math.max(16, Math.round(height / 20));
    const [across, down] = [Math.ceil(width / this.tileSize), Math.ceil(height / this.tileSize)];
    this.colours.setSize(width, height);
    this.motions.setSize(width, height);
    this.rows.setSize(across, height);
    this.tiles.setSize(across, down);
    this.dominant.setSize(across, down);
  }

  /** To the screen, with the scene's depth. */
  draw(renderer: WebGLRenderer): void {
    const size = this.tileSize;
    this.findFastest(renderer, this.motions, this.rows, [size, 1], [0, 0], [size - 1, 0]);
    this.findFastest(renderer, this.rows, this.tiles, [1, size], [0, 0], [0, size - 1]);
    this.findFastest(renderer, this.tiles, this.dominant, [1, 1], [-1, -1], [1, 1]);
    const inputs = {
      colours: this.colours.texture,
      motions: this.motions.texture,
      depths: this.motions.depthTexture,
      dominant: this.dominant.texture,
      tileSize: size,
    };
    for (const [name, value] of Object.entries(inputs)) (this.gather.uniforms[name] ??= { value }).value = value;
    this.pass(renderer, this.gather, null);
  }

  private findFastest(
    renderer: WebGLRenderer,
    from: WebGLRenderTarget,
    to: WebGLRenderTarget,
    stride: number[],
    first: number[],
    last: number[],
  ): void {
    const { block } = this;
    [block.source.value, block.stride.value, block.first.value, block.last.value] = [from.texture, stride, first, last];
    this.pass(renderer, this.fastest, to);
  }

  private pass(renderer: WebGLRenderer, material: ShaderMaterial, to: WebGLRenderTarget | null): void {
    this.quad.material = material;
    renderer.setRenderTarget(to);
    this.quad.render(renderer);
  }
}
