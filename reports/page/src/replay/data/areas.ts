import { Quaternion, Vector3 } from "three";
import type { Area } from "./payload";
import { pointOf } from "../../render/pose";

const pieces = 48;

/** The curves that outline an area: three circles of a sphere, or a cone's rim and two sectors through its axis. */
export function outlineOf({ centre, radius, axis, halfAngle }: Area): Vector3[][] {
  const isCone = axis.length > 0;
  const ahead = new Vector3(1, 0, 0);
  const turn = new Quaternion().setFromUnitVectors(ahead, isCone ? pointOf(axis).normalize() : ahead);
  const pointAt = (offAxis: number, around: number) =>
    new Vector3(Math.cos(offAxis), Math.sin(offAxis) * Math.cos(around), Math.sin(offAxis) * Math.sin(around))
      .applyQuaternion(turn)
      .multiplyScalar(radius)
      .add(pointOf(centre));
  const arc = (half: number, place: (angle: number) => Vector3) =>
    Array.from({ length: pieces + 1 }, (_, i) => place(half * ((2 * i) / pieces - 1)));
  const apex = () => (isCone ? [pointOf(centre)] : []);
  const sectors = [0, Math.PI / 2].map((around) => [
    ...apex(),
    ...arc(isCone ? halfAngle : Math.PI, (offAxis) => pointAt(offAxis, around)),
    ...apex(),
  ]);
  return [...sectors, arc(Math.PI, (around) => pointAt(isCone ? halfAngle : Math.PI / 2, around))];
}
