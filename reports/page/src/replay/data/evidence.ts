// What the truth has to show for a round's cause: the line that cover blocked, who had already died, or what
// the victim was shown.
import type { Vector3 } from "three";
import { finalHeading } from "./flights";
import type { Obstacle } from "../../render/level";
import type { Round } from "./payload";
import { pointOf } from "../../render/pose";
import { type Recording, firstStrike } from "./recording";
import { theTruth } from "./tracks";
import { samePoint } from "./strikes";

/** As `fairshot::cover_line_m`. */
const coverLineM = 50;

export interface BlockedLine {
  from: Vector3;
  /** The point that was struck, on the victim's true pose. */
  to: Vector3;
  /** The one nearest the victim. Absent if the game's scenery leaves it out. */
  obstacle?: Obstacle;
}

export interface Evidence {
  cover?: BlockedLine;
  /** The victim's client, where the question is how its screen showed the shooter. */
  witness?: number;
  /** A sentence for the top of the picture. */
  caption?: string;
}

function blockedLine({ truth, level }: Recording, round: Round): BlockedLine | undefined {
  const strike = [round.seen, round.registered].find((one) => one?.covered);
  const flight = round.serverFlight ?? round.flight;
  const victim = strike && truth?.body(strike.target.id, strike.time);
  if (!victim || !flight) return undefined;
  const [muzzle, impact] = [pointOf(strike.from.length > 0 ? strike.from : flight.origin), pointOf(strike.point)];
  const from =
    muzzle.distanceTo(impact) <= coverLineM ? muzzle : impact.addScaledVector(finalHeading(flight), -coverLineM);
  const to = samePoint(victim.kind, strike, victim.now);
  return { from, to, obstacle: level.obstacleBetween(to, from) };
}

/** As "Target dead on the server since tick 412, 83 ms before the hit". */
function deathNotice(recording: Recording, round: Round): string | undefined {
  if (!round.cause.endsWith("_dead") && !round.overkill) return undefined;
  const { time, target } = firstStrike(round);
  const [id, role] = round.cause === "shooter_dead" ? [round.shooter, "Shooter"] : [target.id, "Target"];
  const ending = recording.truth?.ending(id, time, recording.ticksIn(1));
  if (!ending) return undefined;
  const { how, tick } = ending;
  const earlierMs = (1000 * (time - (tick ?? 0))) / recording.header.tickHz;
  const since =
    tick === undefined
      ? "before this replay begins"
      : `tick ${tick}, ${earlierMs > 0 ? `${earlierMs.toFixed(0)} ms before the hit` : "the tick of the hit"}`;
  return `${role} ${how === "moved" ? "elsewhere" : how} on the server since ${since}`;
}

export function evidenceFor(recording: Recording, round: Round): Evidence {
  const victim = firstStrike(round).target.owner;
  if (["unseen_shooter", "late_round"].includes(round.cause) && victim !== theTruth && recording.views.has(victim)) {
    return {
      witness: victim,
      caption: `Compare where the victim, client ${victim}, drew the shooter with where it truly was`,
    };
  }
  return { cover: blockedLine(recording, round), caption: deathNotice(recording, round) };
}
