// The keyboard, and the mouse with pointer lock.
import type { Intent } from "./intent";

const [radPerPixel, mostRefusals] = [0.0022, 4];
const ways = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
};
const moveKeys = Object.values(ways).flat();

/** Typing in a field or working a list is not playing, and nor is moving among a panel's controls. */
function belongsToPage({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement) || document.pointerLockElement) return false;
  if (target.matches("select, input[type=text], input[type=number]")) return true;
  return target.matches("input, button, a, summary") && /^(Tab|Space|Enter|Arrow)/.test(code);
}

export class KeyboardAndMouse {
  /** Where the pointer cannot be locked, the mouse aims without it. */
  private refusals = 0;
  private readonly down = new Set<string>();

  /** `shortcut` is offered each key first, and says whether it took it. */
  constructor(
    private readonly surface: HTMLElement,
    private readonly intent: Intent,
    shortcut: (code: string, isDown: boolean) => boolean,
  ) {
    addEventListener("keydown", (event) => {
      if (!intent.controls || event.metaKey || belongsToPage(event)) return;
      const isChord = (event.ctrlKey || event.altKey) && !document.pointerLockElement;
      if (isChord && !/^(Control|Alt)/.test(event.code)) return;
      const isTaken = (!event.repeat || event.code === "Tab") && shortcut(event.code, true);
      if (isTaken || this.set(event.code, true)) event.preventDefault();
    });
    addEventListener("keyup", ({ code }) => shortcut(code, false) || this.set(code, false));
    surface.addEventListener("mousedown", ({ button }) => {
      // The click that takes the pointer is not a shot.
      if (this.wantsLock) this.lock();
      else this.set(`Mouse${button}`, true);
      if (this.refusals >= mostRefusals) this.requestLock();
    });
    addEventListener("mouseup", ({ button }) => this.set(`Mouse${button}`, false));
    addEventListener("mousemove", ({ movementX, movementY, target }) => {
      if (document.pointerLockElement === surface || (this.refusals >= mostRefusals && target === surface))
        intent.turn(-movementX * radPerPixel, -movementY * radPerPixel);
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    document.addEventListener("pointerlockerror", () => this.refusals++);
    document.addEventListener("pointerlockchange", () => (this.refusals = 0));
    addEventListener("blur", () => this.release());
  }

  get wantsLock(): boolean {
    const { controls } = this.intent;
    const isByMouse =
      controls !== undefined && controls.look !== "none" && !document.body.classList.contains("by-touch");
    return isByMouse && this.refusals < mostRefusals && document.pointerLockElement !== this.surface;
  }

  /** A browser allows it only soon after a click or a key, and not just after Escape. The page then asks for a click. */
  lock(): void {
    if (!this.wantsLock || navigator.userActivation?.isActive === false) return;
    this.requestLock();
  }

  private requestLock(): void {
    Promise.resolve(this.surface.requestPointerLock?.()).catch(() => {});
  }

  unlock(): void {
    if (document.pointerLockElement) document.exitPointerLock();
  }

  release(): void {
    for (const code of this.down) this.set(code, false);
  }

  /** Returns whether the game uses the key. */
  private set(code: string, isDown: boolean): boolean {
    const { down, intent } = this;
    const buttons = intent.controls?.buttons ?? [];
    const isUsed = moveKeys.includes(code) || buttons.some(({ keys }) => keys.includes(code));
    if (isDown ? !isUsed || down.has(code) : !down.delete(code)) return isUsed;
    if (isDown) down.add(code);
    const any = (keys: string[]) => Number(keys.some((key) => down.has(key)));
    const { keyboard } = intent;
    const held = buttons.reduce((bits, { keys }, button) => bits | (any(keys) << button), 0);
    keyboard.move.set(any(ways.forward) - any(ways.back), any(ways.left) - any(ways.right));
    if (held === keyboard.held) intent.hurry();
    else intent.hold(keyboard, held);
    return isUsed;
  }
}
