import { colourOf } from "../../render/colour";
import type { Ink, Streaks } from "../../render/streaks";
import { endOf, stretchOf } from "../data/flights";
import { palette } from "../palette";
import type { Player } from "../player";

/** How much of its flight a round trails behind it, and how long one that strikes at once stays in sight. */
const [tailS, flashS] = [0.03, 0.1];
const ink: Ink = { colour: colourOf(palette.tracer), leastPixels: 0.8, softness: 0, glow: 0, fade: 0 };

export function addTracers(streaks: Streaks, { recording, time }: Player): void {
  for (const flight of recording.flightsBetween(time - recording.ticksIn(flashS), time)) {
    const since = time - recording.ticksIn(endOf(flight) === flight.time ? flashS : tailS);
    const points = stretchOf(flight, since, time, recording.header.tickHz);
    for (const [place, head] of points.entries()) {
      const tail = points[place - 1];
      if (tail) streaks.add(tail, head, 0, ink, 0.8);
    }
  }
}
