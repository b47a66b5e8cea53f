// Where the camera is in this frame, and where it would have been in the one before.
import { MathUtils, Matrix4, OrthographicCamera, PerspectiveCamera, Quaternion, Vector3 } from "three";
import type { Kind } from "./data/hull";
import { Pose, pointOf } from "./data/pose";
import { firstStrike } from "./data/recording";
import type { Body, Stance } from "./data/tracks";
import type { Instant } from "./instant";
import type { Player } from "./player";

/** In a hull's radii. Two poses further apart than this are not shown together. */
const farApart = 24;
const up = new Vector3(0, 0, 1);
/** A body looks along +x with +z up, and a three.js camera along -z with +y up. */
const lens = new Pose(
  new Vector3(),
  new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), new Vector3(1, 0, 0), up)),
);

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

export interface Viewpoint {
  camera: PerspectiveCamera | OrthographicCamera;
  previous: Pose;
  /** What it looks at. */
  centre: Vector3;
  /** The height of the picture there, in metres. */
  span: number;
  /** The body that the camera is fixed to, and the same if it is inside it. */
  carrier?: Body;
  inside?: Body;
}

export class Cameras {
  private readonly perspective = new PerspectiveCamera();
  private readonly orthographic = new OrthographicCamera();
  /** These stay as they were when there is nothing to follow. */
  private anchor = new Vector3();
  private radius = 10;
  private gap = new Vector3();

  viewpoint(player: Player, instant: Instant, aspect: number): Viewpoint {
    const { own } = instant;
    const { camera: name, framing } = player;
    if (own && (name === "cockpit" || name === "chase")) {
      const look = new Pose(new Vector3(), turned(framing.yaw, framing.pitch));
      const radius = roomFor(own.kind);
      const chase = backFrom(
        new Vector3(0, 0, (own.kind.isBall ? 0.9 : 0.5) * radius),
        turned(0, 0.1),
        3.2 * radius * framing.zoom,
      );
      const from = ({ pose, eye }: Stance) => pose.carry(eye).carry(name === "chase" ? look.carry(chase) : look);
      const fov = name === "chase" ? 55 : MathUtils.clamp(60 * framing.zoom, 2, 100);
      const near = name === "chase" ? 0.05 * radius * framing.zoom : 0.01 * radius;
      const camera = this.place(this.widened(fov, aspect, near), from(own.now));
      const inside = name === "cockpit" ? own : undefined;
      const centre = own.now.pose.carry(own.now.eye).position;
      return { camera, previous: from(own.before).carry(lens), centre, span: radius, carrier: own, inside };
    }

    const moved = this.follow(player, instant);
    const centre = this.anchor.clone().add(framing.pan);
    const { round } = player;
    const way =
      round && pointOf(firstStrike(round).point).sub(pointOf((round.flight ?? round.serverFlight)?.origin ?? []));
    let camera: Viewpoint["camera"], pose: Pose, span: number;
    if (name === "top") {
      span = MathUtils.clamp(2.8 * (way?.length() ?? Infinity), 6 * this.radius, 30 * this.radius) * framing.zoom;
      const height = 5000 + span;
      const [top, right] = [span / 2, (span / 2) * aspect];
      camera = Object.assign(this.orthographic, { top, right, bottom: -top, left: -right, near: 0, far: 5 * height });
      pose = backFrom(centre, turned(Math.PI / 2, Math.PI / 2), height);
    } else {
      // From whichever side of the round's path shows more of the gap between the two poses.
      const along = Math.atan2(way?.y ?? 1, way?.x ?? 0);
      const side = Math.sin(2 * (Math.atan2(this.gap.y, this.gap.x) - along)) > 0 ? -1 : 1;
      const yaw = along + 0.9 * side + framing.yaw;
      const distance = (2.6 * this.radius + this.gap.length()) * framing.zoom;
      camera = this.widened(40, aspect, 0.02 * distance);
      pose = backFrom(centre, turned(yaw, 0.42 + framing.pitch), distance);
      span = 0.73 * distance;
    }
    const previous = new Pose(pose.position.clone().sub(moved), pose.turn).carry(lens);
    return { camera: this.place(camera, pose), previous, centre, span };
  }

  /**
   * Moves the anchor, and returns how far it went in the last drawn frame. It rides on the true pose, so that a
   * correction to the drawn one shows as that entity's own motion.
   */
  private follow({ follow, round, recording }: Player, instant: Instant): Vector3 {
    if (follow === "nothing") return new Vector3();
    const find = (id = 0) => instant.truth.get(id) ?? instant.drawn.get(id);
    const strike = follow === "target" && round ? firstStrike(round) : undefined;
    // A target that its own hit destroyed, or that had already gone, is watched where it was struck.
    const struck = strike && (instant.seen ?? instant.judged);
    const target = find(strike?.target.id);
    if (
      struck &&
      (!target || target.now.pose.position.distanceTo(struck.pose.position) > farApart * struck.kind.radius)
    ) {
      this.anchor = struck.pose.toWorld(struck.kind.middle);
      this.radius = roomFor(struck.kind);
      this.gap = new Vector3();
      return new Vector3();
    }
    const body = target ?? find(instant.own?.id) ?? instant.truth.values().next().value;
    if (!body) return new Vector3();
    this.anchor = body.now.pose.toWorld(body.kind.middle);
    this.radius = roomFor(body.kind);
    const moved = this.anchor.clone().sub(body.before.pose.toWorld(body.kind.middle));
    // Midway to where the shooter drew it, so that both are in the picture.
    const then = target && strike && recording.truth?.body(target.id, strike.time);
    const drawn = then && !round?.seen && recording.views.get(round?.client ?? 0)?.body(target.id, strike.time);
    const gap =
      then && (drawn ? drawn.now.pose.position : pointOf(strike.target.pose)).clone().sub(then.now.pose.position);
    this.gap = gap && gap.length() < farApart * body.kind.radius ? gap : new Vector3();
    this.anchor.addScaledVector(this.gap, 0.5);
    return moved.multiplyScalar(instant.frameTicks);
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
