// The sky, the ground and the walls.
import {
  Box3,
  BoxGeometry,
  type BufferGeometry,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  Matrix4,
  PlaneGeometry,
  Ray,
  SphereGeometry,
  Vector3,
} from "three";
import type { Viewpoint } from "../cameras";
import { type Part, partOf } from "../data/hull";
import { type Ground, type Header, Shape } from "../data/payload";
import { Pose } from "../data/pose";
import { palette } from "../palette";
import type { Materials } from "./materials";
import type { ShapeScene } from "./shapes";

const horizon = 60_000;
/** The ground's pattern repeats after this many metres. */
const patternSize = 10_000;

function heightAt({ cell, columns, heights }: Ground, x: number, y: number): number {
  if (heights.length === 0) return 0;
  const [column, row] = [Math.floor(x / cell), Math.floor(y / cell)];
  const wrapped = MathUtils.euclideanModulo;
  const corner = (east: number, north: number) =>
    heights[wrapped(row + north, heights.length / columns) * columns + wrapped(column + east, columns)] ?? 0;
  const along = (north: number) => MathUtils.lerp(corner(0, north), corner(1, north), x / cell - column);
  return MathUtils.lerp(along(0), along(1), y / cell - row);
}

/** The edges of the field that the game is played in. */
export function fieldOutline(halfSize: number[]): LineSegments {
  const [x = 0, y = 0, z = 0] = halfSize;
  const edges = new EdgesGeometry(z > 0 ? new BoxGeometry(2 * x, 2 * y, 2 * z) : new PlaneGeometry(2 * x, 2 * y));
  // Clear of the ground, which it would flicker against.
  return new LineSegments(edges.translate(0, 0, x / 500), new LineBasicMaterial({ color: palette.block }));
}

/** A sheet about `centre`: even steps near it, then ever longer ones to the horizon. */
function groundSheet(ground: Ground, centre: Vector3, step: number): BufferGeometry {
  const [even, growing] = ground.heights.length > 0 ? [40, 20] : [4, 8];
  const growth = Math.max(horizon / (even * step), 1) ** (1 / growing);
  const spread = (line: number) =>
    Math.abs(line) <= even ? line * step : Math.sign(line) * even * step * growth ** (Math.abs(line) - even);
  const lines = 2 * (even + growing);
  const sheet = new PlaneGeometry(lines, lines, lines, lines);
  const points = sheet.getAttribute("position");
  for (let i = 0; i < points.count; i++) {
    const [x, y] = [spread(points.getX(i)), spread(points.getY(i))];
    points.setXYZ(i, x, y, heightAt(ground, centre.x + x, centre.y + y));
  }
  sheet.computeVertexNormals();
  return sheet;
}

/** Of a camera that stands off from what it looks at. */
function isInTheWay(block: Part, { camera, centre, inside }: Viewpoint): boolean {
  if (inside) return false;
  const toBlock = block.pose.inverse();
  const [from, to] = [toBlock.toWorld(centre), toBlock.toWorld(camera.position)];
  const box = new Box3(block.size.clone().negate(), block.size);
  const met = new Ray(from, to.clone().sub(from).normalize()).intersectBox(box, new Vector3());
  return met !== null && met.distanceTo(from) < to.distanceTo(from);
}

export class Scenery {
  private readonly dome = new SphereGeometry(1.5 * horizon, 24, 12);
  private readonly blocks: Part[];
  private sheet?: { geometry: BufferGeometry; centre: Vector3 };

  constructor(
    private readonly header: Header,
    private readonly materials: Materials,
  ) {
    this.blocks = header.blocks.map(({ pose, halfSize }) => partOf(Shape.box, [...pose, ...halfSize]));
  }

  /** Those that `add` leaves out. */
  addGhosts(shapes: ShapeScene, viewpoint: Viewpoint): void {
    for (const block of this.blocks) {
      if (isInTheWay(block, viewpoint)) shapes.addPart(block, this.materials.innard, new Pose());
    }
  }

  add(shapes: ShapeScene, viewpoint: Viewpoint): void {
    const { ground } = this.header;
    const { materials } = this;
    for (const block of this.blocks) {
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
      this.sheet = { geometry: groundSheet(ground, centre, step), centre };
    }
    this.materials.uniforms.gridOrigin.value.set(centre.x % patternSize, centre.y % patternSize);
    shapes.add(this.sheet.geometry, this.materials.ground, new Matrix4().makeTranslation(centre));
  }
}
