// Where the player's camera is in this frame.
import { Euler, MathUtils, OrthographicCamera, PerspectiveCamera, Quaternion, Vector3 } from "three";
import { type Kind, type Part, coreOf } from "../../render/hull";
import { type Level, distanceToBlock } from "../../render/level";
import { Pose } from "../../render/pose";
import { type View, lens } from "../../render/view";
import type { Body } from "../host/frame";
import type { CameraName, Controls, HudState } from "../host/protocol";
import { walks } from "./cast";

const angles = new Euler(0, 0, 0, "ZYX");
const [wanted, offset] = [new Quaternion(), new Vector3()];
/** How quickly a chase camera comes round behind a body that turns, per second. */
const followRate = 9;

const downward = new Quaternion().setFromEuler(new Euler(0, 0.24, 0));

export function turnOf(yaw: number, pitch: number, into: Quaternion): Quaternion {
  return into.setFromEuler(angles.set(0, -pitch, yaw));
}

/** The height of a hull's top above its middle. */
function topOf({ rest, middle }: Kind): number {
  const tops = rest.map((part) => {
    const { half, radius } = coreOf(part);
    return part.pose.position.z + Math.abs(half.clone().applyQuaternion(part.pose.turn).z) + radius;
  });
  return Math.max(...tops) - middle.z;
}

/** How far along the line from `from` to `to` the first of `blocks` stands, or infinity. */
export function distanceToBlocks(blocks: Part[], from: Vector3, to: Vector3): number {
  const length = from.distanceTo(to);
  let nearest = Infinity;
  for (const block of blocks) {
    const { position } = block.pose;
    const { x, y, z } = block.size;
    const reach = length / 2 + x + y + z;
    if (Math.abs(position.x - (from.x + to.x) / 2) > reach || Math.abs(position.y - (from.y + to.y) / 2) > reach)
      continue;
    nearest = Math.min(nearest, distanceToBlock(block, from, to));
  }
  return nearest;
}

export class PlayerCamera implements View {
  private readonly perspective = new PerspectiveCamera();
  private readonly orthographic = new OrthographicCamera();
  camera: View["camera"] = this.perspective;
  readonly previous = new Pose();
  readonly centre = new Vector3();
  /** The camera as a body would be posed: looking along +x. */
  readonly pose = new Pose();
  /** Where the followed body's own eye is. */
  readonly eye = new Vector3();
  name: CameraName = "chase";
  /** How far from `centre` shadows are worth drawing. */
  reach = 100;
  zoom = 1;
  private followed?: Body;
  /** How far above the body's middle a chase camera must be to see over it. */
  private lift = 1;

  constructor(
    private readonly level: Level,
    private readonly fieldHalfSize: number[],
  ) {}

  /** `held` is the direction that the player holds. A kill-cam has none, and looks as the body does. */
  follow(
    name: CameraName,
    body: Body,
    controls: Controls,
    held: { yaw: number; pitch: number } | undefined,
    hud: HudState | undefined,
    aspect: number,
    elapsedS: number,
  ): void {
    const { pose, previous } = this;
    const isCut = name !== this.name || body !== this.followed || body.teleported;
    const { radius } = body.kind;
    previous.position.copy(this.camera.position);
    previous.turn.copy(this.camera.quaternion);
    this.name = name;
    if (body !== this.followed) this.lift = Math.max(0.62 * radius, topOf(body.kind) + 0.3 * radius);
    this.followed = body;
    this.zoom = MathUtils.damp(this.zoom, hud?.zoom ?? 1, 18, elapsedS);
    this.eye.copy(body.eye.position).applyQuaternion(body.now.pose.turn).add(body.now.pose.position);
    this.centre.copy(body.middle);
    this.reach = Math.min(32 * radius, 45 + 22 * radius);

    const isHeld = held && controls.look === "direction" && (name === "chase" || controls.eyeFollowsLook);
    if (isHeld) turnOf(held.yaw + (hud?.viewKick[0] ?? 0), held.pitch + (hud?.viewKick[1] ?? 0), wanted);
    else if (name === "eye" || controls.eyeFollowsLook) wanted.multiplyQuaternions(body.now.pose.turn, body.eye.turn);
    else body.now.facing(wanted);

    if (name === "top") {
      this.fromAbove(radius, aspect);
    } else if (name === "eye") {
      pose.position.copy(this.eye);
      pose.turn.copy(wanted);
      this.widen(walks(body.kind) ? 68 : 60, aspect, 0.015 * radius);
    } else {
      // With nothing to aim up or down, it looks down on the ground ahead.
      if (controls.look === "none" && this.level.ground) wanted.multiply(downward);
      pose.turn.slerp(wanted, isHeld || isCut ? 1 : 1 - Math.exp(-followRate * elapsedS));
      this.chase(body);
      this.widen(58, aspect, 0.08 * radius);
    }
    const { camera } = this;
    camera.position.copy(pose.position);
    camera.quaternion.multiplyQuaternions(pose.turn, lens.turn);
    camera.updateMatrixWorld();
    camera.updateProjectionMatrix();
    if (!isCut) return;
    previous.position.copy(camera.position);
    previous.turn.copy(camera.quaternion);
  }

  private chase({ kind, middle }: Body): void {
    const { position, turn } = this.pose;
    const { radius } = kind;
    const anchor = walks(kind) ? this.eye : middle;
    if (walks(kind)) offset.set(-3.2 * radius, -0.7 * radius, 0.12 * radius);
    else offset.set(-3.7 * this.lift, 0, this.lift);
    position.copy(offset.applyQuaternion(turn)).add(anchor);
    position.z = Math.max(position.z, this.level.heightAt(position.x, position.y) + 0.25 * radius);
    // A wall behind the body brings the camera in.
    const clear = distanceToBlocks(this.level.blocksNear(middle), anchor, position) - 0.2 * radius;
    if (clear < Infinity)
      position
        .sub(anchor)
        .setLength(Math.max(clear, 0.3 * radius))
        .add(anchor);
  }

  /** It follows the body, and shows little of what lies outside the field. */
  private fromAbove(radius: number, aspect: number): void {
    const { centre, pose } = this;
    const camera = (this.camera = this.orthographic);
    camera.top = 15 * radius * Math.max(1, 0.8 / aspect);
    camera.right = camera.top * aspect;
    camera.bottom = -camera.top;
    camera.left = -camera.right;
    camera.near = 0;
    camera.far = 2e5;
    const freeX = Math.max((this.fieldHalfSize[0] || Infinity) + 8 * radius - camera.right, 0);
    const freeY = Math.max((this.fieldHalfSize[1] || Infinity) + 8 * radius - camera.top, 0);
    centre.x = MathUtils.clamp(centre.x, -freeX, freeX);
    centre.y = MathUtils.clamp(centre.y, -freeY, freeY);
    pose.position.copy(centre).z += 60 * radius;
    turnOf(Math.PI / 2, -Math.PI / 2, pose.turn);
    this.reach = 1.25 * Math.hypot(camera.top, camera.right);
  }

  /** An upright screen sees more above and below, so that it loses less at its sides. */
  private widen(fovDeg: number, aspect: number, near: number): void {
    const camera = (this.camera = this.perspective);
    const tangent = (Math.tan(MathUtils.degToRad(fovDeg / 2)) * Math.max(1, 0.75 / aspect)) / this.zoom;
    camera.fov = 2 * MathUtils.radToDeg(Math.atan(tangent));
    camera.aspect = aspect;
    camera.near = near;
    camera.far = 2e5;
  }
}
