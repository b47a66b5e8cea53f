// Things that nobody drives. Each is made for a sphere of radius 1 or a box of half size 1, but for the tree.
import { IcosahedronGeometry, MathUtils, Vector3 } from "three";
import { Piece, type Point, bothSides, gunmetal, steel, steps, team } from "./kit";

const warning = "#e6b422";

/** The corners of an icosahedron. */
function spreadOut(): Vector3[] {
  const corners = new IcosahedronGeometry(1).getAttribute("position");
  const all = Array.from({ length: corners.count }, (_, i) => new Vector3().fromBufferAttribute(corners, i));
  return all.filter((one, place) => all.findIndex((other) => other.distanceTo(one) < 0.01) === place);
}

function asteroid(): Piece {
  const rock = new IcosahedronGeometry(1, 5);
  MathUtils.seededRandom(7);
  const random = () => MathUtils.seededRandom() - 0.5;
  const craters = Array.from({ length: 22 }, () => ({
    at: new Vector3(random(), random(), random()).normalize(),
    size: 0.32 + 0.3 * random(),
  }));
  const points = rock.getAttribute("position");
  for (let i = 0; i < points.count; i++) {
    const point = new Vector3().fromBufferAttribute(points, i);
    const dent = craters.reduce(
      (sum, { at, size }) => sum + 0.35 * size * Math.max(0, 1 - (at.distanceTo(point) / size) ** 2),
      0,
    );
    const lumps = 0.035 * Math.sin(9 * point.x + 5 * point.z) * Math.sin(11 * point.y + 2);
    points.setXYZ(i, ...point.multiplyScalar(1.03 - Math.min(dent, 0.2) + lumps).toArray());
  }
  return new Piece().add("#8a7d70", rock);
}

function extraLife(): Piece {
  const cross = new Piece("body", [0, 0, 0], "hover");
  const bars: Point[] = [
    [1.9, 0.6, 0.6],
    [0.6, 1.9, 0.6],
    [0.6, 0.6, 1.9],
  ];
  for (const size of bars) cross.box({ glow: "#62ff9a" }, [0, 0, 1], size);
  return cross;
}

function item(): Piece {
  const crate = new Piece("body", [0, 0, 0], "hover")
    .box(team, [0, 0, 1.4], [2.2, 1.4, 1.1])
    .box(gunmetal, [0, 0, 1.98], [2.3, 1.5, 0.16]);
  bothSides((side) => crate.box({ glow: "#ffd75e" }, [0.6 * side, 0, 1.45], [0.22, 1.54, 1.26]));
  return crate;
}

function ball(): Piece {
  const made = new Piece().ball("#f1ede2", [0, 0, 0], 0.99, 20);
  for (const way of spreadOut())
    made.rod(gunmetal, way.clone().multiplyScalar(0.9).toArray(), way.toArray(), 0.36, 0.27, 5);
  return made;
}

function rocket(): Piece {
  return new Piece().ball(steel, [0, 0, 0], 0.8).rod({ glow: "#ffb45e" }, [0, 0, -0.2], [0, 0, 0.2], 1);
}

function door(): Piece {
  const made = new Piece().box("#5f7f8f", [0, 0, 0], [2, 1.6, 2]).box(warning, [0, 0, -0.1], [1.98, 1.8, 0.16]);
  bothSides((side) =>
    made.box(gunmetal, [0.94 * side, 0, 0], [0.13, 2, 2.01]).box(gunmetal, [0, 0, 0.95 * side], [2.01, 2, 0.11]),
  );
  return made;
}

function barricade(): Piece {
  const made = new Piece();
  steps(-0.8, 0.8, 5).forEach((z, place) =>
    made.box(place % 2 ? "#8f6a40" : "#a37c4e", [0, 0, z], [2, place % 2 ? 1.2 : 1.5, 0.4]),
  );
  bothSides((side) => made.box("#5e4326", [0.7 * side, 0, 0], [0.16, 2, 2.02]));
  return made;
}

function lift(): Piece {
  const made = new Piece().box(steel, [0, 0, 0], [1.8, 1.8, 2]);
  bothSides((side) =>
    made.box(warning, [0.95 * side, 0, 0], [0.1, 2, 2]).box(warning, [0, 0.95 * side, 0], [1.8, 0.1, 2]),
  );
  return made;
}

/** Of height 1. */
function tree(): Piece {
  const made = new Piece().rod("#5e4326", [0, 0, -0.05], [0, 0, 0.3], 0.03, 0.025, 5);
  for (const z of [0.16, 0.38, 0.6]) made.rod(team, [0, 0, z], [0, 0, z + 0.4], 0.3 - 0.25 * z, 0.005, 7);
  return made;
}

export const props = { asteroid, "extra life": extraLife, item, ball, rocket, door, barricade, lift, tree };
