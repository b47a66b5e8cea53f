// One model on its own, for the lobby and the model editor. It is drawn only when something changes.
import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { colourOf } from "../../render/colour";
import { Kind } from "../../render/hull";
import { Pose } from "../../render/pose";
import type { Ink } from "../../render/streaks";
import { type View, lens } from "../../render/view";
import { Body } from "../host/frame";
import type { Shapes } from "../host/protocol";
import { type ModelLibrary, gameOf } from "../models/library";
import { turnOf } from "./cameras";
import { Cast } from "./cast";
import type { Screen } from "./screen";
import { Surroundings } from "./surroundings";

const axes = [
  { way: new Vector3(1, 0, 0), colour: "#ff5d52" },
  { way: new Vector3(0, 1, 0), colour: "#58f08c" },
  { way: new Vector3(0, 0, 1), colour: "#4da3ff" },
].map(({ way, colour }) => ({
  way,
  ink: { colour: colourOf(colour), leastPixels: 1.5, softness: 0, glow: 0, fade: 0 } satisfies Ink,
}));

/** The place of the type that a vehicle or a type of this name has. */
export function typeNamed({ header: { types } }: Shapes, name: string): number {
  const named = types.findIndex((type) => type.name === name);
  return named >= 0
    ? named
    : Math.max(
        0,
        types.findIndex(({ hull }) => hull.length > 0),
      );
}

export class Showroom {
  private readonly view = {
    camera: new PerspectiveCamera(32),
    previous: new Pose(),
    centre: new Vector3(),
  } satisfies View;
  private shown?: { body: Body; cast: Cast; surroundings: Surroundings; showsShapes: boolean };
  private yaw = 3.85;
  private pitch = -0.17;
  private request?: number;

  constructor(
    private readonly screen: Screen,
    private readonly library: ModelLibrary,
  ) {
    let last = { clientX: 0, clientY: 0 };
    screen.canvas.addEventListener("pointerdown", (event) => (last = event));
    screen.canvas.addEventListener("pointermove", (event) => {
      if (!this.shown || !event.buttons) return;
      this.yaw -= 0.008 * (event.clientX - last.clientX);
      this.pitch = MathUtils.clamp(this.pitch - 0.008 * (event.clientY - last.clientY), -1.55, 0);
      last = event;
      this.invalidate();
    });
  }

  show(shapes: Shapes, name: string, showsShapes: boolean): void {
    const { screen, library } = this;
    const type = typeNamed(shapes, name);
    const described = shapes.header.types[type];
    if (!described) return;
    const body = new Body(0, type, new Kind(described));
    Object.assign(body, { friendly: true, vehicle: shapes.vehicles.indexOf(name) });
    const { radius, isBall } = body.kind;
    const flies = described.canopy >= 0;
    const floor = flies ? -60 * radius : isBall ? body.kind.middle.z - radius : 0;
    const ground = gameOf(shapes.header) === "space" ? undefined : { cell: 1, columns: 1, heights: [floor] };
    const fieldHalfSize = flies || !ground ? [] : [9 * radius, 9 * radius, 0];
    screen.stage.release();
    const surroundings = new Surroundings(screen, library, { blocks: [], ground, fieldHalfSize }, radius);
    this.shown = { body, cast: new Cast(screen, library, shapes.header, shapes.vehicles), surroundings, showsShapes };
    this.invalidate();
  }

  close(): void {
    this.shown = undefined;
    this.screen.canvas.ariaBusy = null;
  }

  invalidate(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      this.draw();
    });
  }

  private draw(): void {
    if (!this.shown) return;
    const { body, cast, surroundings, showsShapes } = this.shown;
    const { screen, view } = this;
    const { camera, centre } = view;
    const { width, height } = screen;
    const { radius, middle, isBall } = body.kind;
    const turn = turnOf(this.yaw, this.pitch, camera.quaternion);
    const isWide = width > height;
    const distance = radius * (isBall ? 5.6 : 4.4) * (isWide ? 1 : height / width);
    camera.position.set(-distance, 0, 0).applyQuaternion(turn).add(centre.copy(middle));
    turn.multiply(lens.turn);
    Object.assign(camera, { aspect: width / height, near: 0.1 * radius, far: 2e5 });
    // The model stands in the middle of what the panel leaves free.
    camera.setViewOffset(
      width,
      height,
      isWide ? -Math.min(210, width / 4) : 0,
      isWide ? 0 : 0.32 * height,
      width,
      height,
    );
    camera.updateMatrixWorld();
    view.previous.position.copy(camera.position);

    screen.stage.begin(view);
    cast.add(body, 0, 0);
    if (showsShapes) {
      cast.addHitShapes(body, screen.materials.hitShape);
      for (const { way, ink } of axes)
        screen.stage.streaks.add(new Vector3(), way.clone().multiplyScalar(1.5 * radius), 0, ink);
    }
    surroundings.add(view);
    screen.draw(view, 12 * radius, false);
    screen.canvas.ariaBusy = `${this.library.loading > 0}`;
  }
}
