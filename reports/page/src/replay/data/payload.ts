// What reports/replay/read_replay.cpp writes. Names and units are those of harness/play/recording/recording.capnp.
import { inflate } from "../../page";
import type { Header } from "../../render/header";

/** A blast's sphere, or a swing's cone if it has an axis. */
export interface Area {
  time: number;
  centre: number[];
  radius: number;
  axis: number[];
  halfAngle: number;
}

export interface Flight {
  time: number;
  origin: number[];
  knots: number[];
  area?: Area;
}

export interface Path {
  round: number[];
  spall: number[];
  fragments: number[];
  plates: number[];
  burst: number[];
  harmed: number[];
  harmedParts: number[];
  notes: string[];
}

export interface Strike {
  time: number;
  point: number[];
  target: { id: number; type: number; owner: number; pose: number[]; moved: number[] };
  part: number;
  pointInPart: number[];
  /** Where the line of cover starts. It is empty if that is the muzzle. */
  from: number[];
  covered: boolean;
  path?: Path;
}

/** A round that struck something, for its shooter or for the server. */
export interface Round {
  client: number;
  shooter: number;
  time: number;
  cause: string;
  overkill: boolean;
  flight?: Flight;
  serverFlight?: Flight;
  seen?: Strike;
  registered?: Strike;
  verdict?: { summary: string; explanation: string; facts: [label: string, value: string][] };
}

/** A first value, then second differences, without the zeros at the end. See reports/replay/tracks.cpp. */
export type PackedColumn = number[];

export interface PackedTrack {
  id: number;
  type: number;
  rows: number;
  columns: PackedColumn[];
  parts: Record<string, PackedColumn[]>;
}

export interface PackedView {
  client: number;
  frames: number;
  times: PackedColumn;
  tracks: PackedTrack[];
}

/** State with no position. Each entity's readings are in order of time, and one with no title ends them. */
export interface Reading {
  time: number;
  id: number;
  title: string;
  lines: string[];
}

export interface Payload {
  title: string;
  header: Header;
  from: number;
  to: number;
  /** The replay opens at the unfair round nearest to this time, or else at the first. */
  openAt?: number;
  notices: string[];
  views: PackedView[];
  rounds: Round[];
  tracers: Flight[];
  readings: Reading[];
}

export async function unpack(base64: string): Promise<Payload> {
  return (await inflate(base64).json()) as Payload;
}
