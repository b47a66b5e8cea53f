// Keys, the mouse and touch.
import { MathUtils, Vector3 } from "three";
import type { Viewpoint } from "../cameras";
import { Framing, type Player } from "../player";

export const keyHelp =
  "V camera · C eyes · Space play · ← → tick · − + speed · N unfair · H hit · R replay · drag, wheel and W A S D Q E move · 0 resets";

/** `way` is in the camera's axes, in heights of the picture. */
function pan(player: Player, { camera, span }: Viewpoint, way: Vector3): void {
  player.framing.pan.addScaledVector(way.applyQuaternion(camera.quaternion), span);
}

export function listenToKeys(root: HTMLElement, player: Player, viewpoint: () => Viewpoint, changed: () => void): void {
  const { recording } = player;
  const move = (x: number, y: number, z: number) => () => {
    // From above, forward is up the picture.
    const way = player.camera === "top" ? new Vector3(x, y - z, 0) : new Vector3(x, y, z);
    pan(player, viewpoint(), way.multiplyScalar(0.06));
  };
  const actions: Record<string, (shifted: boolean) => void> = {
    " ": () => player.togglePlay(),
    arrowleft: (shifted) => player.step(shifted ? -10 : -1),
    arrowright: (shifted) => player.step(shifted ? 10 : 1),
    "-": () => player.changeSpeed(-1),
    "+": () => player.changeSpeed(1),
    "=": () => player.changeSpeed(1),
    n: (shifted) => player.jump(recording.unfair, shifted ? -1 : 1),
    h: (shifted) => player.jump(recording.scored, shifted ? -1 : 1),
    r: () => player.replayRound(),
    v: () => player.nextCamera(),
    c: () => player.nextEyes(),
    0: () => (player.framing = new Framing()),
    w: move(0, 0, -1),
    s: move(0, 0, 1),
    a: move(-1, 0, 0),
    d: move(1, 0, 0),
    q: move(0, -1, 0),
    e: move(0, 1, 0),
  };
  // A control keeps Space and the arrows for those who reached it by keyboard. A click only happens to leave it focused.
  let wasClicked = false;
  root.addEventListener("pointerdown", () => (wasClicked = true));
  root.addEventListener("keyup", ({ key }) => (wasClicked &&= key !== "Tab"));
  root.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const target = event.target as HTMLElement;
    const keepsOwnUse = key === " " ? "button, select, [type=checkbox]" : "select, [aria-label=Blur]";
    if (!wasClicked && (key === " " || key.startsWith("arrow")) && target.matches(keepsOwnUse)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    if (wasClicked) root.focus({ preventScroll: true });
    actions[key]?.(event.shiftKey);
    changed();
  });
}

export function listenToPointer(
  surface: HTMLElement,
  player: Player,
  viewpoint: () => Viewpoint,
  changed: () => void,
): void {
  surface.addEventListener("pointerdown", (event) => surface.setPointerCapture(event.pointerId));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener("pointermove", (event) => {
    if (!surface.hasPointerCapture(event.pointerId)) return;
    const [right, down] = [event.movementX / surface.clientHeight, event.movementY / surface.clientHeight];
    const { framing } = player;
    if (player.camera === "top" || event.shiftKey || event.buttons !== 1) {
      pan(player, viewpoint(), new Vector3(-right, down, 0));
    } else {
      framing.yaw -= 3 * right;
      framing.pitch = MathUtils.clamp(framing.pitch + viewpoint().lift + 3 * down, -1.9, 1.15);
    }
    changed();
  });
  const zoom = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    player.framing.zoom = MathUtils.clamp(player.framing.zoom * Math.exp(pixels / 600), 0.02, 500);
    changed();
  };
  surface.addEventListener("wheel", zoom, { passive: false });
}
