// A seat in a match. The page and the host go in lock step: each input asks for one frame, and each frame is drawn as
// it arrives. The client therefore makes no frame that was not drawn, and judges a press on the last of them. Only a
// press in the moment between an input and its frame is judged on the next, and the result counts those.
import { Kind } from "../render/hull";
import { GamepadReader } from "./controls/gamepad";
import { Intent } from "./controls/intent";
import { KeyboardAndMouse } from "./controls/keyboard";
import { TouchControls } from "./controls/touch";
import { Frame } from "./host/frame";
import type { CameraName, Controls, Send, World } from "./host/protocol";
import { Hud } from "./hud/hud";
import { HudPen } from "./hud/pen";
import type { ModelLibrary } from "./models/library";
import { MatchScene } from "./scene/match_scene";
import type { Screen } from "./scene/screen";
import { MatchPanels } from "./screens/match_panels";

/** With no frame for this long, the page says so, and then takes the connection for dead. */
const [slowAnswerS, noAnswerS] = [2, 15];

export class Match {
  readonly panels: MatchPanels;
  private readonly intent = new Intent(() => this.ask());
  private readonly keyboard: KeyboardAndMouse;
  private readonly gamepad: GamepadReader;
  private readonly touch: TouchControls;
  private readonly pen = new HudPen();
  /** The scene waits for the player's first body, which sets its scale. */
  private current?: { world: World; frame: Frame; drawing?: { scene: MatchScene; hud: Hud } };
  private cameraPlace = 0;
  private isInFlight = false;
  private askedAtS = 0;
  private polledAtS = 0;
  private request?: number;

  constructor(
    private readonly screen: Screen,
    private readonly library: ModelLibrary,
    private readonly send: Send,
    private readonly reconnect: () => void,
  ) {
    const shortcut = (code: string, isDown: boolean) => this.panels.shortcut(code, isDown);
    this.keyboard = new KeyboardAndMouse(screen.canvas, this.intent, shortcut);
    this.gamepad = new GamepadReader(this.intent, shortcut, () => this.showControls());
    this.touch = new TouchControls(screen.canvas, this.intent);
    this.panels = new MatchPanels(send, this.keyboard, () => this.cameraPlace++);
    this.panels.root.prepend(this.pen.canvas, this.touch.root);
    document.addEventListener(
      "visibilitychange",
      () => document.hidden && this.request !== undefined && send({ type: "pause" }),
    );
  }

  enter(world: World): void {
    if (world.room !== this.current?.world.room) this.cameraPlace = 0;
    this.current = { world, frame: new Frame(world.header.types.map((type) => new Kind(type))) };
    this.intent.startWorld();
    this.panels.enter(world);
    this.request ??= requestAnimationFrame(this.animate);
  }

  /** No frame will come until the next world. */
  interrupt(): void {
    cancelAnimationFrame(this.request ?? 0);
    this.request = undefined;
    this.isInFlight = false;
  }

  /** The last input will get no frame. */
  refused(): void {
    this.isInFlight = false;
  }

  leave(): void {
    this.interrupt();
    this.keyboard.release();
    this.keyboard.unlock();
    this.intent.controls = this.current = undefined;
    this.panels.leave();
  }

  receive(bytes: ArrayBuffer): void {
    this.isInFlight = false;
    if (!this.current) return;
    this.current.frame.read(bytes, performance.now() / 1000);
    this.draw(this.current);
    if (this.intent.isUrgent) this.ask();
  }

  private readonly animate = (nowMs: number): void => {
    this.request = requestAnimationFrame(this.animate);
    this.gamepad.poll(Math.min(nowMs / 1000 - this.polledAtS, 0.1));
    this.polledAtS = nowMs / 1000;
    const waitedS = this.isInFlight ? nowMs / 1000 - this.askedAtS : 0;
    if (waitedS > noAnswerS) return this.reconnect();
    if (waitedS > slowAnswerS) this.panels.showWaiting();
    this.ask();
  };

  private ask(): void {
    if (this.isInFlight || this.request === undefined) return;
    const nowS = performance.now() / 1000;
    this.isInFlight = true;
    this.intent.tell(this.send, nowS - this.askedAtS);
    this.askedAtS = nowS;
  }

  private draw(current: NonNullable<Match["current"]>): void {
    const { intent, screen } = this;
    const { world, frame } = current;
    const { head, self } = frame;
    this.panels.show(head, current.drawing !== undefined || self !== undefined);
    if (head.life !== intent.life) intent.startLife(head.life, head.startLook);
    if (self && !current.drawing) {
      const scene = new MatchScene(screen, this.library, world, self.kind.radius);
      current.drawing = { scene, hud: new Hud(this.pen, screen, world, scene.surroundings.level) };
      this.panels.hold(current.drawing.hud.root);
    }
    const controls = (self && world.controls[self.type]) ?? intent.controls;
    if (!current.drawing || !controls) return;
    if (controls !== intent.controls && !head.killCam) this.takeUp(controls);

    const { scene, hud } = current.drawing;
    const camera = this.cameraFor(controls, head.killCam !== undefined, self?.alive ?? false);
    if (self)
      scene.view.follow(
        camera,
        self,
        controls,
        head.killCam ? undefined : intent,
        head.hud,
        screen.width / screen.height,
        frame.elapsedS,
      );
    hud.note(frame);
    scene.draw(frame);
    hud.draw(frame, scene.view, controls, intent);
    intent.shown = head.number;
    intent.zoom = scene.view.zoom;
    intent.isFromAbove = camera === "top";
  }

  /** The dead see their own wreck from outside. */
  private cameraFor({ cameras }: Controls, isKillCam: boolean, isAlive: boolean): CameraName {
    const chosen = isKillCam
      ? cameras[0] === "eye"
        ? "eye"
        : "chase"
      : (cameras[this.cameraPlace % cameras.length] ?? "chase");
    return chosen === "eye" && !isAlive ? "chase" : chosen;
  }

  private takeUp(controls: Controls): void {
    const isFirst = !this.intent.controls;
    this.intent.controls = controls;
    this.touch.show(controls);
    this.showControls();
    // The click that started the match is still good for taking the pointer.
    if (isFirst) this.keyboard.lock();
  }

  private showControls(): void {
    if (this.intent.controls) this.panels.showControls(this.intent.controls, this.gamepad.isConnected);
  }
}
