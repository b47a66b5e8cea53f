import type { Vector3 } from "three";
import type { Flight } from "./payload";
import { pointOf } from "../../render/pose";

const knotNumbers = 7;

/** Equal to `flight.time` for a round that strikes at once. */
export function endOf(flight: Flight): number {
  return flight.time + (flight.knots.at(-knotNumbers) ?? 0);
}

/** A unit vector. A round that strikes at once has no velocity, and goes straight from knot to knot. */
export function finalHeading(flight: Flight): Vector3 {
  const { knots } = flight;
  const last = knots.length - knotNumbers;
  if (endOf(flight) !== flight.time) return pointOf(knots, last + 4).normalize();
  const lastLeg = pointOf(knots, last + 1).sub(pointOf(knots, last - knotNumbers + 1));
  return lastLeg.normalize();
}

function positionAt(flight: Flight, time: number, tickHz: number): Vector3 {
  const { knots } = flight;
  const since = time - flight.time;
  let at = 0;
  while (at + 2 * knotNumbers < knots.length && (knots[at + knotNumbers] ?? 0) < since) at += knotNumbers;
  const next = at + knotNumbers;
  const span = (knots[next] ?? 0) - (knots[at] ?? 0);
  const u = span > 0 ? (since - (knots[at] ?? 0)) / span : 1;
  const toEnd = u * u * (3 - 2 * u);
  return pointOf(flight.origin)
    .addScaledVector(pointOf(knots, at + 1), 1 - toEnd)
    .addScaledVector(pointOf(knots, next + 1), toEnd)
    .addScaledVector(pointOf(knots, at + 4), (u * (1 - u) ** 2 * span) / tickHz)
    .addScaledVector(pointOf(knots, next + 4), (u * u * (u - 1) * span) / tickHz);
}

/** Points along the part of a flight that lies between two times, oldest first. None if there is no such part. */
export function stretchOf(flight: Flight, from: number, to: number, tickHz: number, pieces = 1): Vector3[] {
  const end = endOf(flight);
  if (to < flight.time - 1e-3 || from > end) return [];
  if (end === flight.time) {
    const origin = pointOf(flight.origin);
    return Array.from({ length: flight.knots.length / knotNumbers }, (_, i) =>
      pointOf(flight.knots, i * knotNumbers + 1).add(origin),
    );
  }
  const [first, last] = [Math.max(from, flight.time), Math.min(to, end)];
  return Array.from({ length: pieces + 1 }, (_, i) =>
    positionAt(flight, first + ((last - first) * i) / pieces, tickHz),
  );
}
