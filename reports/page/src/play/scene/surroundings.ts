// All that stands still: the sky, the ground, the level's walls, the field's edge and the trees beyond it.
import { MathUtils, Matrix4, Vector3, Vector4 } from "three";
import { colourOf } from "../../render/colour";
import { fieldEdges } from "../../render/field";
import { type Header, Shape } from "../../render/header";
import { type Part, partOf } from "../../render/hull";
import { Level } from "../../render/level";
import { Pose } from "../../render/pose";
import { Scenery } from "../../render/scenery";
import type { Ink } from "../../render/streaks";
import type { View } from "../../render/view";
import type { ModelLibrary } from "../models/library";
import type { Screen } from "./screen";

const world = new Pose();
const stones = [new Vector4(0.42, 0.38, 0.31, 0), new Vector4(0.36, 0.2, 0.13, 0), new Vector4(0.3, 0.32, 0.33, 0)];
const edgeInk: Ink = { colour: colourOf("#3d8bff"), leastPixels: 1, softness: 0.5, glow: 0.8, fade: 0 };
const dustInk: Ink = { colour: colourOf("#9fb8e0"), leastPixels: 0.9, softness: 0.5, glow: 1, fade: 1 };
const [head, tail] = [new Vector3(), new Vector3()];

/** Low walls just outside a flat field. */
function fenceRound([x = 0, y = 0, z = 0]: number[], floor: number, unit: number): Part[] {
  if (!(x > 0) || z > 0) return [];
  const [clear, half, height] = [unit > 3 ? unit : 0.4 * unit, 0.25 * unit, 0.45 * unit];
  const wall = (east: number, north: number, halfX: number, halfY: number) =>
    partOf(Shape.box, [east, north, floor + height, 0, 0, 0, 1, halfX, halfY, height]);
  return [1, -1].flatMap((side) => [
    wall(side * (x + clear + half), 0, half, y + clear),
    wall(0, side * (y + clear + half), x + clear + 2 * half, half),
  ]);
}

export class Surroundings {
  readonly level: Level;
  private readonly scenery: Scenery;
  private readonly fence: Part[];
  private readonly edges: [Vector3, Vector3][];
  private readonly trees: { matrix: Matrix4; tint: Vector4 }[] = [];
  /** In space, motes in a cube of side 1 that repeats, so that speed can be seen. */
  private readonly dust: Vector3[] = [];
  private readonly paving = new Vector4();

  /** `unit` is the radius of a player's vehicle, which sets the scale of everything decorative. */
  constructor(
    private readonly screen: Screen,
    private readonly library: ModelLibrary,
    header: Pick<Header, "blocks" | "ground" | "fieldHalfSize">,
    private readonly unit: number,
  ) {
    const [x = 0, y = 0, z = 0] = header.fieldHalfSize;
    const level = (this.level = new Level(header));
    const scale = unit > 15 ? 12.5 : 1;
    const isPaved = x > 0 && x < 80 * unit;
    this.scenery = new Scenery(level, screen.materials);
    this.fence = level.ground ? fenceRound(header.fieldHalfSize, level.heightAt(0, 0), unit) : [];
    this.edges = z > 0 || !level.ground ? fieldEdges(header.fieldHalfSize) : [];
    this.paving.set(isPaved ? x + unit : 0, y + unit, scale > 1 ? 100 : 2, scale);

    MathUtils.seededRandom(3);
    const random = () => MathUtils.seededRandom();
    if (!level.ground) this.dust = Array.from({ length: 160 }, () => new Vector3(random(), random(), random()));
    // Trees stop no round, so they stand only outside the field, or else far beyond the last wall.
    const open =
      x > 0
        ? 0
        : header.blocks.reduce(
            (most, { pose }) => Math.max(most, 50 * unit, 2 * Math.hypot(pose[0] ?? 0, pose[1] ?? 0)),
            0,
          );
    const size = scale > 1 ? 0.6 * unit : isPaved ? 1 : 2.6;
    for (let tree = 0; level.ground && tree < (isPaved ? 110 : open > 0 ? 220 : 0); tree++) {
      const [angle, height] = [2 * Math.PI * random(), (5 + 5 * random()) * size];
      const toEdge = open || Math.min(x / Math.abs(Math.cos(angle)), y / Math.abs(Math.sin(angle)));
      const place = new Vector3(Math.cos(angle), Math.sin(angle), 0).multiplyScalar(
        toEdge + 2 * unit + height * (0.9 + 6 * random() ** 2),
      );
      const matrix = new Matrix4().makeRotationZ(tree).scale(new Vector3().setScalar(height));
      matrix.setPosition(place.setZ(level.heightAt(place.x, place.y)));
      this.trees.push({ matrix, tint: new Vector4(0.025 + 0.05 * random(), 0.09 + 0.06 * random(), 0.03, 0) });
    }
  }

  add(view: View): void {
    const { stage, materials } = this.screen;
    const { solids, streaks } = stage;
    materials.light.paving.value.copy(this.paving);
    materials.light.daylight.value = this.level.ground ? 1 : 0;
    materials.light.hazeDistance.value = MathUtils.clamp(1800 * this.unit, 1500, 14_000);

    for (const block of this.level.blocksNear(view.centre)) {
      const { x, y } = block.pose.position;
      solids.tint.copy(stones[Math.floor(Math.abs(7.3 * x + 3.1 * y)) % stones.length] as Vector4);
      solids.addPart(block, materials.block, world);
    }
    solids.tint.set(0.3, 0.3, 0.29, 0);
    for (const wall of this.fence) solids.addPart(wall, materials.block, world);
    const tree = this.trees.length > 0 ? this.library.shippedModel("tree")?.[0] : undefined;
    for (const { matrix, tint } of this.trees) {
      solids.tint.copy(tint);
      if (tree) solids.add(tree.geometry, materials.model(null), matrix);
    }
    this.scenery.add(stage.backdrop, view);
    for (const edge of this.edges) streaks.add(edge[0], edge[1], 0.2 * this.unit, edgeInk, 0.6);
    this.addDust(view);
  }

  private addDust({ camera, previous }: View): void {
    const side = 36 * this.unit;
    for (const mote of this.dust) {
      head.copy(mote).addScaledVector(camera.position, -1 / side);
      head.sub(tail.copy(head).round());
      const opacity = 0.9 - 1.8 * head.length();
      head.multiplyScalar(side).add(camera.position);
      tail.subVectors(camera.position, previous.position).clampLength(0, this.unit).multiplyScalar(2).add(head);
      if (opacity > 0) this.screen.stage.streaks.add(tail, head, 0.008 * this.unit, dustInk, opacity);
    }
  }
}
