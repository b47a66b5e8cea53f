// The level's walls: solid, or as ghosts where they would hide what the camera looks at.
import { type Part, encloses } from "../../render/hull";
import { type Level, meeting } from "../../render/level";
import { Pose } from "../../render/pose";
import type { ShapeScene } from "../../render/shapes";
import type { Viewpoint } from "../cameras";
import type { DiagramMaterials } from "./diagram_materials";

const world = new Pose();

/** It holds the camera, or hides what a camera that stands off looks at. */
function isInTheWay(block: Part, { camera, centre, inside }: Viewpoint): boolean {
  return encloses(block, camera.position) || (!inside && meeting(block, centre, camera.position) !== undefined);
}

export function addBlocks(shapes: ShapeScene, materials: DiagramMaterials, level: Level, viewpoint: Viewpoint): void {
  for (const block of level.blocksNear(viewpoint.centre)) {
    if (!isInTheWay(block, viewpoint)) shapes.addPart(block, materials.block, world);
  }
}

/** The blocks that `addBlocks` leaves out, and the outline of the one that gave `cover`. */
export function addGhostBlocks(
  shapes: ShapeScene,
  materials: DiagramMaterials,
  level: Level,
  viewpoint: Viewpoint,
  cover?: Part,
): void {
  for (const block of level.blocksNear(viewpoint.centre)) {
    if (block === cover) shapes.addPart(block, materials.cover, world);
    else if (isInTheWay(block, viewpoint)) shapes.addPart(block, materials.innard, world);
  }
}
