import { Vector3 } from "three";
import { type EntityType, Shape } from "./header";
import { Pose, pointOf } from "./pose";

/** A hit shape, in its entity's frame. */
export interface Part {
  shape: Shape;
  pose: Pose;
  size: Vector3;
  enabled: boolean;
}

export function partOf(shape: Shape, placing: ArrayLike<number>): Part {
  return { shape, pose: Pose.of(placing), size: pointOf(placing, 7), enabled: (placing[10] ?? 1) > 0.5 };
}

/** Every shape is a box, grown by a radius. */
export function coreOf({ shape, size }: Part): { half: Vector3; radius: number } {
  if (shape === Shape.box) return { half: size, radius: 0 };
  if (shape === Shape.sphere) return { half: new Vector3(), radius: size.x };
  return { half: new Vector3(size.x, 0, 0), radius: size.y };
}

/** Whether `point`, in the entity's frame, is inside the part or within `margin` of it. */
export function encloses(part: Part, point: Vector3, margin = 0): boolean {
  const { half, radius } = coreOf(part);
  const local = part.pose.inverse().toWorld(point);
  return local.distanceTo(local.clone().clamp(half.clone().negate(), half)) <= radius + margin;
}

/** An entity type, ready to draw. */
export class Kind {
  readonly rest: Part[];
  readonly radius: number;
  /** Of its parts, which for a soldier is not where its position is. */
  readonly middle = new Vector3();

  constructor(readonly type: EntityType) {
    this.rest = type.hull.map((part) => partOf(part.shape, part.placing));
    if (this.rest.length === 0) this.rest.push(partOf(Shape.sphere, [0, 0, 0, 0, 0, 0, 1, type.markerRadius || 0.5]));
    for (const part of this.rest) this.middle.addScaledVector(part.pose.position, 1 / this.rest.length);
    this.radius = this.rest.reduce((most, part) => {
      const { half, radius } = coreOf(part);
      return Math.max(most, part.pose.position.distanceTo(this.middle) + half.length() + radius);
    }, 0.1);
  }

  /** It fills its radius, and its shape does not tell which way it faces. */
  get isBall(): boolean {
    return this.rest.length === 1 && this.rest[0]?.shape === Shape.sphere;
  }
}
