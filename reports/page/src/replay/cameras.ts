// Where the camera is in this frame, and where it would have been in the one before.
import { MathUtils, OrthographicCamera, PerspectiveCamera, Quaternion, Vector3 } from "three";
import type { Kind } from "../render/hull";
import type { Level } from "../render/level";
import { type View, lens, up } from "../render/view";
import type { Round } from "./data/payload";
import { Pose, pointOf } from "../render/pose";
import { firstStrike, hasSplinters } from "./data/recording";
import type { Body, Stance } from "./data/tracks";
import type { Instant } from "./instant";
import type { Framing, Player } from "./player";

/** In a hull's radii. Two poses further apart than this are not shown together. */
const farApart = 24;

/** To the left, then down. */
function turned(yaw: number, pitch: number): Quaternion {
  const down = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), pitch);
  return new Quaternion().setFromAxisAngle(up, yaw).multiply(down);
}

function backFrom(point: Vector3, turn: Quaternion, distance: number): Pose {
  return new Pose(point, turn).carry(new Pose(new Vector3(-distance, 0, 0)));
}

function roomFor(kind: Kind): number {
  return kind.isBall ? 1.7 * kind.radius : kind.radius;
}

/** How much further down a camera must look, from `poseAt` of that angle, for the ground not to hide `centre`. */
function liftOver(level: Level, centre: Vector3, poseAt: (lift: number) => Pose): number {
  const isClear = ({ position }: Pose) => {
    const beneath = position.clone().addScaledVector(up, -0.15 * position.distanceTo(centre));
    return !level.groundBetween(centre, beneath, 6);
  };
  for (let lift = 0; lift < Math.PI; lift += 0.01) if (isClear(poseAt(lift))) return lift;
  return 0;
}

export interface Viewpoint extends View {
  /** The height of the picture there, in metres. */
  span: number;
  /** The pitch that was added to the user's, to keep it above the ground. */
  lift: number;
  /** The body that the camera is fixed to, and the same if it is inside it. */
  carrier?: Body;
  inside?: Body;
}

/** What the free and top-down cameras keep in the picture. */
interface Subject {
  anchor: Vector3;
  radius: number;
  /** From the body to whatever else must show: where it was drawn, or the cover before it. */
  gap: Vector3;
  /** From the chosen round's muzzle to its impact. */
  way?: Vector3;
  isCovered?: boolean;
  /** How far the anchor went in the last drawn frame. */
  moved: Vector3;
}

/** From where an entity truly was at the chosen round's impact to what else must be in the picture. */
function gapOf({ recording, evidence: { cover, witness } }: Player, round: Round, id: number): Vector3 {
  const strike = firstStrike(round);
  const truly = recording.truth?.body(id, strike.time);
  if (!truly) return new Vector3();
  const { kind, now } = truly;
  const isAsStruck = round.seen && witness === undefined;
  const drawn = isAsStruck ? undefined : recording.views.get(witness ?? round.client)?.body(id, strike.time);
  const toDrawn = (drawn?.now.pose.position ?? pointOf(strike.target.pose)).clone().sub(now.pose.position);
  if (toDrawn.length() > farApart * kind.radius || (!drawn && id !== strike.target.id)) toDrawn.set(0, 0, 0);
  const toCover = cover?.obstacle?.point.clone().sub(now.pose.toWorld(kind.middle));
  return toCover && toCover.length() > toDrawn.length() ? toCover : toDrawn;
}

/** It rides on the true pose, so that a correction to the drawn one shows as that entity's own motion. */
function subjectOf(player: Player, instant: Instant): Subject | undefined {
  const { follow, round, evidence } = player;
  const find = (id = 0) => instant.truth.get(id) ?? instant.drawn.get(id);
  const way =
    round && pointOf(firstStrike(round).point).sub(pointOf((round.flight ?? round.serverFlight)?.origin ?? []));
  const strike = follow !== "player" && round ? firstStrike(round) : undefined;
  const shooter = strike && evidence.witness !== undefined ? find(round?.shooter) : undefined;
  const watched = shooter ?? find(strike?.target.id);
  // A target that its own hit destroyed, or that had already gone, is watched where it was struck.
  const struck = strike && !shooter ? (instant.seen ?? instant.judged) : undefined;
  if (
    struck &&
    (!watched || watched.now.pose.position.distanceTo(struck.pose.position) > farApart * struck.kind.radius)
  ) {
    const anchor = struck.pose.toWorld(struck.kind.middle);
    return { anchor, radius: roomFor(struck.kind), gap: new Vector3(), way, moved: new Vector3() };
  }
  const body = watched ?? find(instant.own?.id) ?? instant.truth.values().next().value;
  if (!body) return undefined;
  const middle = body.now.pose.toWorld(body.kind.middle);
  const moved = middle.clone().sub(body.before.pose.toWorld(body.kind.middle)).multiplyScalar(instant.frameTicks);
  if (!watched || !round) return { anchor: middle, radius: roomFor(body.kind), gap: new Vector3(), way, moved };

  const gap = gapOf(player, round, body.id);
  const isCovered = evidence.cover?.obstacle !== undefined;
  const needsSurroundings = isCovered || shooter !== undefined;
  const radius = roomFor(body.kind) * (needsSurroundings ? 1.5 : hasSplinters(round.registered ?? strike) ? 0.75 : 1);
  return { anchor: middle.addScaledVector(gap, 0.5), radius, gap, way, isCovered, moved };
}

export class Cameras {
  private readonly perspective = new PerspectiveCamera();
  private readonly orthographic = new OrthographicCamera();
  /** It stays as it was when there is nothing to follow. */
  private subject: Subject = { anchor: new Vector3(), radius: 10, gap: new Vector3(), moved: new Vector3() };
  private aimedFor?: Framing;

  viewpoint(player: Player, instant: Instant, aspect: number): Viewpoint {
    const { own } = instant;
    const isRiding = own && (player.camera === "cockpit" || player.camera === "chase");
    return isRiding ? this.riding(player, own, aspect) : this.standingOff(player, instant, aspect);
  }

  private riding({ camera: name, framing, recording }: Player, own: Body, aspect: number): Viewpoint {
    const isChase = name === "chase";
    const radius = roomFor(own.kind);
    const above = new Vector3(0, 0, (own.kind.isBall ? 0.9 : 0.5) * radius);
    const seat = isChase ? backFrom(above, turned(0, 0.1), 3.2 * radius * framing.zoom) : new Pose();
    const from = ({ pose, eye }: Stance, lift: number) =>
      pose.carry(eye).carry(new Pose(new Vector3(), turned(framing.yaw, framing.pitch + lift)).carry(seat));
    const centre = own.now.pose.carry(own.now.eye).position;
    const lift = isChase ? liftOver(recording.level, centre, (angle) => from(own.now, angle)) : 0;
    const fov = isChase ? 55 : MathUtils.clamp(60 * framing.zoom, 2, 100);
    const near = isChase ? 0.05 * radius * framing.zoom : 0.01 * radius;
    const camera = this.place(this.widened(fov, aspect, near), from(own.now, lift));
    const previous = from(own.before, lift).carry(lens);
    return { camera, previous, centre, span: radius, lift, carrier: own, inside: isChase ? undefined : own };
  }

  private standingOff(player: Player, instant: Instant, aspect: number): Viewpoint {
    const { framing, follow, recording } = player;
    const followed = follow !== "nothing" || framing !== this.aimedFor ? subjectOf(player, instant) : undefined;
    this.aimedFor = framing;
    const { anchor, radius, gap, way, isCovered } = (this.subject = followed ?? this.subject);
    const centre = anchor.clone().add(framing.pan);
    centre.z = Math.max(centre.z, recording.level.heightAt(centre.x, centre.y));
    // A narrow picture stands further back, so that it loses nothing at its sides.
    const zoom = framing.zoom * Math.max(1, 1.3 / aspect);

    let camera: Viewpoint["camera"], pose: Pose, span: number;
    let lift = 0;
    if (player.camera === "top") {
      const wanted = isCovered
        ? 6 * radius
        : MathUtils.clamp(2.8 * (way?.length() ?? Infinity), 6 * radius, 30 * radius);
      span = Math.max(wanted, 1.5 * gap.length()) * zoom;
      const height = 5000 + span;
      const [top, right] = [span / 2, (span / 2) * aspect];
      camera = Object.assign(this.orthographic, { top, right, bottom: -top, left: -right, near: 0, far: 5 * height });
      pose = backFrom(centre, turned(Math.PI / 2, Math.PI / 2), height);
    } else {
      // From whichever side of the round's path shows more of the gap. Cover is seen from higher up, and side on.
      const along = Math.atan2(way?.y ?? 1, way?.x ?? 0);
      const side = Math.sin(2 * (Math.atan2(gap.y, gap.x) - along)) > 0 ? -1 : 1;
      const [yaw, pitch] = isCovered ? [1.3, 0.85] : [0.9, 0.42];
      const distance = (2.6 * radius + (isCovered ? 1.3 : 1) * gap.length()) * zoom;
      const poseAt = (angle: number) =>
        backFrom(
          centre,
          turned(along + yaw * side + framing.yaw, Math.min(pitch + framing.pitch + angle, Math.PI / 2)),
          distance,
        );
      lift = liftOver(recording.level, centre, poseAt);
      camera = this.widened(40, aspect, 0.02 * distance);
      pose = poseAt(lift);
      span = 0.73 * distance;
    }
    const moved = followed && follow !== "nothing" ? followed.moved : new Vector3();
    const previous = new Pose(pose.position.clone().sub(moved), pose.turn).carry(lens);
    return { camera: this.place(camera, pose), previous, centre, span, lift };
  }

  private widened(fov: number, aspect: number, near: number): PerspectiveCamera {
    return Object.assign(this.perspective, { fov, aspect, near, far: 2e5 });
  }

  private place<Camera extends Viewpoint["camera"]>(camera: Camera, pose: Pose): Camera {
    const { position, turn } = pose.carry(lens);
    camera.position.copy(position);
    camera.quaternion.copy(turn);
    camera.updateMatrixWorld();
    camera.updateProjectionMatrix();
    return camera;
  }
}
