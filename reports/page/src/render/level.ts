// The ground and the walls, and where they stand in a line's way.
import { Box3, MathUtils, Quaternion, Ray, Vector3 } from "three";
import { type Part, partOf } from "./hull";
import { type Ground, type Header, Shape } from "./header";

const [toBlock, box, ray, end, met] = [new Quaternion(), new Box3(), new Ray(), new Vector3(), new Vector3()];

/** How far from `from` a line to `to` first meets a block. It is infinite if the line misses. */
export function distanceToBlock({ pose, size }: Part, from: Vector3, to: Vector3): number {
  toBlock.copy(pose.turn).invert();
  const start = ray.origin.subVectors(from, pose.position).applyQuaternion(toBlock);
  end.subVectors(to, pose.position).applyQuaternion(toBlock);
  box.min.copy(size).negate();
  box.max.copy(size);
  if (box.containsPoint(start)) return 0;
  ray.direction.subVectors(end, start).normalize();
  const distance = ray.intersectBox(box, met)?.distanceTo(start) ?? Infinity;
  return distance < end.distanceTo(start) ? distance : Infinity;
}

/** Where a line from `from` to `to` first meets a block, if it does. */
export function meeting(block: Part, from: Vector3, to: Vector3): Vector3 | undefined {
  const distance = distanceToBlock(block, from, to);
  return distance < Infinity ? to.clone().sub(from).setLength(distance).add(from) : undefined;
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
  private nearest?: { point: Vector3; widest: number; blocks: Part[] };
  readonly ground?: Ground;

  constructor({ blocks, ground }: Pick<Header, "blocks" | "ground">) {
    this.blocks = blocks.map(({ pose, halfSize }) => partOf(Shape.box, [...pose, ...halfSize]));
    this.ground = ground;
  }

  blocksNear(point: Vector3): Part[] {
    if (this.blocks.length <= mostBlocksDrawn) return this.blocks;
    if (this.nearest && this.nearest.point.distanceTo(point) < rechooseAfter) return this.nearest.blocks;
    // No gap changes by more than the move, so only the blocks within this one need sorting.
    const bound = this.nearest ? this.nearest.widest + this.nearest.point.distanceTo(point) + 1 : Infinity;
    const gapOf = ({ pose, size }: Part) => pose.position.distanceTo(point) - size.length();
    const candidates = this.blocks.filter((block) => gapOf(block) <= bound);
    const widest = Float64Array.from(candidates, gapOf).sort()[mostBlocksDrawn - 1] ?? 0;
    this.nearest = { point: point.clone(), widest, blocks: candidates.filter((block) => gapOf(block) <= widest) };
    return this.nearest.blocks;
  }

  /** Where there is no ground, it is infinitely far down. */
  heightAt(x: number, y: number): number {
    if (!this.ground) return -Infinity;
    const { cell, columns, heights } = this.ground;
    if (heights.length === 0) return 0;
    const column = Math.floor(x / cell);
    const row = Math.floor(y / cell);
    const wrapped = MathUtils.euclideanModulo;
    const rows = heights.length / columns;
    const west = wrapped(column, columns);
    const east = wrapped(column + 1, columns);
    const south = wrapped(row, rows) * columns;
    const north = wrapped(row + 1, rows) * columns;
    return MathUtils.lerp(
      MathUtils.lerp(heights[south + west] ?? 0, heights[south + east] ?? 0, x / cell - column),
      MathUtils.lerp(heights[north + west] ?? 0, heights[north + east] ?? 0, x / cell - column),
      y / cell - row,
    );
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
