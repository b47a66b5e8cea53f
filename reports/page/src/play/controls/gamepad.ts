// The first gamepad, in the standard layout.
import type { Vector2 } from "three";
import type { Intent } from "./intent";

const [deadZone, fastestTurnRadps] = [0.15, 2.6];
/** The page's own two buttons, as the keys that they stand for. */
const shortcuts = [
  { button: 8, code: "KeyV" },
  { button: 9, code: "KeyL" },
];

export const padButtonNames = "A B X Y LB RB LT RT Back Start LS RS ↑ ↓ ← →".split(" ");

function pastDeadZone(stick: Vector2): void {
  const reach = Math.min(stick.length(), 1);
  stick.setLength(Math.max(0, reach - deadZone) / (1 - deadZone));
}

export class GamepadReader {
  isConnected = false;
  private shortcutsHeld = 0;

  constructor(
    private readonly intent: Intent,
    private readonly shortcut: (code: string, isDown: boolean) => boolean,
    changed: () => void,
  ) {
    for (const name of ["gamepadconnected", "gamepaddisconnected"]) {
      addEventListener(name, () => {
        this.isConnected = navigator.getGamepads().some(Boolean);
        intent.gamepad.move.set(0, 0);
        intent.gamepad.look.set(0, 0);
        intent.hold(intent.gamepad, 0);
        changed();
      });
    }
  }

  poll(elapsedS: number): void {
    const { intent } = this;
    const pad = this.isConnected ? navigator.getGamepads().find(Boolean) : undefined;
    if (!pad || !intent.controls) return;
    const { move, look } = intent.gamepad;
    pastDeadZone(move.set(-(pad.axes[1] ?? 0), -(pad.axes[0] ?? 0)));
    pastDeadZone(look.set(-(pad.axes[2] ?? 0), -(pad.axes[3] ?? 0)));
    // The square of the deflection leaves room for fine aim.
    const turnRad = look.length() * fastestTurnRadps * elapsedS;
    if (intent.controls.look === "direction") intent.turn(look.x * turnRad, look.y * turnRad);

    const { buttons } = intent.controls;
    let held = 0;
    for (let place = 0; place < buttons.length; place++) {
      if (pad.buttons[buttons[place]?.pad ?? -1]?.pressed) held |= 1 << place;
    }
    intent.hold(intent.gamepad, held);

    const wasHeld = this.shortcutsHeld;
    this.shortcutsHeld = 0;
    for (const { button, code } of shortcuts) {
      if (!pad.buttons[button]?.pressed) continue;
      this.shortcutsHeld |= 1 << button;
      if (!(wasHeld & (1 << button))) this.shortcut(code, true);
    }
  }
}
