// Poses in doubles. The camera's position is taken from them before anything reaches the GPU, so a scene is as exact
// far from the origin as at it.
import { Matrix4, Quaternion, Vector3 } from "three";

export const unitScale = new Vector3(1, 1, 1);

export function pointOf(numbers: ArrayLike<number>, at = 0): Vector3 {
  return new Vector3(numbers[at] ?? 0, numbers[at + 1] ?? 0, numbers[at + 2] ?? 0);
}

/** Its methods leave it as it is. */
export class Pose {
  constructor(
    readonly position = new Vector3(),
    readonly turn = new Quaternion(),
  ) {}

  static of(numbers: ArrayLike<number>): Pose {
    return new Pose(pointOf(numbers), new Quaternion(numbers[3], numbers[4], numbers[5], numbers[6]).normalize());
  }

  toWorld(local: Vector3): Vector3 {
    return local.clone().applyQuaternion(this.turn).add(this.position);
  }

  /** `inner` is given in this pose's frame. */
  carry(inner: Pose): Pose {
    return new Pose(this.toWorld(inner.position), this.turn.clone().multiply(inner.turn));
  }

  inverse(): Pose {
    const turn = this.turn.clone().invert();
    return new Pose(this.position.clone().negate().applyQuaternion(turn), turn);
  }

  blend(to: Pose, share: number): Pose {
    return new Pose(this.position.clone().lerp(to.position, share), this.turn.clone().slerp(to.turn, share));
  }

  /** This pose, moved and turned about its own position as `from` is to reach `to`. */
  shifted(from: Pose, to: Pose): Pose {
    const turn = to.turn.clone().multiply(from.turn.clone().invert()).multiply(this.turn);
    return new Pose(this.position.clone().add(to.position).sub(from.position), turn);
  }

  matrix(scale = unitScale, into = new Matrix4()): Matrix4 {
    return into.compose(this.position, this.turn, scale);
  }
}
