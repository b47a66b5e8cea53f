// Who is where: a name over each player in sight, an arrow to the nearest enemy out of it, and a radar.
import { Vector3 } from "three";
import type { Level } from "../../render/level";
import type { Body, Frame } from "../host/frame";
import { colours } from "../palette";
import { type PlayerCamera, distanceToBlocks } from "../scene/cameras";
import { isDrawn, walks } from "../scene/cast";
import type { HudPen } from "./pen";

/** Walls are tested for this many players in a frame, and this many are named. The rest have only a mark. */
const [testsInFrame, mostNames] = [4, 10];
const clearPixels = 45;
const [point, forward] = [new Vector3(), new Vector3()];
const [friendInk, enemyInk] = ["#9cc6ff", "#ff9a90"];

export class Tags {
  private names = new Map<number, string>();
  private nextTested = 0;
  /** Ranges as text, by tens of metres. */
  private readonly ranges: string[] = [];

  constructor(private readonly level: Level) {}

  nameOf(id: number): string {
    return this.names.get(id) ?? "";
  }

  rename(names: { id: number; name: string }[]): void {
    this.names = new Map(names.map(({ id, name }) => [id, name]));
  }

  draw(pen: HudPen, view: PlayerCamera, { drawn, self }: Frame): void {
    if (!self) return;
    this.testWalls(view, drawn.all, self);
    const { at, context } = pen;
    let named = 0;
    let nearest: Body | undefined;
    for (const body of drawn.all) {
      if (body === self || !body.isPlayer || !body.alive) continue;
      const range = body.middle.distanceTo(self.middle);
      if (!body.friendly && (!nearest || range < nearest.middle.distanceTo(self.middle))) nearest = body;
      if (body.isHidden || !pen.project(body.middle)) continue;
      const y =
        at.y - 8 - ((walks(body.kind) || body.kind.isBall ? 1 : 0.45) * body.kind.radius * pen.focalLength) / at.z;
      // Under the sight, a tag would hide what the player aims at.
      if (view.name !== "top" && Math.hypot(at.x - pen.width / 2, y - pen.height / 2) < clearPixels) continue;
      const ink = body.friendly ? friendInk : enemyInk;
      context.moveTo(at.x - 4, y - 4);
      context.lineTo(at.x, y);
      context.lineTo(at.x + 4, y - 4);
      pen.stroke(ink, 2);
      if (named++ >= mostNames) continue;
      const showsRange = range > 100 && range < 20_000 && view.name !== "top";
      const tens = Math.round(range / 10);
      if (showsRange) pen.write((this.ranges[tens] ??= `${10 * tens} m`), at.x, y - 9, "#ffffff");
      pen.write(this.nameOf(body.id), at.x, y - (showsRange ? 23 : 9), ink);
    }
    if (nearest && !walks(self.kind) && !pen.project(nearest.middle)) this.pointAt(pen);
  }

  /** The player's forward is up, but under the view from above. */
  drawRadar(pen: HudPen, view: PlayerCamera, { drawn, self, head }: Frame): void {
    if (!self || head.killCam) return;
    const { context } = pen;
    const radius = Math.min(62, 0.115 * Math.min(pen.width, pen.height));
    const centre = radius + 12;
    const scale = radius / (self.kind.radius * (self.kind.type.canopy >= 0 ? 150 : walks(self.kind) ? 36 : 70));
    forward.set(1, 0, 0).applyQuaternion(view.pose.turn);
    if (view.name === "top") forward.set(0, 1, 0);
    context.save();
    context.translate(centre, centre);
    context.fillStyle = "rgba(10, 15, 23, 0.55)";
    pen.circle(0, 0, radius);
    context.fill();
    pen.circle(0, 0, radius / 2);
    pen.stroke("#ffffff", 1, 0.3);
    context.moveTo(-3, 3);
    context.lineTo(0, -4);
    context.lineTo(3, 3);
    pen.stroke("#ffffff", 1.5);
    pen.circle(0, 0, radius + 3);
    context.clip();
    context.beginPath();
    context.rotate(Math.atan2(forward.y, forward.x) - Math.PI / 2);
    const zone = head.hud?.zone;
    if (zone) {
      pen.circle(
        ((zone[0] ?? 0) - self.middle.x) * scale,
        (self.middle.y - (zone[1] ?? 0)) * scale,
        (zone[2] ?? 0) * scale,
      );
      pen.stroke(colours.zone, 2);
    }
    for (const body of drawn.all) {
      if (body === self || !body.alive || !isDrawn(body)) continue;
      point.subVectors(body.middle, self.middle).setZ(0).multiplyScalar(scale);
      if (!body.isPlayer && point.length() > radius) continue;
      const size = body.isPlayer ? 5 : 2;
      point.clampLength(0, radius - 2);
      context.fillStyle = !body.isPlayer ? "#c8c2b4" : body.friendly ? colours.friend : colours.enemy;
      context.fillRect(point.x - size / 2, -point.y - size / 2, size, size);
    }
    context.restore();
  }

  /** A tag must not give away a player behind a wall. */
  private testWalls({ pose, name }: PlayerCamera, bodies: Body[], self: Body): void {
    const blocks = this.level.blocksNear(self.middle);
    for (let looked = 0, tested = 0; looked < bodies.length && tested < testsInFrame; looked++) {
      const body = bodies[(this.nextTested = (this.nextTested + 1) % bodies.length)];
      if (!body?.isPlayer) continue;
      body.isHidden =
        name !== "top" && !body.friendly && distanceToBlocks(blocks, pose.position, body.middle) < Infinity;
      tested++;
    }
  }

  /** Toward the pen's point, from a circle about the screen's centre. */
  private pointAt(pen: HudPen): void {
    const { at, context, width, height } = pen;
    const angle = Math.atan2(at.y - height / 2, at.x - width / 2);
    const reach = 0.36 * Math.min(width, height);
    context.save();
    context.translate(width / 2, height / 2);
    context.rotate(angle);
    context.moveTo(reach, -8);
    context.lineTo(reach + 9, 0);
    context.lineTo(reach, 8);
    context.restore();
    pen.stroke(colours.enemy, 3);
  }
}
