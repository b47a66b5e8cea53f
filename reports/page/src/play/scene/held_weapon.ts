// The weapon in a soldier's hands, which shows gun kick and visual recoil.
import { MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import { unitScale } from "../../render/pose";
import { lens } from "../../render/view";
import type { Body } from "../host/frame";
import type { HeldWeapon, HudState } from "../host/protocol";
import type { ModelLibrary } from "../models/library";
import { type PlayerCamera, turnOf } from "./cameras";
import type { Screen } from "./screen";

/** It is drawn this much smaller and nearer, which looks the same and never pokes into a wall. */
const shrink = 0.3;
const scale = new Vector3().setScalar(shrink);
const [now, before, inView, turn, place] = [
  new Matrix4(),
  new Matrix4(),
  new Matrix4(),
  new Quaternion(),
  new Vector3(),
];
const fromLens = lens.turn.clone().invert();
const isSelected = ({ selected }: HeldWeapon) => selected;

export class WeaponInHand {
  readonly muzzle = new Vector3();
  private lowered = 0;
  private sighted = 0;
  private sway = 0;

  constructor(
    private readonly screen: Screen,
    private readonly library: ModelLibrary,
  ) {}

  add(view: PlayerCamera, body: Body, name: string, hud: HudState | undefined, elapsedS: number): void {
    const weapon = hud?.weapons.find(isSelected);
    const isReloading = weapon !== undefined && weapon.ready < 1;
    this.lowered = MathUtils.damp(this.lowered, isReloading ? 1 : 0, 10, elapsedS);
    this.sighted = MathUtils.damp(this.sighted, (hud?.zoom ?? 1) > 1 ? 1 : 0, 18, elapsedS);
    this.sway += 1.6 * body.now.pose.position.distanceTo(body.before.pose.position);
    const hip = 1 - this.sighted;
    const side = Math.min(1, this.screen.width / this.screen.height);
    place.set(
      0.27 * hip - (hud?.recoilM ?? 0),
      hip * (0.004 * Math.sin(this.sway) - 0.24 * side),
      -0.145 * hip - 0.02 * this.lowered,
    );
    turnOf(hud?.gunKick[0] ?? 0, (hud?.gunKick[1] ?? 0) - 0.25 * this.lowered, turn);
    inView.compose(place.applyQuaternion(turn).multiplyScalar(shrink), turn, scale);
    view.pose.matrix(unitScale, now).multiply(inView);
    before
      .compose(view.previous.position, turn.multiplyQuaternions(view.previous.turn, fromLens), unitScale)
      .multiply(inView);
    this.muzzle.set(0.85, 0, -0.07).applyMatrix4(now);

    const { backdrop } = this.screen.stage;
    const model = this.library.shippedModel(weapon && weapon.label in SHIPPED_MODELS ? weapon.label : name);
    backdrop.tint.set(1, 1, 1, 0);
    if (model) for (const { geometry } of model) backdrop.add(geometry, this.screen.materials.model(null), now, before);
  }
}
