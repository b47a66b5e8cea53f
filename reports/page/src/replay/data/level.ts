// The ground and the walls, and where they stand in a line's way.
import { Box3, MathUtils, Ray, Vector3 } from "three";
import { type Part, partOf } from "./hull";
import { type Ground, type Header, Shape } from "./payload";

/** Where a line from `from` to `to` first meets a block, if it does. */
export function meeting(block: Part, from: Vector3, to: Vector3): Vector3 | undefined {
  const toBlock = block.pose.inverse();
  const [start, end] = [toBlock.toWorld(from), toBlock.toWorld(to)];
  const box = new Box3(block.size.clone().negate(), block.size);
  if (box.containsPoint(start)) return from;
  const met = new Ray(start, end.clone().sub(start).normalize()).intersectBox(box, new Vector3());
  return met && met.distanceTo(start) < end.distanceTo(start) ? block.pose.toWorld(met) : undefined;
}

export interface Obstacle {
  point: Vector3;
  /** Absent for the ground. */
  block?: Part;
}

/** A large map has far more blocks than can be drawn, so only the nearest are. They are chosen again after a move. */
const [mostBlocksDrawn, rechooseAfter] = [1000, 20];

export class Level {
  private readonly blocks: Part[];
  private nearest?: { point: Vector3; blocks: Part[] };
  readonly ground?: Ground;

  constructor({ blocks, ground }: Header) {
    this.blocks = blocks.map(({ pose, halfSize }) => partOf(Shape.box, [...pose, ...halfSize]));
    this.ground = ground;
  }

  blocksNear(point: Vector3): Part[] {
    if (this.blocks.length <= mostBlocksDrawn) return this.blocks;
    if (this.nearest && this.nearest.point.distanceTo(point) < rechooseAfter) return this.nearest.blocks;
    const gaps = Float64Array.from(this.blocks, ({ pose, size }) => pose.position.distanceTo(point) - size.length());
    const widest = gaps.slice().sort()[mostBlocksDrawn - 1] ?? 0;
    this.nearest = { point: point.clone(), blocks: this.blocks.filter((_, place) => (gaps[place] ?? 0) <= widest) };
    return this.nearest.blocks;
  }

  /** Where there is no ground, it is infinitely far down. */
  heightAt(x: number, y: number): number {
    if (!this.ground) return -Infinity;
    const { cell, columns, heights } = this.ground;
    if (heights.length === 0) return 0;
    const [column, row] = [Math.floor(x / cell), Math.floor(y / cell)];
    const wrapped = MathUtils.euclideanModulo;
    const corner = (east: number, north: number) =>
      heights[wrapped(row + north, heights.length / columns) * columns + wrapped(column + east, columns)] ?? 0;
    const along = (north: number) => MathUtils.lerp(corner(0, north), corner(1, north), x / cell - column);
    return MathUtils.lerp(along(0), along(1), y / cell - row);
  }

  /** The first of `steps` points from `from` to `to` that is under the ground. */
  groundBetween(from: Vector3, to: Vector3, steps: number): Vector3 | undefined {
    const points = Array.from({ length: steps }, (_, step) => from.clone().lerp(to, (step + 1) / steps));
    return points.find(({ x, y, z }) => z < this.heightAt(x, y));
  }

  /** The one nearest to `from`. */
  obstacleBetween(from: Vector3, to: Vector3): Obstacle | undefined {
    const reach = from.distanceTo(to);
    const near = this.blocks.filter(({ pose, size }) => pose.position.distanceTo(from) <= reach + size.length());
    const met = [
      ...near.map((block) => ({ block, point: meeting(block, from, to) })),
      { point: this.groundBetween(from, to, 200) },
    ].filter((one): one is Obstacle => one.point !== undefined);
    return met.sort((a, b) => a.point.distanceTo(from) - b.point.distanceTo(from))[0];
  }
}
