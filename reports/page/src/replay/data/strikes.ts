// A hull as a round met it.
import type { Vector3 } from "three";
import { type Kind, type Part, partOf } from "../../render/hull";
import { Pose, pointOf } from "../../render/pose";
import type { Strike } from "./payload";

export function partsAsStruck({ rest }: Kind, { target: { moved } }: Strike): Part[] {
  const parts = [...rest];
  for (let at = 0; at < moved.length; at += 12) {
    const place = moved[at] ?? 0;
    const atRest = rest[place];
    if (atRest) parts[place] = partOf(atRest.shape, moved.slice(at + 1, at + 12));
  }
  return parts;
}

/** The point that was struck, on the same part of a hull that may have crouched or turned its turret since. */
export function samePoint(kind: Kind, strike: Strike, { pose, parts }: { pose: Pose; parts: Part[] }): Vector3 {
  const frameOf = (hull: Part[]) => hull[strike.part]?.pose ?? new Pose();
  const inPart =
    strike.pointInPart.length > 0
      ? pointOf(strike.pointInPart)
      : frameOf(partsAsStruck(kind, strike)).inverse().toWorld(pointOnTarget(strike));
  return pose.carry(frameOf(parts)).toWorld(inPart);
}

/** Where a round struck, in its target's frame. It holds only for the hull as it was posed then. */
export function pointOnTarget(strike: Strike): Vector3 {
  return Pose.of(strike.target.pose).inverse().toWorld(pointOf(strike.point));
}
