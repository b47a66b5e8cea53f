// A joystick under the left thumb, looking under the right, and the game's buttons.
import { Vector2 } from "three";
import { element } from "../../dom";
import type { Controls } from "../host/protocol";
import { hasTouchScreen } from "../settings";
import type { Intent } from "./intent";

const [stickPixels, deadPixels, radPerPixel] = [48, 5, 0.005];

interface Gesture {
  /** How far the finger is from where it came down, and how far it has just moved. */
  moved(offset: Vector2, step: Vector2): void;
  ended(): void;
}

export class TouchControls {
  private readonly knob = element("i");
  private readonly stick = element("div", { className: "stick" }, this.knob);
  private readonly buttons = element("div", { className: "touch-buttons" });
  readonly root = element("div", { className: "touch" }, this.stick, this.buttons);

  constructor(
    surface: HTMLElement,
    private readonly intent: Intent,
  ) {
    document.body.classList.toggle("by-touch", hasTouchScreen);
    this.follow(surface, (event) => (event.clientX < innerWidth / 2 ? this.steering(event) : this.looking()));
  }

  show({ buttons }: Controls): void {
    const { intent } = this;
    const made = buttons.flatMap(({ label, touch }, place) => {
      if (!touch && place > 0) return [];
      const button = element("div", { role: "button" }, label);
      this.follow(button, () => {
        // The thumb that holds a button can go on aiming.
        const { moved, ended } = this.looking();
        const hold = (isDown: boolean) => {
          button.classList.toggle("held", isDown);
          intent.hold(intent.touch, (intent.touch.held & ~(1 << place)) | (Number(isDown) << place));
        };
        hold(true);
        return { moved, ended: () => (ended(), hold(false)) };
      });
      return [button];
    });
    this.buttons.replaceChildren(...made);
    intent.touch.held = 0;
  }

  private steering({ clientX, clientY }: PointerEvent): Gesture {
    const { intent, stick, knob } = this;
    const lean = (offset: Vector2) => {
      offset.clampLength(0, stickPixels);
      knob.style.translate = `${offset.x}px ${offset.y}px`;
      intent.touch.move.set(-offset.y, -offset.x).multiplyScalar(offset.length() > deadPixels ? 1 / stickPixels : 0);
    };
    stick.style.cssText = `left: ${clientX}px; top: ${clientY}px`;
    return { moved: lean, ended: () => (lean(new Vector2()), (stick.style.cssText = "")) };
  }

  private looking(): Gesture {
    const { intent } = this;
    return {
      moved: (offset, step) => {
        if (intent.controls?.look === "stick") intent.touch.look.copy(offset).divideScalar(-1.5 * stickPixels);
        else intent.turn(-step.x * radPerPixel, -step.y * radPerPixel);
      },
      ended: () => intent.touch.look.set(0, 0),
    };
  }

  private follow(target: HTMLElement, begin: (event: PointerEvent) => Gesture): void {
    target.addEventListener("pointerdown", (down) => {
      if (!this.intent.controls) return;
      document.body.classList.toggle("by-touch", down.pointerType !== "mouse");
      if (down.pointerType === "mouse") return;
      // Otherwise the browser follows it with a mouse's events.
      down.preventDefault();
      const gesture = begin(down);
      const start = new Vector2(down.clientX, down.clientY);
      const last = start.clone();
      const listening = new AbortController();
      const on = (name: "pointermove" | "pointerup" | "pointercancel", act: (event: PointerEvent) => void) =>
        addEventListener(name, (event) => event.pointerId === down.pointerId && act(event), {
          signal: listening.signal,
        });
      on("pointermove", ({ clientX, clientY }) => {
        const at = new Vector2(clientX, clientY);
        gesture.moved(at.clone().sub(start), at.clone().sub(last));
        last.copy(at);
      });
      for (const name of ["pointerup", "pointercancel"] as const) on(name, () => (listening.abort(), gesture.ended()));
    });
  }
}
