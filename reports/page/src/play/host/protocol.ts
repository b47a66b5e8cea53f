// The messages between the page and `fairshot play`. Units are metres, seconds and radians. Every string is text.
import type { Header } from "../../render/header";

export interface Hello {
  type: "hello";
  policies: string[];
  presets: string[];
  traces: string[];
  /** The match is on another server, so only the link can be changed, and nothing is scored. */
  remote: boolean;
  /** The address for another device, if there is one. */
  shareUrl: string;
  modelFiles: string[];
  models: ModelTable;
  modelTablePath: string;
}

export interface Room {
  name: string;
  game: string;
  vehicles: string[];
  vehicle: number;
  running: boolean;
  players: number;
  full: boolean;
  bots: number;
  maxBots: number;
  botsFixed: boolean;
  botSpeed: number | null;
}

export interface Icon {
  name: string;
  grade: number;
  figures: string;
}

export interface Weapon {
  name: string;
  instant: boolean;
  blastRadius: number;
  swing: boolean;
  icons: Icon[];
}

export type CameraName = "eye" | "chase" | "top";

export interface Button {
  label: string;
  /** Each is a `KeyboardEvent.code`, or "Mouse" and a `MouseEvent.button`. */
  keys: string[];
  pad: number;
  touch: boolean;
}

export interface Controls {
  /** The player holds a yaw and a pitch in the world, or deflects a self-centring stick. */
  look: "none" | "direction" | "stick";
  maxPitch: number;
  cameras: CameraName[];
  /** The eye turns with the held direction at once, as a soldier's does. */
  eyeFollowsLook: boolean;
  forwardLabel: string;
  sideLabel: string;
  lookLabel: string;
  /** The first fires. */
  buttons: Button[];
}

export interface Shapes {
  type: "shapes";
  room: string;
  header: Header;
  vehicles: string[];
}

/** It comes at every join and restart. */
export interface World extends Omit<Shapes, "type"> {
  type: "world";
  /** By kind of round. */
  weapons: Weapon[];
  /** By type of entity. */
  controls: Controls[];
  player: number;
}

export interface Player {
  player: number;
  name: string;
  person: boolean;
  connected: boolean;
  kills: number;
  deaths: number;
  rttMs: number;
}

export interface Link {
  preset: string;
  trace: string;
  rttMs: number;
  jitterMs: number;
  loss: number;
}

export interface Lab {
  type: "lab";
  link: Link;
  /** It is empty in a blind comparison. */
  policy: string;
  /** Whether this player may change what concerns everybody. */
  leads: boolean;
}

export interface Result {
  type: "result";
  room: string;
  outcome: "won" | "drawn" | "ended";
  winner: string;
  youWon: boolean;
  players: Player[];
  /** One for each stretch under one policy. */
  scores: { label: string; policy: string; metrics: Record<string, number | null> }[];
  /** Presses that were made while the next frame was on its way, and so were judged on that frame. */
  stalePresses: number;
  presses: number;
  /** Relative addresses, which are empty where there is nothing. */
  report: string;
  inputs: string;
  motion: string;
  folder: string;
}

export type Vote = "A" | "B" | "same";

export interface Blind {
  type: "blind";
  stage: "playing" | "asking" | "told" | "off";
  round: number;
  rounds: number;
  label: string;
  a: string;
  b: string;
  choice: Vote | "";
}

export interface ModelEntry {
  /** One of the user's files, or nothing for the shipped model. */
  file: string;
  position: number[];
  /** About x, then y, then z. */
  rotationDeg: number[];
  scale: number;
}
/** By "GAME/NAME", where the name is a vehicle's or a type's. */
export type ModelTable = Record<string, ModelEntry>;

export type FromHost =
  | Hello
  | World
  | Shapes
  | Lab
  | Result
  | Blind
  | { type: "lobby"; rooms: Room[] }
  | { type: "joined"; room: string }
  | { type: "players"; players: Player[] }
  | { type: "ending" }
  | { type: "models"; models: ModelTable }
  | { type: "error"; about: string; message: string };

export interface Choice {
  room: string;
  name: string;
  vehicle?: number;
  bots?: number;
  botSpeed?: number;
}

/** It asks for one frame. */
export interface Input {
  type: "input";
  id: number;
  /** The number of the frame that was on the screen at the first of `presses`. */
  shown: number;
  life: number;
  /** Forward and left. */
  move: number[];
  /** In place of `move`: the way to go, in the world's axes. */
  course?: number[];
  look: number[];
  /** A bit for each button. */
  held: number;
  presses: number[];
}

export type ToHost =
  | Input
  | ({ type: "join"; key: string; resume?: boolean } & Choice)
  | ({ type: "link" } & Partial<Link>)
  | { type: "leave" | "end" | "pause" }
  | { type: "policy"; policy: string }
  | { type: "show"; truth: boolean; killCam: boolean }
  | { type: "killCam"; play: boolean }
  | { type: "blind"; a: string; b: string; roundS: number }
  | { type: "vote"; choice: Vote }
  | { type: "shapes"; room: string }
  | { type: "saveModel"; key: string; entry: ModelEntry | null };

export type Send = (message: ToHost) => void;

export interface Gauge {
  label: string;
  value: number;
  /** Above 0, it is a bar. */
  max: number;
  unit: string;
}

export interface HeldWeapon {
  kind: number;
  label: string;
  selected: boolean;
  /** Negative if they are unlimited. */
  rounds: number;
  capacity: number;
  /** Below 1 while it reloads. */
  ready: number;
}

export interface HudState {
  gauges: Gauge[];
  weapons: HeldWeapon[];
  notice: string;
  /** The half-angle of the cone. */
  spread: number;
  /** Each is a yaw and a pitch. */
  viewKick: number[];
  gunKick: number[];
  recoilM: number;
  zoom: number;
  /** A point that the gun is laid on. With none, the gun follows the view. */
  sight: number[] | null;
  /** The centre's x and y, and the radius. */
  zone: number[] | null;
}

export interface Hit {
  id: string;
  verdict: "predicted" | "confirmed" | "cancelled";
  byMe: boolean;
  onMe: boolean;
  shooter: number;
  target: number;
  part: string;
  point: number[] | null;
  outcome: string;
  /** Since it was predicted. */
  afterMs: number | null;
}

export interface Net {
  rttMs: number;
  jitterMs: number;
  lossUp: number;
  lossDown: number;
  upKbps: number;
  downKbps: number;
  inputMarginMs: number;
  viewDelayMs: number;
  /** These two are totals. */
  corrections: number;
  guessedInputs: number;
  degraded: boolean;
}

/** The part of a frame that is JSON. Its bodies and rounds follow as numbers. */
export interface FrameHead {
  number: number;
  status: "connecting" | "playing";
  bodies: number;
  truths: number;
  rounds: number;
  /** The id of the body to follow. */
  self: number;
  /** When it changes, the held direction starts again from `startLook`. */
  life: number;
  startLook: number[];
  leftS: number | null;
  hud?: HudState;
  names?: { id: number; name: string }[];
  /** With no `to`, the round is among those in flight. */
  shots?: { shooter: number; kind: number; own: boolean; from: number[]; to: number[] | null }[];
  impacts?: { point: number[]; kind: number; radius: number; on: "world" | "body" }[];
  hits?: Hit[];
  deaths?: { id: number; name: string; by: string; point: number[] }[];
  /** The bodies are then what the killer's screen drew. */
  killCam?: { killer: string; progress: number; view: "client" | "server" };
  net?: Net;
}
