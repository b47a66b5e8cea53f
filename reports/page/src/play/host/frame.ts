// Reads the host's frames into bodies that are kept from one frame to the next.
import { Quaternion, Vector3 } from "three";
import type { Kind, Part } from "../../render/hull";
import { Pose } from "../../render/pose";
import { up } from "../../render/view";
import type { FrameHead } from "./protocol";

enum Place {
  id = 0,
  type = 1,
  owner = 2,
  flags = 3,
  vehicle = 4,
  heading = 5,
  pose = 6,
  previous = 13,
  eye = 20,
  movedParts = 27,
  end = 28,
}
enum Flag {
  alive = 1,
  teleported = 2,
  friendly = 8,
}
const numbersInPart = 12;
export enum RoundPlace {
  id = 0,
  kind = 1,
  own = 2,
  position = 3,
  velocity = 6,
  end = 9,
}

const decoder = new TextDecoder();
const turn = new Quaternion();

function readPose({ position, turn }: Pose, numbers: Float64Array, at: number): void {
  position.fromArray(numbers, at);
  turn.fromArray(numbers, at + 3);
}

function copyPart(to: Part, from: Part): void {
  to.pose.position.copy(from.pose.position);
  to.pose.turn.copy(from.pose.turn);
  to.size.copy(from.size);
  to.enabled = from.enabled;
}

export class Stance {
  readonly pose = new Pose();
  readonly parts: Part[];
  /** A further turn about z for the model alone, where the pose has no orientation. */
  heading = 0;
  /** How far a walker's legs are through their stride. */
  stride = 0;

  constructor({ rest }: Kind) {
    this.parts = rest.map(({ shape, pose, size, enabled }) => ({
      shape,
      pose: new Pose(pose.position.clone(), pose.turn.clone()),
      size: size.clone(),
      enabled,
    }));
  }

  /** The way that the model faces. */
  facing(into: Quaternion): Quaternion {
    return into.multiplyQuaternions(this.pose.turn, turn.setFromAxisAngle(up, this.heading));
  }
}

export class Body {
  now: Stance;
  before: Stance;
  /** In the body's frame. */
  readonly eye = new Pose();
  /** The middle of its hull, in the world. */
  readonly middle = new Vector3();
  owner = -1;
  /** A place among the game's vehicles, or a sort of item, or -1. */
  vehicle = -1;
  alive = true;
  friendly = false;
  teleported = true;
  /** The number of the last frame that held it. */
  seenIn = -1;
  /** What the page adds. Times are those of `performance.now`, in seconds. */
  struckAtS = -Infinity;
  diedAtS = -Infinity;
  pace = 0;
  isHidden = true;

  constructor(
    readonly id: number,
    readonly type: number,
    readonly kind: Kind,
  ) {
    this.now = new Stance(kind);
    this.before = new Stance(kind);
  }

  /** A person or a bot controls it. */
  get isPlayer(): boolean {
    return (this.vehicle >= 0 || this.owner >= 0) && this.kind.type.hull.length > 0;
  }

  read(numbers: Float64Array, at: number): void {
    const { now: before, before: now, kind } = this;
    const flags = numbers[at + Place.flags] ?? 0;
    this.now = now;
    this.before = before;
    this.owner = numbers[at + Place.owner] ?? -1;
    this.vehicle = numbers[at + Place.vehicle] ?? -1;
    this.alive = (flags & Flag.alive) !== 0;
    this.friendly = (flags & Flag.friendly) !== 0;
    this.teleported = (flags & Flag.teleported) !== 0 || this.seenIn < 0;
    readPose(now.pose, numbers, at + Place.pose);
    readPose(before.pose, numbers, at + Place.previous);
    readPose(this.eye, numbers, at + Place.eye);
    now.heading = numbers[at + Place.heading] ?? 0;
    if (this.teleported) before.heading = now.heading;
    this.middle.copy(kind.middle).applyQuaternion(now.pose.turn).add(now.pose.position);

    for (let place = 0; place < now.parts.length; place++) copyPart(now.parts[place] as Part, kind.rest[place] as Part);
    for (let moved = 0; moved < (numbers[at + Place.movedParts] ?? 0); moved++) {
      const from = at + Place.end + moved * numbersInPart;
      const part = now.parts[numbers[from] ?? -1];
      if (!part) continue;
      readPose(part.pose, numbers, from + 1);
      part.size.fromArray(numbers, from + 8);
      part.enabled = (numbers[from + 11] ?? 0) > 0.5;
    }
    if (!this.teleported) return;
    for (let place = 0; place < now.parts.length; place++)
      copyPart(before.parts[place] as Part, now.parts[place] as Part);
  }
}

export class Bodies {
  readonly all: Body[] = [];
  private readonly byId = new Map<number, Body>();
  private frames = 0;
  private readonly dropIfGone = (body: Body) => body.seenIn === this.frames || this.byId.delete(body.id);

  constructor(private readonly kinds: Kind[]) {}

  get(id: number): Body | undefined {
    return this.byId.get(id);
  }

  /** Returns where the bodies end. */
  read(numbers: Float64Array, at: number, count: number): number {
    let found = 0;
    this.frames++;
    for (let left = count; left > 0; left--, at += Place.end + numbersInPart * (numbers[at + Place.movedParts] ?? 0)) {
      const id = numbers[at + Place.id] ?? 0;
      const type = numbers[at + Place.type] ?? 0;
      const kind = this.kinds[type];
      if (!kind) continue;
      let body = this.byId.get(id);
      if (body?.kind !== kind) this.byId.set(id, (body = new Body(id, type, kind)));
      body.read(numbers, at);
      body.seenIn = this.frames;
      this.all[found++] = body;
    }
    this.all.length = found;
    if (this.byId.size > found) this.byId.forEach(this.dropIfGone);
    return at;
  }
}

export class Frame {
  head: FrameHead = {
    number: 0,
    status: "connecting",
    bodies: 0,
    truths: 0,
    rounds: 0,
    self: 0,
    life: 0,
    startLook: [0, 0],
    leftS: null,
  };
  readonly drawn: Bodies;
  readonly truth: Bodies;
  self?: Body;
  /** The rounds in flight, each laid out as `RoundPlace` says. */
  rounds = new Float64Array();
  /** When it arrived, and how long after the one before. */
  timeS = 0;
  elapsedS = 0;

  constructor(kinds: Kind[]) {
    this.drawn = new Bodies(kinds);
    this.truth = new Bodies(kinds);
  }

  /** Two 32-bit counts, that many bytes of JSON, padding to a multiple of 8, and that many doubles. */
  read(bytes: ArrayBuffer, nowS: number): void {
    const counts = new Uint32Array(bytes, 0, 2);
    const jsonBytes = counts[0] ?? 0;
    const head = (this.head = JSON.parse(decoder.decode(new Uint8Array(bytes, 8, jsonBytes))) as FrameHead);
    const numbers = new Float64Array(bytes, 8 + 8 * Math.ceil(jsonBytes / 8), counts[1]);
    this.rounds = numbers.subarray(this.truth.read(numbers, this.drawn.read(numbers, 0, head.bodies), head.truths));
    this.self = this.drawn.get(head.self);
    this.elapsedS = Math.min(nowS - this.timeS, 0.5);
    this.timeS = nowS;
  }
}
