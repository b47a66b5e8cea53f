// All that the user has chosen, and how time passes. It draws nothing.
import { Vector3 } from "three";
import { type Evidence, evidenceFor } from "./data/evidence";
import type { Round } from "./data/payload";
import { type Recording, firstStrike } from "./data/recording";
import { theTruth } from "./data/tracks";

export const cameraNames = ["free", "top", "chase", "cockpit"] as const;
export type CameraName = (typeof cameraNames)[number];
export const followNames = ["target", "player", "nothing"] as const;
export const speeds = [0.02, 0.1, 0.25, 0.5, 1, 2];

/** How the user has turned, zoomed and moved the camera from where it would stand. A new one aims the camera anew. */
export class Framing {
  yaw = 0;
  pitch = 0;
  zoom = 1;
  readonly pan = new Vector3();
}

export class Player {
  time: number;
  playing = false;
  speed = 1;
  /** Whose view is drawn solid. */
  eyes: number;
  round?: Round;
  evidence: Evidence = {};
  camera: CameraName = "free";
  follow: (typeof followNames)[number] = "target";
  framing = new Framing();
  readonly shows = { truth: true, judged: true, path: true, names: true };
  readonly blur = { strength: 0.5, camera: true };
  private stopAt: number;

  constructor(readonly recording: Recording) {
    this.time = recording.payload.from;
    this.stopAt = recording.payload.to;
    this.eyes = [...recording.views.keys()].find((client) => client !== theTruth) ?? theTruth;
    const first = nearest(recording.unfair, recording.payload.openAt ?? 0, Infinity) ?? recording.scored[0];
    if (first) this.select(first);
  }

  seek(time: number): void {
    this.playing = false;
    this.time = Math.min(Math.max(time, this.recording.payload.from), this.recording.payload.to);
  }

  /** To a whole tick. */
  step(ticks: number): void {
    this.seek((ticks > 0 ? Math.floor(this.time) : Math.ceil(this.time)) + ticks);
  }

  togglePlay(): void {
    const { from, to } = this.recording.payload;
    if (!this.playing && this.time >= to) this.time = from;
    this.playing = !this.playing;
    this.stopAt = to;
  }

  advance(seconds: number): void {
    this.time = Math.min(this.time + this.recording.ticksIn(seconds * this.speed), this.stopAt);
    this.playing = this.time < this.stopAt;
  }

  /** Plays the chosen round's approach, and stops at its impact. */
  replayRound(): void {
    if (!this.round) return;
    this.stopAt = firstStrike(this.round).time;
    this.seek(Math.min(this.round.time, this.stopAt - this.recording.ticksIn(0.75)));
    this.playing = true;
  }

  /** To the next or the previous of `rounds`, going round at the ends. Several may strike at the same instant. */
  jump(rounds: Round[], direction: 1 | -1): void {
    const place = this.round && firstStrike(this.round).time === this.time ? rounds.indexOf(this.round) : -1;
    const passed = rounds.filter((round) => firstStrike(round).time < this.time).length;
    const next = rounds.at((place >= 0 ? place + direction : direction > 0 ? passed : passed - 1) % rounds.length);
    if (next) this.select(next);
  }

  /** Goes to the unfair round nearest to `time`, if there is one within `reachTicks`. */
  jumpNear(time: number, reachTicks: number): void {
    const round = nearest(this.recording.unfair, time, reachTicks, this.round);
    if (round) this.select(round);
  }

  /** Chooses the round nearest to the present, or an unfair one within `reachTicks`, and leaves the time as it is. */
  chooseNearest(reachTicks: number): void {
    const { recording, time, round: chosen } = this;
    const round =
      nearest(recording.unfair, time, reachTicks, chosen) ?? nearest(recording.scored, time, Infinity, chosen);
    if (round) this.choose(round, this.eyes === this.roundsEyes);
  }

  changeSpeed(places: number): void {
    this.speed = speeds[speeds.indexOf(this.speed) + places] ?? this.speed;
  }

  setCamera(camera: CameraName): void {
    this.camera = camera;
    this.framing = new Framing();
  }

  nextCamera(): void {
    this.setCamera(after(cameraNames, this.camera));
  }

  nextEyes(): void {
    this.eyes = after([...this.recording.views.keys()], this.eyes);
  }

  /** Those that show best what became of the chosen round. */
  private get roundsEyes(): number {
    return this.evidence.witness ?? this.round?.client ?? this.eyes;
  }

  private select(round: Round): void {
    this.choose(round, true);
    this.playing = false;
    this.time = firstStrike(round).time;
    this.framing = { ...this.framing, pan: new Vector3() };
  }

  private choose(round: Round, takesItsEyes: boolean): void {
    this.round = round;
    this.evidence = evidenceFor(this.recording, round);
    if (takesItsEyes && this.recording.views.has(this.roundsEyes)) this.eyes = this.roundsEyes;
  }
}

/** Of several that strike at the same instant, `favourite` if it is one. */
function nearest(rounds: Round[], time: number, reachTicks: number, favourite?: Round): Round | undefined {
  const away = (round: Round) => Math.abs(firstStrike(round).time - time);
  const least = rounds.reduce((ticks, round) => Math.min(ticks, away(round)), reachTicks);
  const closest = rounds.filter((round) => away(round) === least);
  return closest.find((round) => round === favourite) ?? closest[0];
}

function after<Item>(items: readonly Item[], item: Item): Item {
  return items[(items.indexOf(item) + 1) % items.length] ?? item;
}
