// The sky and the ground.
import { Matrix4, PlaneGeometry, type ShaderMaterial, SphereGeometry, Vector3 } from "three";
import type { Level } from "./level";
import type { Materials } from "./materials";
import type { ShapeScene } from "./shapes";
import type { View } from "./view";

const horizon = 60_000;
/** The ground's pattern repeats after this many metres. */
const patternSize = 10_000;
const [now, before, slope] = [new Matrix4(), new Matrix4(), new Vector3()];

export class Scenery {
  private readonly dome = new SphereGeometry(1.5 * horizon, 24, 12);
  private readonly sheet: PlaneGeometry;
  private readonly step: number;
  /** How far each line of the sheet is from its centre: even steps near it, then ever longer ones to the horizon. */
  private readonly lines: number[];
  private readonly centre = new Vector3(NaN, NaN, 0);

  constructor(
    private readonly level: Level,
    private readonly materials: Materials & Record<"ground" | "sky" | "stars", ShaderMaterial>,
  ) {
    const cell = level.ground && level.ground.heights.length > 1 ? level.ground.cell : undefined;
    const [even, growing] = cell ? [40, 20] : [4, 8];
    const step = (this.step = cell ? cell / 4 : 100);
    const growth = Math.max(horizon / (even * step), 1) ** (1 / growing);
    const cells = 2 * (even + growing);
    this.lines = Array.from({ length: cells + 1 }, (_, place) => {
      const line = place - cells / 2;
      return Math.abs(line) <= even ? line * step : Math.sign(line) * even * step * growth ** (Math.abs(line) - even);
    });
    this.sheet = new PlaneGeometry(1, 1, cells, cells);
  }

  add(shapes: ShapeScene, view: View): void {
    const { materials } = this;
    if (this.level.ground) this.addGround(shapes, view.centre);
    // The sky travels with the camera, so only turning smears it.
    now.makeTranslation(view.camera.position);
    before.makeTranslation(view.previous.position);
    shapes.add(this.dome, this.level.ground ? materials.sky : materials.stars, now, before);
  }

  private addGround(shapes: ShapeScene, near: Vector3): void {
    const { centre } = this;
    const snap = 8 * this.step;
    const x = Math.round(near.x / snap) * snap;
    const y = Math.round(near.y / snap) * snap;
    if (x !== centre.x || y !== centre.y) this.layOut(centre.set(x, y, 0));
    this.materials.uniforms.gridOrigin.value.set(x % patternSize, y % patternSize);
    shapes.add(this.sheet, this.materials.ground, now.makeTranslation(centre));
  }

  private layOut(centre: Vector3): void {
    const { lines, level } = this;
    const [points, normals] = [this.sheet.getAttribute("position"), this.sheet.getAttribute("normal")];
    const side = lines.length;
    for (let i = 0; i < points.count; i++) {
      const x = lines[i % side] ?? 0;
      const y = -(lines[Math.floor(i / side)] ?? 0);
      points.setXYZ(i, x, y, level.heightAt(centre.x + x, centre.y + y));
    }
    // The rim stays level.
    for (let row = 1; row < side - 1; row++) {
      for (let i = row * side + 1; i < (row + 1) * side - 1; i++) {
        const east = (points.getZ(i + 1) - points.getZ(i - 1)) / (points.getX(i + 1) - points.getX(i - 1));
        const north = (points.getZ(i - side) - points.getZ(i + side)) / (points.getY(i - side) - points.getY(i + side));
        slope.set(-east, -north, 1).normalize();
        normals.setXYZ(i, slope.x, slope.y, slope.z);
      }
    }
    points.needsUpdate = normals.needsUpdate = true;
  }
}
