// Everything that is where it is at the player's time: what the scene, the camera and the marks are drawn from.
import type { Kind, Part } from "../render/hull";
import type { Strike } from "./data/payload";
import { Pose } from "../render/pose";
import { firstStrike } from "./data/recording";
import { partsAsStruck } from "./data/strikes";
import { type Body, theTruth } from "./data/tracks";
import type { Player } from "./player";

/** How long the judged pose shows before and after its hit, and a path or a marker after. */
export const hitShownS = 0.5;

/** A hull as a round met it, carried on to this instant. */
export interface StruckHull {
  strike: Strike;
  kind: Kind;
  pose: Pose;
  parts: Part[];
}

export class Instant {
  readonly drawn: Map<number, Body>;
  readonly truth: Map<number, Body>;
  readonly frameTicks: number;
  /** The entity of the client whose eyes these are. */
  readonly own?: Body;
  /** Of the chosen round, near its impact. */
  readonly seen?: StruckHull;
  readonly judged?: StruckHull;
  /** Whichever of those two has a path through its armour to show. */
  readonly pierced?: StruckHull;

  constructor(private readonly player: Player) {
    const { recording, time, round, eyes } = player;
    const view = recording.views.get(eyes);
    this.truth = recording.truth?.at(time) ?? new Map();
    this.drawn = eyes === theTruth ? this.truth : (view?.at(time) ?? new Map());
    this.frameTicks = view?.frameTicks(time) ?? 1;
    const isOwn = (body: Body) =>
      eyes !== theTruth ? body.owner === eyes : round ? body.id === round.shooter : body.owner >= 0;
    this.own = [...this.drawn.values()].find(isOwn) ?? [...this.truth.values()].find(isOwn);
    if (!round) return;

    this.seen = this.carried(round.seen, round.client);
    this.judged = this.carried(round.registered, theTruth);
    const struck = this.judged ?? this.seen;
    if (player.shows.path && struck?.strike.path && time >= firstStrike(round).time) this.pierced = struck;
    if (round.seen?.time === time && eyes === round.client) this.showAsStruck();
  }

  /** It keeps its offset from the same entity in `client`'s view, which would otherwise leave it behind in a tick. */
  private carried(strike: Strike | undefined, client: number): StruckHull | undefined {
    const { recording, time } = this.player;
    const kind = strike && recording.kinds[strike.target.type];
    if (!strike || !kind || Math.abs(time - strike.time) > recording.ticksIn(hitShownS)) return undefined;
    const [then, now] = [strike.time, time].map((at) => recording.views.get(client)?.body(strike.target.id, at));
    const pose = Pose.of(strike.target.pose);
    const follows = then && now && recording.views.get(client)?.isUnbroken(strike.target.id, strike.time, time);
    return {
      strike,
      kind,
      pose: follows ? pose.shifted(then.now.pose, now.now.pose) : pose,
      parts: partsAsStruck(kind, strike),
    };
  }

  /** An impact falls between two frames. The scorer's pose for it is exact, where a blend of them is only near. */
  private showAsStruck(): void {
    if (!this.seen) return;
    const { strike, kind, pose, parts } = this.seen;
    const { id } = strike.target;
    const body = this.drawn.get(id);
    const now = { pose, parts, eye: body?.now.eye ?? new Pose() };
    const before = body ? { ...now, pose: pose.shifted(body.now.pose, body.before.pose) } : now;
    this.drawn.set(id, {
      owner: this.truth.get(id)?.owner ?? -1,
      alive: true,
      aims: false,
      ...body,
      id,
      kind,
      now,
      before,
    });
  }
}
