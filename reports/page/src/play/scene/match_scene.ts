// Puts one frame of a match on the stage.
import { Canopy } from "../../render/canopy";
import type { Frame } from "../host/frame";
import type { World } from "../host/protocol";
import type { ModelLibrary } from "../models/library";
import { PlayerCamera } from "./cameras";
import { Cast, isDrawn, walks } from "./cast";
import { Effects } from "./effects";
import { WeaponInHand } from "./held_weapon";
import type { Screen } from "./screen";
import { Surroundings } from "./surroundings";

export class MatchScene {
  readonly view: PlayerCamera;
  readonly surroundings: Surroundings;
  private readonly cast: Cast;
  private readonly effects: Effects;
  private readonly canopy: Canopy;
  private readonly weapon: WeaponInHand;

  /** `unit` is the radius of the player's vehicle. */
  constructor(
    private readonly screen: Screen,
    library: ModelLibrary,
    private readonly world: World,
    unit: number,
  ) {
    screen.stage.release();
    this.surroundings = new Surroundings(screen, library, world.header, unit);
    this.view = new PlayerCamera(this.surroundings.level, world.header.fieldHalfSize);
    this.cast = new Cast(screen, library, world.header, world.vehicles);
    this.effects = new Effects(world.weapons, unit);
    this.canopy = new Canopy(screen.materials);
    this.weapon = new WeaponInHand(screen, library);
  }

  /** The view must already follow the frame. */
  draw(frame: Frame): void {
    const { screen, view, cast } = this;
    const { stage } = screen;
    const { timeS, elapsedS } = frame;
    const inside = view.name === "eye" ? frame.self : undefined;
    const isOnFoot = inside !== undefined && walks(inside.kind);
    stage.begin(view);
    if (isOnFoot) this.weapon.add(view, inside, this.world.vehicles[inside.vehicle] ?? "", frame.head.hud, elapsedS);
    stage.solids.tint.set(0.04, 0.05, 0.055, 0);
    this.canopy.add(stage.solids, view, inside);
    for (const body of frame.drawn.all) {
      // From inside, only a pilot sees any of the vehicle.
      const isSeen = body !== inside || (body.kind.type.canopy >= 0 && !body.kind.isBall);
      if (isSeen && isDrawn(body)) cast.add(body, timeS, elapsedS, body === inside);
    }
    for (const body of frame.truth.all) {
      if (body.id !== inside?.id && body.alive && body.kind.type.hull.length > 0)
        cast.addHitShapes(body, screen.materials.truth);
    }
    this.surroundings.add(view);
    this.effects.add(stage.streaks, frame, isOnFoot ? this.weapon.muzzle : undefined);
    screen.draw(view, view.reach, true);
  }
}
