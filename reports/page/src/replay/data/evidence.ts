// What the truth has to show for a round's cause: the line that cover blocked, or who had already died.
import type { Vector3 } from "three";
import { finalHeading } from "./flights";
import type { Obstacle } from "./level";
import type { Round } from "./payload";
import { pointOf } from "./pose";
import { type Recording, firstStrike } from "./recording";

/** As `fairshot::cover_line_m`. */
const coverLineM = 50;

export interface BlockedLine {
  from: Vector3;
  /** The point that was struck, on the victim's true pose. */
  to: Vector3;
  /** The one nearest the victim. Absent if the game's scenery leaves it out. */
  obstacle?: Obstacle;
}

export interface Casualty {
  id: number;
  role: "Target" | "Shooter";
  /** As "dead on the server since tick 412, 83 ms earlier". */
  text: string;
}

export interface Evidence {
  cover?: BlockedLine;
  casualty?: Casualty;
}

function blockedLine({ truth, level }: Recording, round: Round): BlockedLine | undefined {
  const strike = [round.seen, round.registered].find((one) => one?.covered);
  const flight = round.serverFlight ?? round.flight;
  const victim = strike && truth?.body(strike.target.id, strike.time);
  if (!victim || !flight) return undefined;
  const [muzzle, impact] = [pointOf(flight.origin), pointOf(strike.point)];
  const from =
    muzzle.distanceTo(impact) <= coverLineM ? muzzle : impact.addScaledVector(finalHeading(flight), -coverLineM);
  const to = victim.kind.samePoint(strike, victim.now);
  return { from, to, obstacle: level.obstacleBetween(to, from) };
}

function casualty(recording: Recording, round: Round): Casualty | undefined {
  const { time, target } = firstStrike(round);
  const [id, role] =
    round.cause === "shooter_dead" ? [round.shooter, "Shooter" as const] : [target.id, "Target" as const];
  const isAboutDeath = round.cause.endsWith("_dead");
  const ending = isAboutDeath ? recording.truth?.ending(id, time, recording.ticksIn(1)) : undefined;
  if (!ending) return undefined;
  const { how, tick } = ending;
  const earlierMs = (1000 * (time - (tick ?? 0))) / recording.header.tickHz;
  const since =
    tick === undefined
      ? "before this replay begins"
      : `tick ${tick}, ${earlierMs > 0 ? `${earlierMs.toFixed(0)} ms before the hit` : "the tick of the hit"}`;
  return { id, role, text: `${how === "moved" ? "elsewhere" : how} on the server since ${since}` };
}

export function evidenceFor(recording: Recording, round: Round): Evidence {
  return { cover: blockedLine(recording, round), casualty: casualty(recording, round) };
}
