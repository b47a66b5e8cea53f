import { BoxGeometry, EdgesGeometry, PlaneGeometry, Vector3 } from "three";

/** The edges of the field that a game is played in, if it has any. */
export function fieldEdges([x = 0, y = 0, z = 0]: number[]): [from: Vector3, to: Vector3][] {
  if (!(x > 0)) return [];
  const outline = new EdgesGeometry(z > 0 ? new BoxGeometry(2 * x, 2 * y, 2 * z) : new PlaneGeometry(2 * x, 2 * y));
  // Clear of the ground, which it would flicker against.
  const ends = outline.translate(0, 0, x / 500).getAttribute("position");
  const end = (place: number) => new Vector3().fromBufferAttribute(ends, place);
  return Array.from({ length: ends.count / 2 }, (_, edge) => [end(2 * edge), end(2 * edge + 1)]);
}
