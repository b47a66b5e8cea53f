import type { Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { endOf, stretchOf } from "../data/flights";
import { palette } from "../palette";
import type { Player } from "../player";

const mostTracers = 4096;
/** How much of its flight a round trails behind it, and how long one that strikes at once stays in sight. */
const [tailS, flashS] = [0.03, 0.1];

export class Tracers {
  private readonly ends = new Float32Array(6 * mostTracers);
  readonly lines = new LineSegments2(
    new LineSegmentsGeometry().setPositions(this.ends),
    new LineMaterial({ color: palette.tracer, linewidth: 1.6, transparent: true, opacity: 0.8 }),
  );

  /** Their ends are kept relative to `origin`, where single precision is enough. */
  update({ recording, time }: Player, origin: Vector3): void {
    let count = 0;
    for (const flight of recording.flightsBetween(time - recording.ticksIn(flashS), time)) {
      const since = time - recording.ticksIn(endOf(flight) === flight.time ? flashS : tailS);
      const points = stretchOf(flight, since, time, recording.header.tickHz).map((point) => point.sub(origin));
      for (const [place, head] of points.entries()) {
        const tail = points[place - 1];
        if (tail && count < mostTracers) this.ends.set([...tail, ...head], 6 * count++);
      }
    }
    const { lines } = this;
    lines.frustumCulled = false;
    lines.position.copy(origin);
    lines.geometry.instanceCount = count;
    lines.geometry.getAttribute("instanceStart").needsUpdate = true;
  }
}
