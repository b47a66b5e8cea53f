import { Matrix4, type OrthographicCamera, type PerspectiveCamera, Quaternion, Vector3 } from "three";
import { Pose } from "./pose";

export const up = new Vector3(0, 0, 1);

/** A body looks along +x with +z up, and a three.js camera along -z with +y up. */
export const lens = new Pose(
  new Vector3(),
  new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), new Vector3(1, 0, 0), up)),
);

export interface View {
  camera: PerspectiveCamera | OrthographicCamera;
  /** The camera's pose in the frame before. */
  previous: Pose;
  /** What it looks at. */
  centre: Vector3;
}
