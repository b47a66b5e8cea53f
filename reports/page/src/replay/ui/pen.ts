// Draws lines, marks and words at points of the world, on a flat canvas over the scene.
import { MathUtils, type Vector3 } from "three";
import type { Viewpoint } from "../cameras";
import { palette } from "../palette";

export interface Stroke {
  colour: string;
  width: number;
  dash?: number[];
}

export type Glyph = "ring" | "cross" | "diamond" | "square" | "dot" | "star";

/** About the context's origin. The legend draws them too. */
export function traceGlyph(context: CanvasRenderingContext2D, glyph: Glyph, size: number): void {
  const spoke = (turns: number, length: number): [number, number] => [
    Math.cos(2 * Math.PI * turns) * length,
    Math.sin(2 * Math.PI * turns) * length,
  ];
  context.beginPath();
  if (glyph === "ring" || glyph === "dot") return context.arc(0, 0, glyph === "ring" ? size : size / 4, 0, 2 * Math.PI);
  if (glyph === "square") return context.rect(-size, -size, 2 * size, 2 * size);
  if (glyph === "cross") {
    for (let arm = 1; arm < 8; arm += 2) {
      context.moveTo(...spoke(arm / 8, 0.45 * size));
      context.lineTo(...spoke(arm / 8, 1.3 * size));
    }
    return;
  }
  const corners = glyph === "star" ? 16 : 4;
  for (let i = 0; i < corners; i++)
    context.lineTo(...spoke(i / corners, glyph === "star" && i % 2 ? size / 2 : 1.2 * size));
  context.closePath();
}

/** With a dark rim, so that it shows on a hull as on the sky. */
export function strokePath(context: CanvasRenderingContext2D, { colour, width, dash = [] }: Stroke): void {
  context.setLineDash(dash);
  for (const [style, extra] of [
    [`${palette.ink}a0`, 1.6],
    [colour, 0],
  ] as const) {
    Object.assign(context, { strokeStyle: style, lineWidth: width + extra, lineJoin: "round" });
    context.stroke();
  }
}

const lineHeight = 15;

export class Pen {
  private readonly written: DOMRect[] = [];
  private captionBottom = 0;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Viewpoint["camera"],
    private readonly width: number,
    private readonly height: number,
  ) {
    const scale = context.canvas.width / width;
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.clearRect(0, 0, width, height);
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  }

  /** Each pair of points is a line. */
  lines(ends: Vector3[], stroke: Stroke): void {
    this.context.beginPath();
    for (let i = 0; i + 1 < ends.length; i += 2) this.traceLine(ends[i] as Vector3, ends[i + 1] as Vector3);
    strokePath(this.context, stroke);
  }

  /** Its dashes run on from one piece to the next. */
  curve(points: Vector3[], stroke: Stroke): void {
    this.context.beginPath();
    let isJoined = false;
    for (let i = 1; i < points.length; i++)
      isJoined = this.traceLine(points[i - 1] as Vector3, points[i] as Vector3, isJoined);
    strokePath(this.context, stroke);
  }

  glyph(point: Vector3, glyph: Glyph, size: number, stroke: Stroke): void {
    const at = this.onScreen(point);
    if (!at) return;
    if (glyph !== "ring") this.written.push(new DOMRect(at[0] - size, at[1] - size, 2 * size, 2 * size));
    this.context.save();
    this.context.translate(...at);
    traceGlyph(this.context, glyph, size);
    strokePath(this.context, stroke);
    this.context.restore();
  }

  /** `rise` pixels above the point. Words that would cover earlier words or marks are left out. */
  words(point: Vector3, text: string, colour: string, rise: number): void {
    const at = this.onScreen(point);
    if (!at) return;
    // What is in the picture keeps its name there.
    const box = this.boxOf(text, at[0], Math.max(at[1] - rise, Math.min(at[1], this.captionBottom + 12)));
    const covers = (other: DOMRect) =>
      box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (!this.written.some(covers)) this.write(text, box, colour);
  }

  /** At the top of the picture, a clause to a line where it is too narrow for all. */
  caption(text: string, colour: string): void {
    const lines = this.context.measureText(text).width < this.width ? [text] : text.split(/(?<=,) /);
    for (const line of lines)
      this.write(line, this.boxOf(line, this.width / 2, (this.captionBottom += lineHeight)), colour);
    this.captionBottom += lineHeight / 2;
  }

  /** Names in two columns, `clearance` pixels either side of `middle`, each with a line to its point. */
  callouts(points: Map<string, Vector3>, middle: Vector3, clearance: number, stroke: Stroke): void {
    const { context } = this;
    const [centreX] = this.onScreen(middle) ?? [];
    const shown = [...points].flatMap(([text, point]) => {
      const [x = -1, y = -1] = this.onScreen(point) ?? [];
      return x >= 0 && x <= this.width && y >= 0 && y <= this.height ? { text, x, y } : [];
    });
    const lefts = shown.sort((a, b) => a.x - b.x).splice(0, shown.length >> 1);
    for (const [side, column] of [
      [-1, lefts],
      [1, shown],
    ] as const) {
      const meanY = column.reduce((sum, { y }) => sum + y, 0) / column.length;
      const rowHeight = MathUtils.clamp(this.height / 2 / column.length, lineHeight, 2 * lineHeight);
      const tall = column.length * rowHeight;
      const top = Math.max(0, Math.min(meanY - tall / 2, this.height - tall));
      column.sort((a, b) => a.y - b.y);
      column.forEach(({ text, x, y }, row) => {
        const half = context.measureText(text).width / 2 + 3;
        const wanted = (centreX ?? x) + side * (clearance + half);
        const [labelX, labelY] = [MathUtils.clamp(wanted, half, this.width - half), top + (row + 0.5) * rowHeight];
        context.beginPath();
        context.moveTo(x, y);
        context.lineTo(labelX - side * half, labelY);
        strokePath(context, stroke);
        this.write(text, this.boxOf(text, labelX, labelY), stroke.colour);
      });
    }
  }

  /** How many pixels a length at `point` covers. */
  pixels(point: Vector3, metres: number): number {
    const depth = "fov" in this.camera ? Math.max(-this.inView(point).z, this.camera.near) : 1;
    return (metres * this.camera.projectionMatrix.elements[5] * this.height) / (2 * depth);
  }

  private boxOf(text: string, x: number, y: number): DOMRect {
    const { width } = this.context.measureText(text);
    return new DOMRect(x - width / 2, y - 7, width, 14);
  }

  private write(text: string, box: DOMRect, colour: string): void {
    const { context } = this;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    this.written.push(box);
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: palette.ink, lineWidth: 3, fillStyle: colour });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  private inView(point: Vector3): Vector3 {
    return point.clone().applyMatrix4(this.camera.matrixWorldInverse);
  }

  private projected(inView: Vector3): [number, number] {
    const { x, y } = inView.clone().applyMatrix4(this.camera.projectionMatrix);
    return [((1 + x) * this.width) / 2, ((1 - y) * this.height) / 2];
  }

  private onScreen(point: Vector3): [number, number] | undefined {
    const inView = this.inView(point);
    return inView.z < -this.camera.near ? this.projected(inView) : undefined;
  }

  /** Returns whether any of it was in front of the camera. */
  private traceLine(from: Vector3, to: Vector3, isJoined = false): boolean {
    const [a, b] = [this.inView(from), this.inView(to)];
    const [far, near] = a.z < b.z ? [a, b] : [b, a];
    const limit = -this.camera.near;
    if (far.z > limit) return false;
    if (near.z > limit) near.lerp(far, (near.z - limit) / (near.z - far.z));
    if (!isJoined) this.context.moveTo(...this.projected(a));
    this.context.lineTo(...this.projected(b));
    return true;
  }
}
