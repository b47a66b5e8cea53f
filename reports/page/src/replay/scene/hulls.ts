// Entities, from their hit shapes: solid as they were drawn, and as ghosts where they truly were and were judged.
import type { Viewpoint } from "../cameras";
import { type Part, encloses, partOf } from "../../render/hull";
import { hasSplinters } from "../data/recording";
import type { Body } from "../data/tracks";
import type { Instant } from "../instant";
import type { DiagramMaterials } from "./diagram_materials";
import type { ShapeScene } from "../../render/shapes";

/** Seen from within, a solid part would either vanish or hide all else. The near plane opens one that is close. */
function holdsCamera(body: Body, part: Part, { camera, inside }: Viewpoint): boolean {
  const margin = body.id === inside?.id ? 0 : 2 * camera.near;
  return encloses(part, body.now.pose.inverse().toWorld(camera.position), margin);
}

export function addDrawnHulls(
  shapes: ShapeScene,
  materials: DiagramMaterials,
  instant: Instant,
  viewpoint: Viewpoint,
): void {
  // Splinters show best on a dark hull.
  const opened = hasSplinters(instant.pierced?.strike) ? instant.pierced?.strike.target.id : undefined;
  for (const body of instant.drawn.values()) {
    const { now, before } = body;
    const whole = body.owner < 0 ? materials.prop : materials.drawn;
    const material = body.id === opened ? materials.opened : body.alive ? whole : materials.wreck;
    now.parts.forEach((part, place) => {
      if (holdsCamera(body, part, viewpoint)) return;
      shapes.addPart(part, material, now.pose, before.pose, before.parts[place]);
    });
  }
}

/** The parts of others that `addDrawnHulls` leaves out, as cages around the camera. */
export function addCages(
  shapes: ShapeScene,
  materials: DiagramMaterials,
  instant: Instant,
  viewpoint: Viewpoint,
): void {
  for (const body of instant.drawn.values()) {
    if (body.id === viewpoint.inside?.id) continue;
    for (const part of body.now.parts) {
      if (holdsCamera(body, part, viewpoint)) shapes.addPart(part, materials.cage, body.now.pose);
    }
  }
}

/** Part by part, since a hull may stand still while its turret turns. The margin allows for rounding. */
function coincides(one: Body, other?: Body): boolean {
  const margin = 0.004 + 0.002 * one.kind.radius;
  return one.now.parts.every((part, place) => {
    const twin = other?.now.parts[place];
    if (other?.alive !== one.alive || twin?.enabled !== part.enabled) return false;
    const [a, b] = [one.now.pose.carry(part.pose), other.now.pose.carry(twin.pose)];
    const turned = a.turn.angleTo(b.turn) * part.size.length();
    return a.position.distanceTo(b.position) + turned + part.size.distanceTo(twin.size) < margin;
  });
}

/** One that is drawn just where it truly is needs no ghost. */
export function addTrueHulls(
  shapes: ShapeScene,
  materials: DiagramMaterials,
  instant: Instant,
  { inside }: Viewpoint,
): void {
  for (const body of instant.truth.values()) {
    if (body.id === inside?.id || coincides(body, instant.drawn.get(body.id))) continue;
    for (const part of body.now.parts) shapes.addPart(part, materials.truth, body.now.pose);
  }
}

export function addJudgedHull(
  shapes: ShapeScene,
  materials: DiagramMaterials,
  { judged }: Instant,
  { inside }: Viewpoint,
): void {
  if (!judged || judged.strike.target.id === inside?.id) return;
  for (const part of judged.parts) shapes.addPart(part, materials.judged, judged.pose);
}

export function addInnards(
  shapes: ShapeScene,
  materials: DiagramMaterials,
  { pierced }: Instant,
  { inside }: Viewpoint,
): void {
  if (!pierced || pierced.strike.target.id === inside?.id) return;
  pierced.kind.type.innards.forEach(({ shape, placing, carrier }, place) => {
    const material = pierced.strike.path?.harmed.includes(place) ? materials.harmed : materials.innard;
    const part = pierced.parts[carrier];
    if (part) shapes.addPart(partOf(shape, placing), material, pierced.pose.carry(part.pose));
  });
  for (const place of pierced.strike.path?.harmedParts ?? []) {
    const part = pierced.parts[place];
    if (part) shapes.addPart(part, materials.harmed, pierced.pose);
  }
}
