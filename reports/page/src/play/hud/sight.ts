// The sight with its spread, the hit markers about it, and the way that hits on the player came from.
import { Quaternion, Vector3 } from "three";
import type { Level } from "../../render/level";
import type { Body, Frame } from "../host/frame";
import type { Controls, Hit, HudState } from "../host/protocol";
import { colours } from "../palette";
import { type PlayerCamera, distanceToBlocks, turnOf } from "../scene/cameras";
import type { HudPen } from "./pen";

const [markerS, woundS, farthestSightM] = [0.45, 1.2, 60];
const [point, way, toBody, turn] = [new Vector3(), new Vector3(), new Vector3(), new Quaternion()];

export class Sight {
  private readonly markedAtS = { predicted: -Infinity, confirmed: -Infinity, cancelled: -Infinity };
  private readonly wound = { atS: -Infinity, from: new Vector3(), isPlaced: false };
  private isFatal = false;

  constructor(private readonly level: Level) {}

  note({ verdict, byMe, onMe, shooter, outcome }: Hit, { drawn, timeS }: Frame): void {
    if (byMe) this.markedAtS[verdict] = timeS;
    if (byMe && verdict === "confirmed") this.isFatal = outcome === "fatal";
    if (!onMe || verdict !== "confirmed") return;
    const from = drawn.get(shooter)?.middle;
    this.wound.atS = timeS;
    this.wound.isPlaced = from !== undefined;
    if (from) this.wound.from.copy(from);
  }

  draw(pen: HudPen, view: PlayerCamera, frame: Frame, controls: Controls, held: { yaw: number; pitch: number }): void {
    const { self, timeS } = frame;
    const { hud, killCam } = frame.head;
    const { at } = pen;
    pen.context.beginPath();
    if (killCam && view.name === "eye") pen.spokes(pen.width / 2, pen.height / 2, 5, 12, 0);
    if (killCam) pen.stroke(colours.sight, 1.5);
    if (!self || !hud) return;
    if (!self.alive) at.set(pen.width / 2, pen.height / 2, 0);
    else if (hud.sight) this.drawGunSight(pen, view, hud.sight, controls, held);
    else this.drawCrosshair(pen, view, frame, self, hud, held);

    // A predicted hit is a thin cross. The server's word adds a bold one, or a struck-out ring.
    const { predicted, confirmed, cancelled } = this.markedAtS;
    if (timeS - predicted < markerS) {
      pen.spokes(at.x, at.y, 10, 16, Math.PI / 4);
      pen.stroke(colours.predicted, 1.5, 1 - (timeS - predicted) / markerS);
    }
    if (timeS - confirmed < markerS) {
      pen.spokes(at.x, at.y, 18, this.isFatal ? 34 : 25, Math.PI / 4);
      pen.stroke(this.isFatal ? colours.enemy : colours.confirmed, 3, 1 - ((timeS - confirmed) / markerS) ** 2);
    }
    if (timeS - cancelled < markerS) {
      pen.circle(at.x, at.y, 26);
      pen.context.moveTo(at.x - 18, at.y + 18);
      pen.context.lineTo(at.x + 18, at.y - 18);
      pen.stroke(colours.cancelled, 2.5, 1 - ((timeS - cancelled) / markerS) ** 2);
    }
    this.drawWound(pen, view, self, timeS);
  }

  /** Where the gun is laid, and a small ring where the player wants it. It leaves the pen at the first. */
  private drawGunSight(
    pen: HudPen,
    view: PlayerCamera,
    sight: number[],
    controls: Controls,
    held: { yaw: number; pitch: number },
  ): void {
    const { at } = pen;
    const range = point.fromArray(sight).distanceTo(view.eye);
    point
      .set(range, 0, 0)
      .applyQuaternion(turnOf(held.yaw, held.pitch, turn))
      .add(view.eye);
    if (controls.look === "direction" && pen.project(point)) {
      pen.circle(at.x, at.y, 7);
      pen.stroke(colours.sight, 1, 0.6);
    }
    if (!pen.project(point.fromArray(sight))) return;
    const radius = view.name === "eye" ? 42 : view.name === "top" ? 8 : 32;
    pen.circle(at.x, at.y, radius);
    pen.spokes(at.x, at.y, 0.8 * radius, radius + 7, 0);
    pen.circle(at.x, at.y, 0.6);
    pen.stroke("#ffe9a8", 1.3, 0.85);
  }

  /** From behind the soldier, it stands on whatever the line of fire meets first. */
  private drawCrosshair(
    pen: HudPen,
    view: PlayerCamera,
    frame: Frame,
    self: Body,
    hud: HudState,
    held: { yaw: number; pitch: number },
  ): void {
    const { at } = pen;
    const yaw = held.yaw + (hud.viewKick[0] ?? 0) + (hud.gunKick[0] ?? 0);
    const pitch = held.pitch + (hud.viewKick[1] ?? 0) + (hud.gunKick[1] ?? 0);
    way.set(1, 0, 0).applyQuaternion(turnOf(yaw, pitch, turn));
    let range = farthestSightM;
    if (view.name !== "eye") {
      point.copy(view.eye).addScaledVector(way, range);
      range = Math.min(
        view.name === "top" ? 8 : range,
        distanceToBlocks(this.level.blocksNear(self.middle), view.eye, point),
      );
      for (const body of frame.drawn.all) {
        const along = toBody.subVectors(body.middle, view.eye).dot(way);
        const isMet = along > 0 && toBody.addScaledVector(way, -along).length() < body.kind.radius;
        if (isMet && body !== self && body.isPlayer) range = Math.min(range, along);
      }
    }
    pen.project(point.copy(view.eye).addScaledVector(way, range));
    const gap = 3 + (Math.tan(hud.spread) * range * pen.focalLength) / at.z;
    if (hud.spread > 0 || hud.zoom <= 1) pen.spokes(at.x, at.y, gap, gap + 8, 0);
    pen.circle(at.x, at.y, 0.6);
    pen.stroke(colours.sight, 1.8);
  }

  private drawWound(pen: HudPen, view: PlayerCamera, self: Body, timeS: number): void {
    const { wound } = this;
    const left = 1 - (timeS - wound.atS) / woundS;
    if (left <= 0) return;
    way.subVectors(wound.from, self.middle).applyQuaternion(turn.copy(view.pose.turn).invert());
    const angle = Math.atan2(view.name === "top" ? -way.z : -way.x, -way.y);
    const half = wound.isPlaced ? 0.3 : Math.PI;
    pen.context.arc(pen.width / 2, pen.height / 2, 0.24 * Math.min(pen.width, pen.height), angle - half, angle + half);
    pen.stroke(colours.enemy, 7, 0.85 * left);
  }
}
