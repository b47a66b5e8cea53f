// What is drawn flat over the scene: the chosen round, its way through the armour, hit markers and names.
import { MathUtils, Vector3 } from "three";
import type { Viewpoint } from "../cameras";
import { outlineOf } from "../data/areas";
import type { BlockedLine } from "../data/evidence";
import { stretchOf } from "../data/flights";
import type { Kind } from "../../render/hull";
import { pointOnTarget, samePoint } from "../data/strikes";
import type { Round, Strike } from "../data/payload";
import { type Pose, pointOf } from "../../render/pose";
import { firstStrike } from "../data/recording";
import type { Body } from "../data/tracks";
import { type Instant, type StruckHull, hitShownS } from "../instant";
import { palette } from "../palette";
import type { Player } from "../player";
import type { Pen, Stroke } from "./pen";

export const strokes = {
  round: { colour: palette.round, width: 2 },
  serverRound: { colour: palette.judged, width: 2, dash: [8, 5] },
  gap: { colour: palette.truth, width: 2 },
  seen: { colour: palette.round, width: 2 },
  registered: { colour: palette.judged, width: 2.5 },
  unfair: { colour: palette.fragment, width: 2 },
  spall: { colour: palette.spall, width: 1 },
  fragment: { colour: palette.fragment, width: 1.6, dash: [5, 2] },
  blast: { colour: palette.fragment, width: 1, dash: [2, 3] },
  area: { colour: palette.area, width: 1.4 },
  callout: { colour: palette.harmedName, width: 0.8 },
  blocked: { colour: palette.cover, width: 2, dash: [2, 4] },
  cover: { colour: palette.cover, width: 2.5 },
  heading: { colour: "#aab4c2", width: 2.5 },
} satisfies Record<string, Stroke>;

function pointsOn(pose: Pose, numbers: number[]): Vector3[] {
  return Array.from({ length: numbers.length / 3 }, (_, i) => pose.toWorld(pointOf(numbers, 3 * i)));
}

/** Marks on a far target shrink, so as not to hide it. */
function markScale(pen: Pen, pose: Pose, kind: Kind): number {
  return MathUtils.clamp(pen.pixels(pose.position, kind.radius) / 60, 0.45, 1);
}

function markPath(pen: Pen, { strike: { path }, pose, kind }: StruckHull): void {
  if (!path) return;
  pen.lines(pointsOn(pose, path.spall), strokes.spall);
  pen.lines(pointsOn(pose, path.fragments), strokes.fragment);
  pen.lines(pointsOn(pose, path.round), { ...strokes.round, width: 3 });
  for (const plate of pointsOn(pose, path.plates))
    pen.glyph(plate, "dot", 8 * markScale(pen, pose, kind), strokes.round);
  if (path.burst.length > 0) {
    const at = pose.toWorld(pointOf(path.burst));
    pen.glyph(at, "ring", pen.pixels(at, path.burst[3] ?? 0), strokes.blast);
    pen.glyph(at, "star", 11 * markScale(pen, pose, kind), strokes.unfair);
  }
}

function nameHarmed(pen: Pen, { strike: { path }, pose, kind, parts }: StruckHull): void {
  const places = new Map<string, Vector3>();
  for (const place of path?.harmedParts ?? []) {
    const [part, stored] = [parts[place], kind.type.hull[place]];
    if (part && stored) places.set(stored.name, pose.toWorld(part.pose.position));
  }
  for (const place of path?.harmed ?? []) {
    const innard = kind.type.innards[place];
    const carrier = innard && parts[innard.carrier];
    if (carrier) places.set(innard.name, pose.carry(carrier.pose).toWorld(pointOf(innard.placing)));
  }
  const middle = pose.toWorld(kind.middle);
  pen.callouts(places, middle, pen.pixels(middle, 0.8 * kind.radius), strokes.callout);
}

function markCover(pen: Pen, { from, to, obstacle }: BlockedLine): void {
  pen.lines([from, to], strokes.blocked);
  if (obstacle) pen.glyph(obstacle.point, "square", 5, strokes.cover);
}

/** From the point that was struck to the same point of the truth, which is the panel's distance. */
function markGap(pen: Pen, { strike, kind, pose }: StruckHull, truly: Body, scale: number): void {
  const there = samePoint(kind, strike, truly.now);
  pen.lines([pose.toWorld(pointOnTarget(strike)), there], strokes.gap);
  pen.glyph(there, "dot", 10 * scale, strokes.gap);
}

function markChosenRound(pen: Pen, { recording, time, shows, evidence }: Player, round: Round, instant: Instant): void {
  const { seen, judged, pierced } = instant;
  if (time <= firstStrike(round).time + recording.ticksIn(hitShownS)) {
    for (const [flight, stroke] of [
      [round.flight, strokes.round],
      [round.serverFlight, strokes.serverRound],
    ] as const) {
      if (flight) pen.curve(stretchOf(flight, -Infinity, time, recording.header.tickHz, 24), stroke);
    }
  }
  if (time < firstStrike(round).time) return;
  if (pierced) markPath(pen, pierced);
  const struck = seen ?? judged;
  const scale = struck ? markScale(pen, struck.pose, struck.kind) : 1;
  const truly = struck && instant.truth.get(struck.strike.target.id);
  if (struck && truly && shows.truth) markGap(pen, struck, truly, scale);
  if (struck && evidence.cover) markCover(pen, evidence.cover);
  if (seen) pen.glyph(seen.pose.toWorld(pointOnTarget(seen.strike)), "ring", 8 * scale, strokes.seen);
  if (judged) pen.glyph(judged.pose.toWorld(pointOnTarget(judged.strike)), "cross", 12 * scale, strokes.registered);
  if (pierced && shows.names) nameHarmed(pen, pierced);
}

/** A marker rides on the hull that was struck. */
function markOtherHits(pen: Pen, { recording, time, round: chosen }: Player, instant: Instant): void {
  const placeOf = (strike: Strike) => {
    const body = instant.drawn.get(strike.target.id);
    return body ? samePoint(body.kind, strike, body.now) : pointOf(strike.point);
  };
  for (const round of recording.hitsBetween(time - recording.ticksIn(hitShownS / 2), time)) {
    if (round === chosen) continue;
    const at = placeOf(firstStrike(round));
    if (round.cause) pen.glyph(at, "diamond", 4, { ...strokes.unfair, width: 1.2 });
    else if (round.registered) pen.glyph(at, "cross", 4, { ...strokes.registered, width: 1.2 });
    else pen.glyph(at, "ring", 3, { ...strokes.seen, width: 1 });
  }
}

function markAreas(pen: Pen, { recording, time }: Player): void {
  // An area and its hits have the same time, but for rounding.
  for (const area of recording.areasBetween(time - recording.ticksIn(hitShownS), time + 0.01)) {
    for (const curve of outlineOf(area)) pen.curve(curve, strokes.area);
  }
}

function markPlayers(pen: Pen, { recording, round }: Player, instant: Instant, { carrier }: Viewpoint): void {
  const roleOf = (id: number) =>
    id === round?.shooter ? "shooter" : round && id === firstStrike(round).target.id ? "target" : "";
  // Of names that would overlap, the first is written.
  const bodies = [...instant.drawn.values()].sort((a, b) => Number(!roleOf(a.id)) - Number(!roleOf(b.id)));
  for (const { id, owner, kind, now, aims, alive } of bodies) {
    if (id === carrier?.id) continue;
    const eye = now.pose.carry(now.eye);
    const ahead = [0.8, 1.4].map((radii) => eye.toWorld(new Vector3(radii * kind.radius, 0, 0)));
    if (alive && kind.isBall && (aims || owner >= 0)) pen.lines(ahead, strokes.heading);
    const name = [owner >= 0 && recording.clientName(owner), roleOf(id)].filter(Boolean).join(" · ");
    if (!name) continue;
    const middle = now.pose.toWorld(kind.middle);
    const rise = 12 + pen.pixels(middle, (kind.isBall ? 1 : 0.7) * kind.radius);
    pen.words(middle, name, palette.drawn, rise);
  }
}

export function drawMarks(pen: Pen, player: Player, instant: Instant, viewpoint: Viewpoint): void {
  const { caption } = player.evidence;
  if (caption && (instant.seen ?? instant.judged)) pen.caption(caption, palette.truth);
  if (player.shows.names) markPlayers(pen, player, instant, viewpoint);
  markAreas(pen, player);
  markOtherHits(pen, player, instant);
  if (player.round) markChosenRound(pen, player, player.round, instant);
}
