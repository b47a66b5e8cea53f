// Puts the parts together, and draws a frame only when something has changed or time is passing.
import { Cameras, type Viewpoint } from "./cameras";
import type { Round } from "./data/payload";
import type { Recording } from "./data/recording";
import { Instant } from "./instant";
import { Player } from "./player";
import { InstantStage } from "./scene/instant_stage";
import { Controls } from "./ui/controls";
import { contextOf, element } from "../dom";
import { keyHelp, listenToKeys, listenToPointer } from "./ui/input";
import { legend } from "./ui/legend";
import { drawMarks } from "./ui/marks";
import { verdictOf } from "./ui/panel";
import { Pen } from "./ui/pen";
import { Readings } from "./ui/readings";

/** After a longer pause, such as a hidden tab's, play goes on from where it was. */
const longestFrameS = 0.25;

export class Viewer {
  readonly root: HTMLElement;
  private readonly player: Player;
  private readonly stage: InstantStage;
  private readonly controls: Controls;
  private readonly readings: Readings;
  private readonly cameras = new Cameras();
  private readonly marks = element("canvas", { className: "replay-marks" });
  private readonly verdict = element("section", { className: "replay-verdict", ariaLive: "polite" });
  private readonly resizes: ResizeObserver;
  private size = { width: 0, height: 0 };
  private isResized = false;
  private described?: Round;
  private request?: number;
  private playedMs?: number;

  constructor(recording: Recording) {
    const { header, title, notices } = recording.payload;
    const scene = element("canvas", { className: "replay-scene", role: "img", ariaLabel: `Replay of ${title}` });
    const screen = element("div", { className: "replay-screen" }, scene, this.marks);
    const changed = () => this.invalidate();
    this.player = new Player(recording);
    this.stage = new InstantStage(scene, recording);
    this.controls = new Controls(this.player, changed);
    this.readings = new Readings(recording.payload.readings);
    this.described = this.player.round;
    this.verdict.append(...verdictOf(this.player));
    const panel = element(
      "aside",
      {},
      element("h2", {}, ...title.split(/(?<=[,/])/).flatMap((piece) => [piece, element("wbr")])),
      element(
        "p",
        { className: "replay-count" },
        `${header.game} · ${header.policy} · ${header.tickHz} ticks a second`,
      ),
      ...notices.map((notice) => element("p", { className: "replay-notice" }, notice)),
      this.verdict,
      this.readings.root,
      element("p", { className: "replay-keys" }, keyHelp),
    );
    this.root = element(
      "div",
      { className: "replay", tabIndex: 0 },
      screen,
      legend(recording),
      panel,
      this.controls.root,
    );

    const viewpoint = () => this.viewpoint(new Instant(this.player));
    listenToKeys(this.root, this.player, viewpoint, changed);
    listenToPointer(screen, this.player, viewpoint, changed);
    scene.addEventListener("webglcontextrestored", changed);
    this.resizes = new ResizeObserver(() => {
      this.size = { width: screen.clientWidth, height: screen.clientHeight };
      this.isResized = true;
      this.invalidate();
    });
    this.resizes.observe(screen);
  }

  dispose(): void {
    this.resizes.disconnect();
    cancelAnimationFrame(this.request ?? 0);
    this.stage.dispose();
    this.root.remove();
  }

  private invalidate(): void {
    this.request ??= requestAnimationFrame((nowMs) => {
      const { player } = this;
      this.request = undefined;
      if (player.playing) player.advance(Math.min((nowMs - (this.playedMs ?? nowMs)) / 1000, longestFrameS));
      this.playedMs = player.playing ? nowMs : undefined;
      if (this.size.width > 0 && this.size.height > 0) this.draw();
      if (player.playing) this.invalidate();
    });
  }

  private viewpoint(instant: Instant): Viewpoint {
    return this.cameras.viewpoint(this.player, instant, this.size.width / this.size.height);
  }

  private draw(): void {
    const { player, marks } = this;
    const { width, height } = this.size;
    if (this.isResized) {
      const pixelRatio = Math.min(devicePixelRatio, 2);
      this.stage.setSize(width, height, pixelRatio);
      Object.assign(marks, { width: width * pixelRatio, height: height * pixelRatio });
      this.isResized = false;
    }
    const instant = new Instant(player);
    const viewpoint = this.viewpoint(instant);
    this.stage.draw(player, instant, viewpoint);
    drawMarks(new Pen(contextOf(marks), viewpoint.camera, width, height), player, instant, viewpoint);
    this.controls.refresh();
    this.readings.refresh(player.time);
    if (this.described !== player.round) this.verdict.replaceChildren(...verdictOf(player));
    this.described = player.round;
    this.root.dataset["frames"] = `${Number(this.root.dataset["frames"] ?? 0) + 1}`;
  }
}
