// Puts one instant of a recording on the stage.
import { Vector3 } from "three";
import { colourOf } from "../../render/colour";
import { Canopy } from "../../render/canopy";
import { fieldEdges } from "../../render/field";
import { Scenery } from "../../render/scenery";
import { Stage } from "../../render/stage";
import type { Ink } from "../../render/streaks";
import type { Viewpoint } from "../cameras";
import type { Recording } from "../data/recording";
import type { Instant } from "../instant";
import { palette } from "../palette";
import type { Player } from "../player";
import { addBlocks, addGhostBlocks } from "./blocks";
import { DiagramMaterials } from "./diagram_materials";
import { addCages, addDrawnHulls, addInnards, addJudgedHull, addTrueHulls } from "./hulls";
import { addTracers } from "./tracers";

const sun = new Vector3(0.35, -0.45, 0.82).normalize();
const edgeInk: Ink = { colour: colourOf(palette.block), leastPixels: 0.5, softness: 0, glow: 0, fade: 0 };

export class InstantStage {
  private readonly materials = new DiagramMaterials();
  private readonly canopy = new Canopy(this.materials);
  private readonly stage: Stage;
  private readonly scenery: Scenery;
  private readonly edges: [Vector3, Vector3][];

  constructor(canvas: HTMLCanvasElement, { header, level }: Recording) {
    // The picture is kept, since a paused one is not drawn again.
    this.stage = new Stage(this.materials, { canvas, antialias: true, preserveDrawingBuffer: true });
    this.scenery = new Scenery(level, this.materials);
    this.edges = fieldEdges(header.fieldHalfSize);
  }

  setSize(width: number, height: number, pixelRatio: number): void {
    this.stage.setSize(width, height, pixelRatio);
  }

  draw(player: Player, instant: Instant, viewpoint: Viewpoint): void {
    const { stage, materials } = this;
    const { solids, ghosts } = stage;
    const { level } = player.recording;
    materials.light.viewUp.value.set(0, 0, 1).transformDirection(viewpoint.camera.matrixWorldInverse);
    materials.light.viewSun.value.copy(sun).transformDirection(viewpoint.camera.matrixWorldInverse);

    stage.begin(viewpoint);
    this.canopy.add(solids, viewpoint, viewpoint.inside);
    addDrawnHulls(solids, materials, instant, viewpoint);
    addBlocks(solids, materials, level, viewpoint);
    this.scenery.add(stage.backdrop, viewpoint);
    for (const [from, to] of this.edges) stage.streaks.add(from, to, 0, edgeInk);
    addTracers(stage.streaks, player);
    stage.draw(viewpoint, player.blur);

    if (player.shows.truth) addTrueHulls(ghosts, materials, instant, viewpoint);
    stage.drawGhosts(viewpoint, true);
    addGhostBlocks(ghosts, materials, level, viewpoint, player.evidence.cover?.obstacle?.block);
    addCages(ghosts, materials, instant, viewpoint);
    addInnards(ghosts, materials, instant, viewpoint);
    stage.drawGhosts(viewpoint, false);
    if (player.shows.judged) addJudgedHull(ghosts, materials, instant, viewpoint);
    stage.drawGhosts(viewpoint, true);
  }

  dispose(): void {
    this.stage.dispose();
  }
}
