import { Vector3 } from "three";
import { type EntityType, Shape, type Strike } from "./payload";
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

  /** The hull as it was posed when it was struck. */
  struck({ target: { moved } }: Strike): Part[] {
    const parts = [...this.rest];
    for (let at = 0; at < moved.length; at += 12) {
      const place = moved[at] ?? 0;
      const rest = this.rest[place];
      if (rest) parts[place] = partOf(rest.shape, moved.slice(at + 1, at + 12));
    }
    return parts;
  }

  /** The point that was struck, on the same part of a hull that may have crouched or turned its turret since. */
  samePoint(strike: Strike, { pose, parts }: { pose: Pose; parts: Part[] }): Vector3 {
    const frameOf = (hull: Part[]) => hull[strike.part]?.pose ?? new Pose();
    const inPart =
      strike.pointInPart.length > 0
        ? pointOf(strike.pointInPart)
        : frameOf(this.struck(strike)).inverse().toWorld(pointOnTarget(strike));
    return pose.carry(frameOf(parts)).toWorld(inPart);
  }
}

/** Where a round struck, in its target's frame. It holds only for the hull as it was posed then. */
export function pointOnTarget(strike: Strike): Vector3 {
  return Pose.of(strike.target.pose).inverse().toWorld(pointOf(strike.point));
}
