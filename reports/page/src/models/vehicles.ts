// Vehicles at their true size in metres, which follow the hit shapes in sim/data.
import { Piece, bothSides, darkTeam, glass, gunmetal, rubber, steel, steps, team } from "./kit";

function hurricane(): Piece[] {
  const [green, earth, sky] = ["#5c6b43", "#8a7350", "#c9d3c0"];
  const body = new Piece();
  body.loft(green, [
    [2.6, 0, 0.33, 0.33],
    [2, 0, 0.46, 0.48],
    [0.9, -0.05, 0.52, 0.64],
    [-1.7, -0.03, 0.52, 0.66],
  ]);
  body.loft(earth, [
    [-1.45, 0.14, 0.52, 0.82],
    [-3.6, 0.14, 0.4, 0.56],
  ]);
  body.loft(team, [
    [-3.6, 0.14, 0.4, 0.56],
    [-4.4, 0.15, 0.33, 0.46],
  ]);
  body.loft(green, [
    [-4.4, 0.15, 0.33, 0.46],
    [-6.4, 0.18, 0.08, 0.22],
  ]);
  body.box(sky, [-0.6, 0, -0.85], [1.3, 0.75, 0.36]).rod(gunmetal, [-2.1, 0, 0.8], [-2.2, 0, 1.5], 0.025);
  body.fin(team, 0, 0.1, [
    [-5.2, 0.4],
    [-5.85, 1.6],
    [-6.2, 1.8],
    [-6.6, 1.6],
    [-6.8, 0.8],
    [-6.5, 0],
  ]);
  body.box(rubber, [0.05, 0, 0.58], [0.2, 0.5, 0.16], 0.8);
  bothSides((side) => {
    body.wing(earth, [
      [1.05, -1.45, 0.3 * side, -0.5, 0.44],
      [1.03, -1.42, 2 * side, -0.49, 0.42],
    ]);
    body.wing(green, [
      [1.03, -1.42, 2 * side, -0.49, 0.42],
      [0.68, -1.08, 4.9 * side, -0.31, 0.24],
    ]);
    body.wing(team, [
      [0.68, -1.08, 4.9 * side, -0.31, 0.24],
      [0.5, -0.9, 5.7 * side, -0.26, 0.16],
      [0.1, -0.5, 6.1 * side, -0.24, 0.05],
    ]);
    body.wing(earth, [
      [-5.15, -6.4, 0, 0.3, 0.14],
      [-5.5, -6.35, 1.4 * side, 0.3, 0.09],
      [-5.8, -6.15, 1.7 * side, 0.3, 0.03],
    ]);
    for (const [paint, radius, z] of [
      [team, 0.6, -0.235],
      ["#f1ede2", 0.36, -0.23],
      [darkTeam, 0.2, -0.225],
    ] as const)
      body.rod(paint, [-0.05, 3.8 * side, -0.36], [-0.05, 3.8 * side, z + 0.03], radius, radius, 16);
    for (const x of steps(1.3, 2, 3)) body.rod("#4a3528", [x, 0.4 * side, 0.2], [x - 0.22, 0.56 * side, 0.2], 0.06);
    for (const y of steps(2.1, 2.7, 4)) body.rod(rubber, [0.7, y * side, -0.45], [1.1, y * side, -0.45], 0.03, 0.03, 6);
  });
  const cockpit = new Piece("cockpit").loft("#5f8fae", [
    [0.15, 0.55, 0.2, 0.1],
    [-0.35, 0.68, 0.33, 0.36],
    [-1.5, 0.66, 0.31, 0.34],
  ]);
  for (const x of [-0.35, -0.9])
    cockpit.loft(green, [
      [x, 0.68, 0.34, 0.37],
      [x - 0.06, 0.68, 0.34, 0.37],
    ]);
  const propeller = new Piece("propeller", [2.7, 0, 0], "spin").loft(team, [
    [2.6, 0, 0.33, 0.33],
    [2.9, 0, 0.24, 0.24],
    [3.15, 0, 0.02, 0.02],
  ]);
  for (const angle of [0, 2.094, 4.189])
    propeller.rod(rubber, [2.75, 0, 0], [2.75, 1.6 * Math.sin(angle), 1.6 * Math.cos(angle)], 0.05, 0.02, 5);
  return [body, cockpit, propeller];
}

function is2(): Piece[] {
  const [green, worn] = ["#62714a", "#525f3f"];
  const body = new Piece().tracks(-3.15, 3.15, 1.2, 0.65, 1.02, 6).box(worn, [-0.25, 0, 0.75], [5.7, 1.7, 0.7]);
  body.wedge(green, [
    [-3.1, 1.35, 1.1],
    [-2.7, 1.25, 1.6],
    [1.5, 1.25, 1.6],
    [2, 1.35, 1.1],
    [2, 0.8, 1.6],
    [2.9, 0.8, 1.1],
  ]);
  body.wedge(worn, [
    [2.9, 0.8, 1.1],
    [2.55, 0.8, 0.45],
    [2, 0.8, 0.45],
    [2, 0.8, 1.1],
  ]);
  bothSides((side) => {
    body.box(worn, [0, 1.22 * side, 1.1], [6.2, 0.68, 0.05]).box(team, [2.65, 1.22 * side, 1.13], [0.8, 0.68, 0.04]);
    for (const x of [-2.7, -1.6]) body.rod(darkTeam, [x, 1.38 * side, 1.42], [x + 0.9, 1.38 * side, 1.42], 0.22);
    body.ball({ glow: "#fff2c0" }, [2.3, 0.62 * side, 1.52], 0.09, 6);
  });
  for (const x of steps(-2.5, -1.3, 5)) body.box(rubber, [x, 0, 1.61], [0.14, 1.7, 0.03]);
  const turret = new Piece("turret");
  const ring = (z: number, share: number) =>
    steps(0, Math.PI, 9).map((angle): [number, number, number] => [
      0.5 + 1.32 * share * Math.cos(angle),
      1.03 * share * Math.sin(angle) ** 0.7,
      z,
    ]);
  turret.wedge(green, [...ring(1.6, 0.94), ...ring(1.85, 1)]).wedge(team, [...ring(1.85, 1), ...ring(2.08, 0.96)]);
  turret.wedge(green, [...ring(2.08, 0.96), ...ring(2.3, 0.88), ...ring(2.4, 0.74)]);
  turret
    .rod(worn, [0.1, 0.4, 2.35], [0.1, 0.4, 2.62], 0.36, 0.32)
    .rod(worn, [0.3, -0.42, 2.35], [0.3, -0.42, 2.46], 0.28);
  turret.rod(gunmetal, [-0.3, -0.55, 2.3], [-0.45, -0.55, 3.7], 0.014, 0.008, 5);
  const gun = new Piece("barrel")
    .rod(worn, [1.75, -0.6, 1.98], [1.75, 0.6, 1.98], 0.35, 0.35, 12)
    .gun([1.9, 0, 1.98], 4.6, 0.09, green);
  return [body, turret, gun];
}

function jeep(): Piece[] {
  const sand = "#b29a68";
  const body = new Piece().wheels(1.05, 0.78, 0.37, 0.26, sand).wheels(-1.05, 0.78, 0.37, 0.26, sand);
  body
    .box(gunmetal, [0, 0, 0.34], [3.2, 1.3, 0.14])
    .box(sand, [1.2, 0, 0.6], [0.75, 1.25, 0.4], 0.93)
    .box(sand, [-0.9, 0, 0.6], [1.35, 1.4, 0.4]);
  bothSides((side) => {
    body.box(sand, [0.3, 0.72 * side, 0.52], [1.1, 0.1, 0.3]).box(sand, [1.08, 0.76 * side, 0.78], [0.9, 0.3, 0.04]);
    body
      .box(sand, [-1.05, 0.76 * side, 0.78], [0.9, 0.3, 0.04])
      .box("#4a3528", [0.1, 0.36 * side, 0.7], [0.12, 0.48, 0.6]);
    body
      .rod(steel, [0.9, 0.6 * side, 0.8], [0.8, 0.6 * side, 1.25], 0.025)
      .ball({ glow: "#fff2c0" }, [1.56, 0.42 * side, 0.64], 0.09, 8);
  });
  return [body.rod(steel, [0.8, -0.6, 1.25], [0.8, 0.6, 1.25], 0.025).box(glass, [1.57, 0, 0.58], [0.02, 0.5, 0.26])];
}

export const vehicles = { hurricane, is2, jeep };
