// The four ships of space, for a hit sphere of radius 1.
import { Piece, type Point, bothSides, darkTeam, glass, gunmetal, steel, team } from "./kit";

const plating = "#d5d9de";

function engine(ship: Piece, [x, y, z]: Point, radius: number, flame: string): void {
  ship.rod(gunmetal, [x + 0.4, y, z], [x, y, z], 0.85 * radius, radius, 12);
  ship.rod({ glow: flame }, [x, y, z], [x - 2 * radius, y, z], 0.75 * radius, 0.1 * radius, 12);
}

function dart(): Piece {
  const ship = new Piece().loft(plating, [
    [1.15, 0, 0.01, 0.01],
    [0.3, 0, 0.13, 0.11],
    [-0.6, 0, 0.19, 0.16],
  ]);
  ship.ball(glass, [0.1, 0, 0.1], [0.3, 0.08, 0.09]);
  bothSides((side) => {
    ship.wing(team, [
      [0.35, -0.6, 0.1 * side, 0, 0.08],
      [-0.6, -0.8, 0.65 * side, -0.08, 0.02],
    ]);
    ship.rod(steel, [-0.8, 0.65 * side, -0.08], [-0.2, 0.65 * side, -0.08], 0.03, 0.012);
  });
  ship.fin(team, 0, 0.03, [
    [-0.15, 0.1],
    [-0.62, 0.1],
    [-0.82, 0.5],
    [-0.68, 0.5],
  ]);
  engine(ship, [-0.8, 0, 0], 0.16, "#7fdcff");
  return ship;
}

function falcon(): Piece {
  const ship = new Piece();
  ship.wedge(plating, [
    [0.95, 0.04, -0.04],
    [0.3, 0.2, 0],
    [0.2, 0.08, 0.16],
    [-0.6, 0.12, 0.14],
    [-0.65, 0.22, -0.02],
    [0, 0.1, -0.13],
  ]);
  ship.ball(glass, [0.32, 0, 0.1], [0.25, 0.09, 0.09]);
  bothSides((side) => {
    ship.wing(team, [
      [-0.1, -0.65, 0.15 * side, 0, 0.09],
      [0.28, 0.02, 0.95 * side, 0.08, 0.03],
    ]);
    ship.wing(darkTeam, [
      [-0.35, -0.68, 0.26 * side, 0.1, 0.04],
      [-0.68, -0.82, 0.45 * side, 0.48, 0.03],
    ]);
    ship.gun([0, 0.93 * side, 0.08], 0.55, 0.018);
    engine(ship, [-0.75, 0.26 * side, 0], 0.13, "#ffb45e");
  });
  return ship;
}

function manta(): Piece {
  const ship = new Piece()
    .ball(plating, [0.05, 0, 0], [0.6, 0.34, 0.16], 16)
    .ball(glass, [0.3, 0, 0.09], [0.2, 0.16, 0.08]);
  bothSides((side) => {
    ship.wing(team, [
      [0.55, -0.5, 0.15 * side, 0, 0.2],
      [0.3, -0.4, 0.6 * side, 0, 0.1],
      [-0.3, -0.52, 1.02 * side, -0.12, 0.02],
    ]);
    ship.rod(steel, [0.4, 0.22 * side, 0], [0.85, 0.15 * side, -0.03], 0.07, 0.015);
    engine(ship, [-0.58, 0.2 * side, 0], 0.08, "#8dffc4");
    engine(ship, [-0.54, 0.42 * side, 0], 0.06, "#8dffc4");
  });
  return ship.rod(darkTeam, [-0.4, 0, 0.03], [-1.1, 0, 0.12], 0.07, 0.01);
}

function wasp(): Piece {
  const ship = new Piece()
    .ball(glass, [0.55, 0, 0], [0.24, 0.18, 0.17])
    .ball(plating, [0.15, 0, 0], [0.34, 0.22, 0.22]);
  ship.ball("#e6b422", [-0.42, 0, 0], [0.4, 0.26, 0.26], 14);
  for (const [x, radius] of [
    [-0.32, 0.262],
    [-0.52, 0.256],
  ] as const)
    ship.rod(gunmetal, [x, 0, 0], [x - 0.08, 0, 0], radius, radius, 14);
  bothSides((side) =>
    bothSides((rise) => {
      ship.wing(team, [
        [0.32, -0.02, 0.12 * side, 0.08 * rise, 0.06],
        [0, -0.38, 0.78 * side, 0.45 * rise, 0.03],
      ]);
      ship.gun([-0.36, 0.78 * side, 0.45 * rise], 0.7, 0.02);
    }),
  );
  engine(ship, [-0.86, 0, 0], 0.13, "#e79bff");
  return ship;
}

export const ships = { dart, falcon, manta, wasp };
