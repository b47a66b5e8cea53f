import { endOf } from "./flights";
import { Kind } from "../../render/hull";
import { Level } from "../../render/level";
import type { Header } from "../../render/header";
import type { Area, Flight, Payload, Round, Strike } from "./payload";
import { countUpTo } from "./search";
import { View, theTruth } from "./tracks";

/** Longer, it would cover the scene. The panel gives it whole. */
const longestGroupName = 16;

/** What the shooter saw, or else what the server gave. Every round in a payload has one of the two. */
export function firstStrike(round: Round): Strike {
  return (round.seen ?? round.registered) as Strike;
}

export function hasSplinters(strike?: Strike): boolean {
  return strike?.path !== undefined && strike.path.spall.length + strike.path.fragments.length > 0;
}

/** A payload, indexed by time. */
export class Recording {
  readonly header: Header;
  readonly kinds: Kind[];
  readonly level: Level;
  readonly views = new Map<number, View>();
  /** These three are in order of impact. */
  readonly hits: Round[];
  readonly scored: Round[];
  readonly unfair: Round[];
  /** In order of time. A round is stored once for each victim, and its area is here only once. */
  readonly areas: Area[];
  private readonly flights: Flight[];
  private readonly longestFlight: number;

  constructor(readonly payload: Payload) {
    this.header = payload.header;
    this.kinds = this.header.types.map((type) => new Kind(type));
    this.level = new Level(this.header);
    for (const view of payload.views) this.views.set(view.client, new View(view, this.kinds, this.ticksIn(0.25)));
    this.hits = payload.rounds.sort((a, b) => firstStrike(a).time - firstStrike(b).time);
    const isShown = (time: number) => time >= payload.from - 1 && time <= payload.to + 1;
    this.scored = this.hits.filter((round) => round.verdict && isShown(firstStrike(round).time));
    this.unfair = this.scored.filter((round) => round.cause);
    this.flights = this.hits.flatMap((round) => round.flight ?? round.serverFlight ?? []).concat(payload.tracers);
    this.flights.sort((a, b) => a.time - b.time);
    const areas = this.flights.flatMap((flight) => flight.area ?? []);
    this.areas = [...new Map(areas.map((area) => [JSON.stringify(area), area])).values()];
    this.areas.sort((a, b) => a.time - b.time);
    this.longestFlight = this.flights.reduce((most, flight) => Math.max(most, endOf(flight) - flight.time), 0);
  }

  get truth(): View | undefined {
    return this.views.get(theTruth);
  }

  clientName(client: number): string {
    const letters = [...(this.header.clients[client] ?? "")];
    return `${client} (${letters.length > longestGroupName ? `${letters.slice(0, longestGroupName - 1).join("")}…` : letters.join("")})`;
  }

  ticksIn(seconds: number): number {
    return seconds * this.header.tickHz;
  }

  /** With some that had already ended. */
  flightsBetween(from: number, to: number): Flight[] {
    return between(this.flights, (flight) => flight.time, from - this.longestFlight, to);
  }

  areasBetween(from: number, to: number): Area[] {
    return between(this.areas, (area) => area.time, from, to);
  }

  hitsBetween(from: number, to: number): Round[] {
    return between(this.hits, (round) => firstStrike(round).time, from, to);
  }
}

function between<Item>(sorted: Item[], timeOf: (item: Item) => number, from: number, to: number): Item[] {
  const placeAfter = (time: number) => countUpTo(time, sorted.length, (place) => timeOf(sorted[place] as Item));
  return sorted.slice(placeAfter(from), placeAfter(to));
}
