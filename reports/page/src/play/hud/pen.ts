// The flat layer over the scene, in CSS pixels.
import { Vector3 } from "three";
import { contextOf, element } from "../../dom";
import type { View } from "../../render/view";

const outline = "rgba(8, 12, 18, 0.7)";

export class HudPen {
  readonly canvas = element("canvas", { className: "marks" });
  readonly context = contextOf(this.canvas);
  /** Where `project` put its point. */
  readonly at = new Vector3();
  width = 0;
  height = 0;
  /** In pixels: how far from the centre something at 45 degrees is, or in an orthographic view, a metre. */
  focalLength = 1;
  private view?: View;

  begin(view: View, width: number, height: number): void {
    const { canvas, context } = this;
    if (width !== this.width || height !== this.height) {
      const ratio = Math.min(devicePixelRatio, 2);
      Object.assign(canvas, { width: width * ratio, height: height * ratio });
      Object.assign(this, { width, height });
      context.scale(ratio, ratio);
      Object.assign(context, {
        font: "600 12px system-ui, sans-serif",
        textAlign: "center",
        lineCap: "round",
        lineJoin: "round",
      });
    }
    this.view = view;
    this.focalLength = ((view.camera.projectionMatrix.elements[5] ?? 1) * height) / 2;
    context.clearRect(0, 0, width, height);
  }

  /** Sets `at` to the pixel, with the depth as z, and says whether it is on the screen. What is behind is put far out on its side. */
  project(point: Vector3): boolean {
    const { at, view } = this;
    if (!view) return false;
    at.copy(point).applyMatrix4(view.camera.matrixWorldInverse);
    const depth = view.camera.type === "OrthographicCamera" ? 1 : -at.z;
    const scale = this.focalLength / Math.max(depth, 1e-4);
    at.set(this.width / 2 + at.x * scale, this.height / 2 - at.y * scale, depth);
    return depth > 0 && at.x >= 0 && at.x <= this.width && at.y >= 0 && at.y <= this.height;
  }

  /** Adds four lines to the path, which point away from a centre. */
  spokes(x: number, y: number, from: number, to: number, firstAngle: number): void {
    for (let spoke = 0; spoke < 4; spoke++) {
      const cosine = Math.cos(firstAngle + (spoke * Math.PI) / 2);
      const sine = Math.sin(firstAngle + (spoke * Math.PI) / 2);
      this.context.moveTo(x + from * cosine, y + from * sine);
      this.context.lineTo(x + to * cosine, y + to * sine);
    }
  }

  circle(x: number, y: number, radius: number): void {
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** Strokes the path and starts another. A dark edge keeps it readable against the sky. */
  stroke(colour: string, width: number, opacity = 1): void {
    const { context } = this;
    context.globalAlpha = opacity;
    context.strokeStyle = outline;
    context.lineWidth = width + 1.5;
    context.stroke();
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
    context.globalAlpha = 1;
    context.beginPath();
  }

  write(text: string, x: number, y: number, colour: string): void {
    const { context } = this;
    context.strokeStyle = outline;
    context.lineWidth = 3;
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
  }
}
