// A soldier at true size, and the weapons as their holder sees them: from the eye, along the line of sight.
import { Piece, bothSides, darkTeam, glass, gunmetal, rubber, steel, steps, team } from "./kit";

const [cloth, webbing, skin, wood, polymer] = ["#59604b", "#3a3f33", "#c79a78", "#7a5230", "#8a7b5c"];

function soldier(): Piece[] {
  const torso = new Piece("chest", [0, 0, 0], "crouch").box(cloth, [0, 0, 0.98], [0.26, 0.38, 0.26]);
  torso.wedge(team, [
    [0.15, 0.17, 1.04],
    [-0.14, 0.17, 1.04],
    [0.19, 0.2, 1.35],
    [-0.16, 0.23, 1.35],
    [0.1, 0.2, 1.53],
    [-0.12, 0.2, 1.53],
  ]);
  torso.box(darkTeam, [-0.2, 0, 1.3], [0.14, 0.3, 0.36], 0.85).box(webbing, [0, 0, 1.03], [0.31, 0.41, 0.06]);
  for (const y of [-0.11, 0, 0.11]) torso.box(webbing, [0.18, y, 1.15], [0.06, 0.09, 0.14]);
  const head = new Piece("head", [0, 0, 1.5], "aim")
    .rod(skin, [0, 0, 1.5], [0, 0, 1.62], 0.055)
    .ball(skin, [0.005, 0, 1.66], [0.1, 0.09, 0.11]);
  head.ball(team, [-0.012, 0, 1.72], [0.128, 0.12, 0.09]).box(glass, [0.085, 0, 1.675], [0.05, 0.15, 0.045]);
  head
    .rod(cloth, [0, -0.23, 1.46], [0.1, -0.26, 1.24], 0.065, 0.055)
    .rod(cloth, [0.1, -0.26, 1.24], [0.27, -0.1, 1.38], 0.052, 0.04);
  head
    .rod(cloth, [0, 0.23, 1.46], [0.24, 0.17, 1.28], 0.065, 0.055)
    .rod(cloth, [0.24, 0.17, 1.28], [0.47, -0.06, 1.42], 0.052, 0.04);
  bothSides((side) => head.ball(darkTeam, [0, 0.22 * side, 1.46], 0.082, 8));
  head
    .box(gunmetal, [0.33, -0.09, 1.47], [0.5, 0.045, 0.08])
    .box(rubber, [0.37, -0.09, 1.37], [0.06, 0.035, 0.15])
    .gun([0.55, -0.09, 1.48], 0.28, 0.012);
  const legs = [1, -1].map((side) => {
    const y = 0.1 * side;
    const leg = new Piece(side > 0 ? "left leg" : "right leg", [0, 0, 0.92], side > 0 ? "left stride" : "right stride");
    leg
      .rod(cloth, [0, y, 0.95], [0.04, y, 0.5], 0.105, 0.08)
      .rod(cloth, [0.04, y, 0.52], [-0.02, y, 0.12], 0.08, 0.062);
    return leg.ball(webbing, [0.08, y, 0.51], 0.065, 8).box(rubber, [0.03, y, 0.07], [0.27, 0.12, 0.14], 0.8);
  });
  return [torso, head, ...legs];
}

/** The grip, the two arms, and a ring sight on the line of sight. */
function held(foreGrip: number): Piece {
  const gun = new Piece().box(rubber, [0.27, 0, -0.15], [0.04, 0.03, 0.11]);
  gun
    .ball(webbing, [0.27, -0.008, -0.15], [0.045, 0.035, 0.045], 8)
    .rod(cloth, [0.25, -0.015, -0.16], [-0.15, -0.16, -0.36], 0.034, 0.05);
  gun
    .ball(webbing, [foreGrip, 0.008, -0.105], [0.05, 0.036, 0.034], 8)
    .rod(cloth, [foreGrip - 0.02, 0.02, -0.12], [0.04, 0.26, -0.4], 0.03, 0.055);
  const around = steps(0, 2 * Math.PI, 13).map((angle): [number, number, number] => [
    0.33,
    0.021 * Math.sin(angle),
    0.021 * Math.cos(angle),
  ]);
  around.slice(1).forEach((point, place) => gun.rod(rubber, around[place] ?? point, point, 0.0028, 0.0028, 5));
  return gun.box(rubber, [0.33, 0, -0.035], [0.04, 0.02, 0.03], 0.6);
}

function carbine(): Piece {
  const gun = held(0.52)
    .box(gunmetal, [0.3, 0, -0.078], [0.28, 0.04, 0.06], 0.92)
    .box(polymer, [0.53, 0, -0.075], [0.2, 0.046, 0.05], 0.9);
  for (const x of steps(0.38, 0.61, 12)) gun.box(rubber, [x, 0, -0.047], [0.01, 0.022, 0.007]);
  gun.box(polymer, [0.37, 0, -0.16], [0.06, 0.026, 0.13]).box(polymer, [0.1, 0, -0.095], [0.14, 0.036, 0.07]);
  return gun.gun([0.62, 0, -0.07], 0.17, 0.008);
}

function marksman(): Piece {
  const gun = held(0.55)
    .box(wood, [0.38, 0, -0.095], [0.66, 0.044, 0.05])
    .rod(gunmetal, [0.2, 0, -0.066], [0.45, 0, -0.066], 0.018);
  return gun.rod(steel, [0.25, 0, -0.062], [0.24, -0.05, -0.075], 0.006).gun([0.45, 0, -0.064], 0.55, 0.009);
}

function smg(): Piece {
  const gun = held(0.45)
    .box(gunmetal, [0.3, 0, -0.085], [0.24, 0.042, 0.05], 0.9)
    .box(rubber, [0.37, 0, -0.19], [0.034, 0.022, 0.18]);
  gun
    .rod(gunmetal, [0.17, 0, -0.066], [0.45, 0, -0.066], 0.019)
    .rod(polymer, [0.41, 0, -0.078], [0.53, 0, -0.074], 0.028, 0.024, 8);
  gun.rod(steel, [0.3, 0, -0.066], [0.3, 0.04, -0.06], 0.006).box(polymer, [0.08, 0, -0.105], [0.2, 0.03, 0.06], 0.8);
  return gun
    .box(rubber, [0.53, 0, -0.042], [0.008, 0.006, 0.026])
    .rod(rubber, [0.53, 0, -0.07], [0.68, 0, -0.07], 0.015);
}

function crossbow(): Piece {
  const gun = held(0.48)
    .box(wood, [0.38, 0, -0.085], [0.6, 0.038, 0.045])
    .rod("#e6b422", [0.38, 0, -0.056], [0.76, 0, -0.056], 0.005);
  bothSides((side) => {
    gun
      .rod(gunmetal, [0.67, 0, -0.07], [0.63, 0.14 * side, -0.066], 0.013, 0.01)
      .rod(gunmetal, [0.63, 0.14 * side, -0.066], [0.55, 0.25 * side, -0.06], 0.01, 0.006);
    gun.rod("#f1ede2", [0.55, 0.25 * side, -0.06], [0.38, 0, -0.056], 0.0018, 0.0018, 4);
  });
  return gun;
}

export const infantry = { soldier, carbine, marksman, smg, crossbow };
