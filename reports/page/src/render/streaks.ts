// Tracers, lines, sparks and smoke. Each is a stroke with round ends that faces the camera, and all are drawn at once.
import { DoubleSide, PlaneGeometry, Scene, ShaderMaterial, type Vector3 } from "three";
import { Instances } from "./instances";
import type { Materials } from "./materials";
import fragmentShader from "./streak.frag.glsl";
import vertexShader from "./streak.vert.glsl";

export interface Ink {
  colour: { r: number; g: number; b: number };
  /** However far away it is, its radius on the screen is at least this. */
  leastPixels: number;
  /** From 0, a sharp edge, to 1, a puff. */
  softness: number;
  /** From 0, which covers what is behind it, to 1, which only adds light. */
  glow: number;
  /** How much of its opacity it has lost at its tail. */
  fade: number;
}

export class Streaks {
  private readonly scene = new Scene();
  private readonly instances: Instances;
  private readonly origin: Vector3;

  constructor({ uniforms, origin }: Materials) {
    const blending = { transparent: true, premultipliedAlpha: true, depthWrite: false, forceSinglePass: true };
    const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, side: DoubleSide, ...blending });
    this.instances = new Instances(new PlaneGeometry(2, 2), material, { tail: 4, head: 4, ink: 4, manner: 3 });
    this.origin = origin;
    this.scene.add(this.instances.mesh);
  }

  clear(): void {
    this.instances.count = 0;
  }

  add(tail: Vector3, head: Vector3, radius: number, ink: Ink, opacity = 1): void {
    const at = this.instances.append();
    const { numbers } = this.instances;
    const { origin } = this;
    numbers[at] = tail.x - origin.x;
    numbers[at + 1] = tail.y - origin.y;
    numbers[at + 2] = tail.z - origin.z;
    numbers[at + 3] = radius;
    numbers[at + 4] = head.x - origin.x;
    numbers[at + 5] = head.y - origin.y;
    numbers[at + 6] = head.z - origin.z;
    numbers[at + 7] = ink.leastPixels;
    numbers[at + 8] = ink.colour.r;
    numbers[at + 9] = ink.colour.g;
    numbers[at + 10] = ink.colour.b;
    numbers[at + 11] = opacity;
    numbers[at + 12] = ink.softness;
    numbers[at + 13] = ink.glow;
    numbers[at + 14] = ink.fade;
  }

  finish(): Scene {
    this.instances.finish();
    return this.scene;
  }
}
