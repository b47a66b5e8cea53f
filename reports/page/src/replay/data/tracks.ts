// What one client drew, or the truth, at any instant.
import { type Kind, type Part, partOf } from "../../render/hull";
import type { PackedColumn, PackedTrack, PackedView } from "./payload";
import { Pose, pointOf } from "../../render/pose";
import { countUpTo } from "./search";

export const theTruth = -1;

/** Where an entity and its pieces are in one frame. */
export interface Stance {
  pose: Pose;
  parts: Part[];
  /** In the entity's frame. */
  eye: Pose;
}

export interface Body {
  id: number;
  kind: Kind;
  owner: number;
  alive: boolean;
  /** Its eye turns apart from its pose. */
  aims: boolean;
  now: Stance;
  /** One drawn frame earlier, as the library reported it. After a teleport it is the same as `now`. */
  before: Stance;
}

/** How an entity stopped being what a late view still shows, and in which tick. */
export interface Ending {
  how: "dead" | "gone" | "moved";
  /** Absent if that was before the first frame. */
  tick?: number;
}

enum Place {
  frame = 0,
  flags = 1,
  owner = 2,
  pose = 3,
  previous = 10,
  eye = 17,
}
enum Flag {
  alive = 1,
  teleported = 2,
  aims = 4,
  jumped = 8,
}

class Column {
  private values?: Float64Array;

  constructor(private readonly packed: PackedColumn = []) {}

  at(row: number): number {
    const { packed } = this;
    if (packed.length < 2 || row <= 0) return packed[0] ?? 0;
    this.values ??= this.unpack();
    const last = packed.length - 1;
    if (row <= last) return this.values[row] ?? 0;
    const end = this.values[last] ?? 0;
    return end + (row - last) * (end - (this.values[last - 1] ?? 0));
  }

  /** The last of `rows` rising rows that holds at most `value`, or -1. */
  rowOf(value: number, rows: number): number {
    return countUpTo(value, rows, (row) => this.at(row)) - 1;
  }

  private unpack(): Float64Array {
    let [value, step] = [this.packed[0] ?? 0, 0];
    return Float64Array.from(this.packed, (change, row) => (row === 0 ? value : (value += step += change)));
  }
}

/** Millimetres and 16,384ths of a quaternion, as metres and units. */
function numbersOf(count: number, steps: (index: number) => number): number[] {
  return Array.from({ length: count }, (_, index) => steps(index) / (index >= 3 && index < 7 ? 16384 : 1000));
}

function blended(from: Stance, to: Stance, share: number): Stance {
  if (share === 1) return to;
  const parts = from.parts.map((part, place) => {
    const next = to.parts[place];
    if (!next || next === part) return part;
    return { ...part, pose: part.pose.blend(next.pose, share), size: part.size.clone().lerp(next.size, share) };
  });
  return { pose: from.pose.blend(to.pose, share), parts, eye: from.eye.blend(to.eye, share) };
}

class Track {
  private readonly columns: Column[];
  private readonly parts: [place: number, Column[]][];

  constructor(
    readonly packed: PackedTrack,
    private readonly kind: Kind,
  ) {
    const open = (columns: PackedColumn[]) => columns.map((column) => new Column(column));
    this.columns = open(packed.columns);
    this.parts = Object.entries(packed.parts).map(([place, columns]) => [Number(place), open(columns)]);
  }

  /** `share` of the way from `frame` to the next. Nothing lies between the two ends of a jump. */
  body(frame: number, share: number): Body | undefined {
    const row = this.rowOf(frame);
    if (row < 0 || this.value(Place.frame, row) !== frame) return undefined;
    const moving = share > 0 && this.goesOn(frame) ? row + 1 : row;
    const end = this.stance(moving);
    const start = moving > 0 && !this.has(Flag.teleported, moving) ? this.stance(moving - 1) : end;
    const now = moving === row ? end : blended(start, end, share);

    const previous = Pose.of(
      numbersOf(7, (i) => this.value(Place.pose + i, moving - 1) + this.value(Place.previous + i, moving)),
    );
    const parts = now.parts.map((part, place) => {
      const [from, to] = [end.parts[place], start.parts[place]];
      return from && to && from !== to ? { ...part, pose: part.pose.shifted(from.pose, to.pose) } : part;
    });
    return {
      id: this.packed.id,
      kind: this.kind,
      owner: this.value(Place.owner, row),
      alive: this.has(Flag.alive, row),
      aims: this.has(Flag.aims, row),
      now,
      before: { pose: now.pose.shifted(end.pose, previous), parts, eye: now.eye.shifted(end.eye, start.eye) },
    };
  }

  /** Whether it gets from `frame` to the next without a jump. */
  goesOn(frame: number): boolean {
    const row = this.rowOf(frame + 1);
    return row > 0 && this.value(Place.frame, row - 1) === frame && !this.has(Flag.teleported | Flag.jumped, row);
  }

  jumpsBetween(firstFrame: number, lastFrame: number): boolean {
    for (let row = this.rowOf(lastFrame), first = this.rowOf(firstFrame); row > first; row--) {
      if (this.has(Flag.teleported | Flag.jumped, row)) return true;
    }
    return false;
  }

  lifeIn(frame: number): "alive" | "dead" | "gone" {
    const row = this.rowOf(frame);
    if (row < 0 || this.value(Place.frame, row) !== frame) return "gone";
    return this.has(Flag.alive, row) ? "alive" : "dead";
  }

  /** The last row up to `frame`, or -1. */
  private rowOf(frame: number): number {
    return this.columns[Place.frame]?.rowOf(frame, this.packed.rows) ?? -1;
  }

  private value(place: number, row: number): number {
    return this.columns[place]?.at(row) ?? 0;
  }

  private has(flags: number, row: number): boolean {
    return (this.value(Place.flags, row) & flags) !== 0;
  }

  private stance(row: number): Stance {
    const poseAt = (place: number) => Pose.of(numbersOf(7, (i) => this.value(place + i, row)));
    const parts = [...this.kind.rest];
    for (const [place, columns] of this.parts) {
      const ownRow = row - (columns.at(-1)?.at(0) ?? 0);
      const placing = numbersOf(11, (i) => columns[i]?.at(ownRow) ?? 0);
      if (ownRow >= 0 && parts[place]) parts[place] = partOf(parts[place].shape, placing);
    }
    const eye = this.has(Flag.aims, row) ? poseAt(Place.eye) : new Pose(pointOf(this.kind.type.eye));
    return { pose: poseAt(Place.pose), parts, eye };
  }
}

const timeSteps = 10000;

export class View {
  readonly client: number;
  private readonly times: Column;
  private readonly tracks = new Map<number, Track>();

  /** Across a gap of more than `stallTicks`, the picture stands still, as it did on the screen. */
  constructor(
    private readonly packed: PackedView,
    kinds: Kind[],
    private readonly stallTicks: number,
  ) {
    this.client = packed.client;
    this.times = new Column(packed.times);
    for (const track of packed.tracks) {
      const kind = kinds[track.type];
      if (kind) this.tracks.set(track.id, new Track(track, kind));
    }
  }

  at(time: number): Map<number, Body> {
    const { frame, share } = this.locate(time);
    const bodies = new Map<number, Body>();
    for (const [id, track] of this.tracks) {
      const body = this.bodyOn(track, frame, share);
      if (body) bodies.set(id, body);
    }
    return bodies;
  }

  body(id: number, time: number): Body | undefined {
    const { frame, share } = this.locate(time);
    const track = this.tracks.get(id);
    return track && this.bodyOn(track, frame, share);
  }

  /** Whether the entity gets from one time to the other, in either order, without a jump. */
  isUnbroken(id: number, one: number, other: number): boolean {
    const [first, last] = [this.locate(Math.min(one, other)), this.locate(Math.max(one, other))];
    return this.tracks.get(id)?.jumpsBetween(first.frame, last.frame) === false;
  }

  /** By the end of the step that holds `time`, as the scorer has it. A jump counts for `withinTicks`. */
  ending(id: number, time: number, withinTicks: number): Ending | undefined {
    const track = this.tracks.get(id);
    const { frame, share } = this.locate(time);
    const last = share > 0 ? frame + 1 : frame;
    const how = track?.lifeIn(last) ?? "gone";
    for (let at = last; track && at > 0; at--) {
      const tick = this.times.at(at) / timeSteps;
      if (how !== "alive") {
        if (track.lifeIn(at - 1) === "alive") return { how, tick };
      } else if (tick < time - withinTicks) break;
      else if (track.jumpsBetween(at - 1, at)) return { how: "moved", tick };
    }
    return how === "alive" ? undefined : { how };
  }

  /** The time between `before` and `now` in this instant's bodies, in ticks. */
  frameTicks(time: number): number {
    const { frame, share } = this.locate(time);
    const end = share > 0 ? frame + 1 : frame;
    return end > 0 ? (this.times.at(end) - this.times.at(end - 1)) / timeSteps : 0;
  }

  /** A screen keeps its last picture until the next. In truth, a jump or a death holds for the whole of its step. */
  private bodyOn(track: Track, frame: number, share: number): Body | undefined {
    if (this.client !== theTruth || share === 0) return track.body(frame, share);
    const body = track.goesOn(frame) ? track.body(frame, share) : track.body(frame + 1, 0);
    return body && { ...body, alive: track.lifeIn(frame + 1) === "alive" };
  }

  private locate(time: number): { frame: number; share: number } {
    const steps = time * timeSteps;
    const frame = Math.max(0, this.times.rowOf(steps + 1e-6, this.packed.frames));
    const since = steps - this.times.at(frame);
    const gap = this.times.at(frame + 1) - this.times.at(frame);
    const stall = this.stallTicks * timeSteps;
    const isLast = frame + 1 === this.packed.frames;
    // The client had not joined yet, or had left.
    if (since < -stall || (isLast && since > stall)) return { frame: -1, share: 0 };
    return { frame, share: isLast || gap > stall || since < 1e-6 ? 0 : since / gap };
  }
}
