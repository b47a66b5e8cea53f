// The arena's seven tanks, for a hit sphere of radius 1. Each has its own outline from above.
import { Piece, bothSides, darkTeam, glass, gunmetal, rubber, steel, steps, team } from "./kit";

const [lamp, stripe] = [{ glow: "#fff2c0" }, "#f1ede2"];

function scout(): Piece {
  const tank = new Piece();
  for (const x of [-0.52, 0, 0.52]) tank.wheels(x, 0.48, 0.21, 0.2);
  tank.wedge(team, [
    [0.95, 0.1, 0.3],
    [0.6, 0.36, 0.16],
    [-0.75, 0.36, 0.16],
    [-0.8, 0.38, 0.4],
    [-0.6, 0.3, 0.52],
    [0.35, 0.3, 0.52],
  ]);
  tank.box(glass, [0.42, 0, 0.5], [0.16, 0.36, 0.07], 0.7);
  tank.rod(stripe, [-0.15, 0, 0.5], [-0.15, 0, 0.7], 0.26, 0.19, 6).gun([0, 0, 0.62], 0.7, 0.03);
  return tank.rod(gunmetal, [-0.62, 0.22, 0.5], [-0.75, 0.22, 1.15], 0.012).ball(lamp, [-0.75, 0.22, 1.15], 0.035, 6);
}

function ranger(): Piece {
  const tank = new Piece().tracks(-0.78, 0.78, 0.48, 0.25, 0.32, 5);
  tank.wedge(darkTeam, [
    [0.8, 0.36, 0.22],
    [-0.74, 0.36, 0.12],
    [0.6, 0.36, 0.12],
    [-0.74, 0.4, 0.44],
    [0.45, 0.4, 0.44],
  ]);
  tank.ball(team, [0, 0, 0.48], [0.42, 0.36, 0.25], 14).gun([0.3, 0, 0.58], 0.78, 0.042);
  tank.rod(stripe, [-0.1, 0.1, 0.68], [-0.1, 0.1, 0.77], 0.11);
  for (const x of steps(-0.68, -0.5, 3)) tank.box(rubber, [x, 0, 0.45], [0.05, 0.5, 0.02]);
  return tank;
}

function brawler(): Piece {
  const tank = new Piece().tracks(-0.68, 0.55, 0.54, 0.34, 0.36, 4);
  tank.box(darkTeam, [-0.05, 0, 0.32], [1.15, 0.78, 0.34], 0.92).box(team, [-0.12, 0, 0.62], [0.7, 0.74, 0.28], 0.8);
  bothSides((side) => {
    tank.gun([0.15, 0.16 * side, 0.63], 0.55, 0.055);
    tank.hull("#e6b422", [
      [0.98, 0, 0.02],
      [0.68, 0.74 * side, 0.02],
      [0.8, 0, 0.38],
      [0.58, 0.72 * side, 0.34],
      [0.55, 0, 0.1],
    ]);
    tank.rod(steel, [-0.58, 0.24 * side, 0.4], [-0.64, 0.24 * side, 0.82], 0.05);
  });
  return tank;
}

function bulwark(): Piece {
  const tank = new Piece().tracks(-0.76, 0.76, 0.5, 0.28, 0.3, 6);
  tank.box(team, [0, 0, 0.38], [1.5, 1.24, 0.26], 0.88);
  bothSides((side) => {
    for (const x of steps(-0.54, 0.54, 4)) tank.box(steel, [x, 0.63 * side, 0.33], [0.32, 0.12, 0.3], 0.9);
    tank.box(lamp, [0.71, 0.4 * side, 0.42], [0.04, 0.12, 0.06]);
  });
  tank.rod(darkTeam, [-0.08, 0, 0.5], [-0.08, 0, 0.8], 0.5, 0.4, 8).box(stripe, [-0.08, 0, 0.8], [0.66, 0.14, 0.02]);
  return tank.gun([0.3, 0, 0.66], 0.62, 0.085);
}

function hunter(): Piece {
  const tank = new Piece().tracks(-0.88, 0.5, 0.38, 0.2, 0.26, 6);
  tank.wedge(team, [
    [0.6, 0.3, 0.2],
    [-0.88, 0.42, 0.26],
    [0.35, 0.44, 0.26],
    [-0.8, 0.26, 0.56],
    [-0.15, 0.24, 0.56],
  ]);
  tank.ball(darkTeam, [0.1, 0, 0.42], [0.24, 0.15, 0.14]).gun([0.15, 0, 0.44], 1.1, 0.035);
  for (const x of [-0.65, -0.45]) tank.box(stripe, [x, 0, 0.565], [0.09, 0.46, 0.01]);
  return tank.box({ glow: "#9dff8a" }, [-0.22, 0.14, 0.6], [0.08, 0.08, 0.07]);
}

function raider(): Piece {
  const tank = new Piece().tracks(-0.82, 0.08, 0.42, 0.24, 0.3, 3).wheels(0.58, 0.4, 0.2, 0.17);
  tank.box(darkTeam, [-0.25, 0, 0.3], [1.1, 0.62, 0.26]).box(team, [0.58, 0, 0.34], [0.66, 0.52, 0.3], 0.8);
  tank.box(glass, [0.24, 0, 0.53], [0.34, 0.52, 0.18], 0.8).box(team, [0.22, 0, 0.63], [0.3, 0.44, 0.03]);
  bothSides((side) => {
    tank.box(team, [-0.42, 0.32 * side, 0.64], [0.6, 0.36, 0.24]).ball(lamp, [0.88, 0.17 * side, 0.36], 0.045, 6);
    for (const y of [0.23, 0.41]) tank.rod(stripe, [-0.12, y * side, 0.66], [0.1, y * side, 0.66], 0.07, 0.01, 6);
  });
  return tank.rod(gunmetal, [-0.42, 0, 0.4], [-0.42, 0, 0.62], 0.2);
}

function warden(): Piece {
  const tank = new Piece().tracks(-0.8, -0.2, 0.52, 0.26, 0.28, 2).tracks(0.2, 0.8, 0.52, 0.26, 0.28, 2);
  for (const x of [-0.5, 0.5]) bothSides((side) => tank.rod(steel, [0, 0, 0.45], [x, 0.5 * side, 0.3], 0.09));
  tank
    .rod(darkTeam, [0, 0, 0.25], [0, 0, 0.5], 0.42, 0.52, 6)
    .rod({ glow: "#b8f4ff" }, [0, 0, 0.5], [0, 0, 0.53], 0.42, 0.42, 14);
  tank.ball(team, [0, 0, 0.54], [0.37, 0.37, 0.3], 14);
  for (const y of [-0.13, 0, 0.13]) tank.gun([0.25, y, 0.66], y ? 0.5 : 0.68, 0.028);
  return tank.rod(stripe, [-0.16, 0, 0.82], [-0.1, 0, 0.96], 0.03, 0.17);
}

/** The ground touches the hit sphere from below, and shots fly level with its centre, so the guns stand near that. */
function grounded(tank: Piece): Piece {
  for (const { geometry } of tank.solids) geometry.scale(1, 1, 1.2).translate(0, 0, -1);
  return tank;
}

export const arenaTanks = Object.fromEntries(
  Object.entries({ scout, ranger, brawler, bulwark, hunter, raider, warden }).map(([name, make]) => [
    name,
    () => grounded(make()),
  ]),
);
