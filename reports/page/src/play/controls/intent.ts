// What the player wants to do, gathered from every device until the host is next told.
import { MathUtils, Vector2 } from "three";
import type { Controls, Input } from "../host/protocol";
import { settings } from "../settings";

/** The host takes no more than this many presses at once. */
const mostPresses = 32;
/** A mouse that stands for a stick deflects it fully with this much turn, and it returns with this time constant. */
const [fullStickRad, centringS] = [0.12, 0.18];

/** One device's share. */
export class Device {
  /** Forward and left. */
  readonly move = new Vector2();
  /** A stick that looks: left and up. */
  readonly look = new Vector2();
  held = 0;
}

export class Intent {
  readonly keyboard = new Device();
  readonly gamepad = new Device();
  readonly touch = new Device();
  /** With none, there is nothing to control. */
  controls?: Controls;
  yaw = 0;
  pitch = 0;
  zoom = 1;
  /** Under the view from above, a stick points the way to go. */
  isFromAbove = false;
  /** The number of the frame on the screen. */
  shown = 0;
  life = 0;
  /** Something changed that should not wait for the next animation frame. */
  isUrgent = false;

  private readonly mouseStick = new Vector2();
  private readonly course = [0, 0];
  private readonly presses: number[] = [];
  private readonly atFirstPress = { shown: 0, yaw: 0, pitch: 0 };
  private readonly input: Input = {
    type: "input",
    id: 0,
    shown: 0,
    life: 0,
    move: [0, 0],
    course: undefined,
    look: [0, 0],
    held: 0,
    presses: this.presses,
  };

  constructor(private readonly onUrgent: () => void) {}

  hurry(): void {
    this.isUrgent = true;
    this.onUrgent();
  }

  /** `held` has a bit for each button that the device now holds down. */
  hold(device: Device, held: number): void {
    const pressed = held & ~device.held;
    if (held === device.held) return;
    device.held = held;
    for (let button = 0; button < 32 && this.presses.length < mostPresses; button++) {
      if (!(pressed & (1 << button))) continue;
      // A round leaves as it was aimed when the button went down, however late the host hears of it.
      if (this.presses.length === 0)
        Object.assign(this.atFirstPress, { shown: this.shown, yaw: this.yaw, pitch: this.pitch });
      this.presses.push(button);
    }
    this.hurry();
  }

  /** By a mouse or a finger. */
  turn(leftRad: number, upRad: number): void {
    const left = leftRad * settings.sensitivity;
    const up = upRad * settings.sensitivity * (settings.invertsPitch ? -1 : 1);
    if (this.controls?.look === "stick") {
      this.mouseStick.x = MathUtils.clamp(this.mouseStick.x + left / fullStickRad, -1, 1);
      this.mouseStick.y = MathUtils.clamp(this.mouseStick.y + up / fullStickRad, -1, 1);
    } else if (this.controls?.look === "direction") {
      const { maxPitch } = this.controls;
      this.yaw = MathUtils.euclideanModulo(this.yaw + left / this.zoom + Math.PI, 2 * Math.PI) - Math.PI;
      this.pitch = MathUtils.clamp(this.pitch + up / this.zoom, -maxPitch, maxPitch);
    }
  }

  /** Presses that were made while there was no world are not carried into the next. */
  startWorld(): void {
    this.life = this.shown = this.presses.length = 0;
  }

  startLife(life: number, [yaw = 0, pitch = 0]: number[]): void {
    Object.assign(this, { life, yaw, pitch });
  }

  /** Hands the host's next input to `send`. `elapsedS` is the time since the last. */
  tell(send: (input: Input) => void, elapsedS: number): void {
    const { input, keyboard, gamepad, touch, mouseStick, course } = this;
    const aim = this.presses.length > 0 ? this.atFirstPress : this;
    const forward = gamepad.move.x + touch.move.x;
    const left = gamepad.move.y + touch.move.y;
    input.id++;
    input.shown = aim.shown;
    input.life = this.life;
    input.held = (keyboard.held | gamepad.held | touch.held) >>> 0;
    input.move[0] = MathUtils.clamp(keyboard.move.x + forward, -1, 1);
    input.move[1] = MathUtils.clamp(keyboard.move.y + left, -1, 1);
    const reach = Math.max(1, Math.hypot(forward, left));
    course[0] = -left / reach;
    course[1] = forward / reach;
    input.course = this.isFromAbove && (forward !== 0 || left !== 0) ? course : undefined;
    const isStick = this.controls?.look === "stick";
    const up = (gamepad.look.y + touch.look.y) * (settings.invertsPitch ? -1 : 1);
    input.look[0] = isStick ? MathUtils.clamp(mouseStick.x + gamepad.look.x + touch.look.x, -1, 1) : aim.yaw;
    input.look[1] = isStick ? MathUtils.clamp(mouseStick.y + up, -1, 1) : aim.pitch;
    send(input);
    mouseStick.multiplyScalar(Math.exp(-elapsedS / centringS));
    this.presses.length = 0;
    this.isUrgent = false;
  }
}
