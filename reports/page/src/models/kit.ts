// What the shipped models are built from. Axes are the games': x forward, y left and z up.
import { type BufferGeometry, CylinderGeometry, Quaternion, SphereGeometry, Vector3 } from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import type { Motion } from "../play/models/model";

export type Point = [x: number, y: number, z: number];
/** A colour as `#rrggbb`. The team's colour is multiplied into a `team` one, and a `glow` one needs no light. */
export type Paint = string | { team: string } | { glow: string };

export const team = { team: "#ffffff" };
export const darkTeam = { team: "#9c9c9c" };
export const [steel, gunmetal, rubber, glass] = ["#8f979f", "#3b4046", "#222426", "#1d3b52"];

export function bothSides(build: (side: number) => void): void {
  for (const side of [1, -1]) build(side);
}

/** `count` even steps from `first` to `last`. */
export function steps(first: number, last: number, count: number): number[] {
  return Array.from({ length: count }, (_, step) => first + ((last - first) * step) / (count - 1));
}

/** A rigid piece of a model. One that is named after a hit shape moves with it. */
export class Piece {
  readonly solids: { geometry: BufferGeometry; paint: Paint }[] = [];

  constructor(
    readonly name = "body",
    readonly pivot: Point = [0, 0, 0],
    readonly motion?: Motion,
  ) {}

  add(paint: Paint, geometry: BufferGeometry): this {
    this.solids.push({ geometry, paint });
    return this;
  }

  /** The convex hull of the points. */
  hull(paint: Paint, points: Point[]): this {
    return this.add(paint, new ConvexGeometry(points.map((point) => new Vector3(...point))));
  }

  /** The convex hull of the points and their mirror images. */
  wedge(paint: Paint, points: Point[]): this {
    return this.hull(paint, [...points, ...points.map(([x, y, z]): Point => [x, -y, z])]);
  }

  /** With `taper`, its top is that share of its bottom. */
  box(paint: Paint, [x, y, z]: Point, [length, width, height]: Point, taper = 1): this {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner): Point => {
      const share = corner & 4 ? taper : 1;
      const half = (bit: number) => (corner & bit ? 0.5 : -0.5);
      return [x + half(1) * length * share, y + half(2) * width * share, z + half(4) * height];
    });
    return this.hull(paint, corners);
  }

  rod(paint: Paint, from: Point, to: Point, radius: number, endRadius = radius, sides = 10): this {
    const [start, end] = [new Vector3(...from), new Vector3(...to)];
    const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), end.clone().sub(start).normalize());
    const rod = new CylinderGeometry(endRadius, radius, start.distanceTo(end), sides).applyQuaternion(turn);
    return this.add(paint, rod.translate(start.lerp(end, 0.5).x, start.y, start.z));
  }

  ball(paint: Paint, centre: Point, radii: Point | number, sides = 12): this {
    const [x, y, z] = typeof radii === "number" ? [radii, radii, radii] : radii;
    const ball = new SphereGeometry(1, sides, Math.ceil(0.6 * sides)).rotateX(Math.PI / 2);
    return this.add(paint, ball.scale(x, y, z).translate(...centre));
  }

  /** A body along x, through elliptical sections. */
  loft(paint: Paint, sections: [x: number, z: number, halfWidth: number, halfHeight: number][], y = 0): this {
    const around = steps(0, 2 * Math.PI, 15).slice(1);
    const ring = ([x, z, width, height]: (typeof sections)[number]) =>
      around.map((angle): Point => [x, y + width * Math.sin(angle), z + height * Math.cos(angle)]);
    return this.hull(paint, sections.flatMap(ring));
  }

  /** A wing through chords, which is thickest a third of the way back. */
  wing(paint: Paint, chords: [front: number, back: number, y: number, z: number, thickness: number][]): this {
    const section = ([front, back, y, z, thickness]: (typeof chords)[number]): Point[] => [
      [front, y, z],
      [back, y, z],
      [front + 0.3 * (back - front), y, z + thickness / 2],
      [front + 0.3 * (back - front), y, z - thickness / 2],
    ];
    return this.hull(paint, chords.flatMap(section));
  }

  /** A thin upright plate, by its outline in x and z. */
  fin(paint: Paint, y: number, thickness: number, outline: [x: number, z: number][]): this {
    const face = (side: number) => outline.map(([x, z]): Point => [x, y + (side * thickness) / 2, z]);
    return this.hull(paint, [...face(1), ...face(-1)]);
  }

  /** One on each side. */
  wheels(x: number, y: number, radius: number, width: number, hub: Paint = steel): this {
    bothSides((side) => {
      this.rod(rubber, [x, side * (y - width / 2), radius], [x, side * (y + width / 2), radius], radius, radius, 12);
      this.rod(hub, [x, side * y, radius], [x, side * (y + 0.56 * width), radius], 0.55 * radius, 0.5 * radius, 8);
    });
    return this;
  }

  /** One on each side, with road wheels and cleats. */
  tracks(back: number, front: number, y: number, width: number, height: number, wheels: number): this {
    const slope = 0.55 * height;
    bothSides((side) => {
      this.fin(rubber, side * y, width, [
        [back + slope, 0],
        [front - slope, 0],
        [front, 0.55 * height],
        [front - 0.3 * slope, height],
        [back + 0.3 * slope, height],
        [back, 0.55 * height],
      ]);
      const radius = Math.min(0.36 * height, (0.42 * (front - back)) / wheels);
      for (const x of steps(back + slope, front - slope, wheels))
        this.rod("#5d6358", [x, side * y, 0.42 * height], [x, side * (y + 0.55 * width), 0.42 * height], radius);
      for (const x of steps(back + 0.4 * slope, front - 0.4 * slope, 2 * wheels))
        this.box(gunmetal, [x, side * y, height], [0.12 * height, width, 0.07 * height]);
    });
    return this;
  }

  /** A barrel along x, with a muzzle brake. */
  gun([x, y, z]: Point, length: number, radius: number, paint: Paint = gunmetal): this {
    this.rod(paint, [x, y, z], [x + 0.3 * length, y, z], 1.5 * radius, 1.3 * radius);
    this.rod(paint, [x, y, z], [x + length, y, z], 1.1 * radius, radius);
    return this.rod(rubber, [x + length - 3.5 * radius, y, z], [x + length + 0.1 * radius, y, z], 1.5 * radius);
  }
}
