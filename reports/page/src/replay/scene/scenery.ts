// The sky, the ground and the walls.
import {
  BoxGeometry,
  type BufferGeometry,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
} from "three";
import type { Viewpoint } from "../cameras";
import { type Part, encloses } from "../data/hull";
import { type Level, meeting } from "../data/level";
import type { Ground } from "../data/payload";
import { Pose } from "../data/pose";
import { palette } from "../palette";
import type { Materials } from "./materials";
import type { ShapeScene } from "./shapes";

const horizon = 60_000;
/** The ground's pattern repeats after this many metres. */
const patternSize = 10_000;

/** The edges of the field that the game is played in. */
export function fieldOutline(halfSize: number[]): LineSegments {
  const [x = 0, y = 0, z = 0] = halfSize;
  const edges = new EdgesGeometry(z > 0 ? new BoxGeometry(2 * x, 2 * y, 2 * z) : new PlaneGeometry(2 * x, 2 * y));
  // Clear of the ground, which it would flicker against.
  return new LineSegments(edges.translate(0, 0, x / 500), new LineBasicMaterial({ color: palette.block }));
}

/** A sheet about `centre`: even steps near it, then ever longer ones to the horizon. */
function groundSheet(level: Level, centre: Vector3, step: number): BufferGeometry {
  const [even, growing] = level.ground?.heights.length ? [40, 20] : [4, 8];
  const growth = Math.max(horizon / (even * step), 1) ** (1 / growing);
  const spread = (line: number) =>
    Math.abs(line) <= even ? line * step : Math.sign(line) * even * step * growth ** (Math.abs(line) - even);
  const lines = 2 * (even + growing);
  const sheet = new PlaneGeometry(lines, lines, lines, lines);
  const points = sheet.getAttribute("position");
  for (let i = 0; i < points.count; i++) {
    const [x, y] = [spread(points.getX(i)), spread(points.getY(i))];
    points.setXYZ(i, x, y, level.heightAt(centre.x + x, centre.y + y));
  }
  sheet.computeVertexNormals();
  return sheet;
}

/** It holds the camera, or hides what a camera that stands off looks at. */
function isInTheWay(block: Part, { camera, centre, inside }: Viewpoint): boolean {
  return encloses(block, camera.position) || (!inside && meeting(block, centre, camera.position) !== undefined);
}

export class Scenery {
  private readonly dome = new SphereGeometry(1.5 * horizon, 24, 12);
  private sheet?: { geometry: BufferGeometry; centre: Vector3 };

  constructor(
    private readonly level: Level,
    private readonly materials: Materials,
  ) {}

  /** The blocks that `add` leaves out, and the outline of the one that gave `cover`. */
  addGhosts(shapes: ShapeScene, viewpoint: Viewpoint, cover?: Part): void {
    for (const block of this.level.blocksNear(viewpoint.centre)) {
      if (block === cover) shapes.addPart(block, this.materials.cover, new Pose());
      else if (isInTheWay(block, viewpoint)) shapes.addPart(block, this.materials.innard, new Pose());
    }
  }

  add(shapes: ShapeScene, viewpoint: Viewpoint): void {
    const { ground } = this.level;
    const { materials } = this;
    for (const block of this.level.blocksNear(viewpoint.centre)) {
      if (!isInTheWay(block, viewpoint)) shapes.addPart(block, materials.block, new Pose());
    }
    if (ground) this.addGround(shapes, ground, viewpoint.centre);
    const about = (point: Vector3) => new Matrix4().makeTranslation(point);
    // The sky travels with the camera, so only turning smears it.
    const [now, before] = [about(viewpoint.camera.position), about(viewpoint.previous.position)];
    shapes.add(this.dome, ground ? materials.sky : materials.stars, now, before);
  }

  private addGround(shapes: ShapeScene, ground: Ground, near: Vector3): void {
    const step = ground.heights.length > 0 ? ground.cell / 4 : 100;
    const snapped = (metres: number) => Math.round(metres / (8 * step)) * 8 * step;
    const centre = new Vector3(snapped(near.x), snapped(near.y), 0);
    if (!this.sheet?.centre.equals(centre)) {
      this.sheet?.geometry.dispose();
      this.sheet = { geometry: groundSheet(this.level, centre, step), centre };
    }
    this.materials.uniforms.gridOrigin.value.set(centre.x % patternSize, centre.y % patternSize);
    shapes.add(this.sheet.geometry, this.materials.ground, new Matrix4().makeTranslation(centre));
  }
}
