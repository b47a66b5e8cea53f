// The buttons, the timeline and the choices under the scene.
import { firstStrike } from "../data/recording";
import { theTruth } from "../data/tracks";
import { palette } from "../palette";
import { type Player, cameraNames, followNames, speeds } from "../player";
import { contextOf, element } from "../../dom";

const cameraLabels = { free: "Free", top: "Top-down", chase: "Chase", cockpit: "Cockpit" };

export class Controls {
  readonly root: HTMLElement;
  private readonly refreshers: (() => void)[] = [];

  /** `changed` is called after the user has done anything to `player`. */
  constructor(
    private readonly player: Player,
    private readonly changed: () => void,
  ) {
    const { recording, shows, blur } = player;
    const row = (...children: Node[]) => element("div", { className: "replay-row" }, ...children);
    const play = this.button("Play", "Space", () => player.togglePlay());
    const clock = element("span", { className: "replay-clock" });
    this.refreshers.push(() => {
      play.textContent = player.playing ? "Pause" : "Play";
      clock.textContent = `${(player.time / recording.header.tickHz).toFixed(3)} s · tick ${player.time.toFixed(2)}`;
    });
    const eyesLabel = (client: number) => (client === theTruth ? "Server" : recording.clientName(client));
    this.root = element(
      "div",
      { className: "replay-controls" },
      row(this.timeline(), clock),
      row(
        play,
        this.button("Tick back", "←", () => player.step(-1)),
        this.button("Tick on", "→", () => player.step(1)),
        this.choice(
          "Speed",
          speeds,
          (speed) => `${speed}×`,
          () => player.speed,
          (speed) => (player.speed = speed),
        ),
        this.button("Previous unfair", "Shift+N", () => player.jump(recording.unfair, -1), recording.unfair),
        this.button("Next unfair", "N", () => player.jump(recording.unfair, 1), recording.unfair),
        this.button("Next hit", "H", () => player.jump(recording.scored, 1), recording.scored),
        this.button("Replay round", "R", () => player.replayRound(), recording.scored),
      ),
      row(
        this.choice(
          "Camera",
          cameraNames,
          (name) => cameraLabels[name],
          () => player.camera,
          (name) => player.setCamera(name),
        ),
        this.choice(
          "Follow",
          followNames,
          (name) => name,
          () => player.follow,
          (name) => (player.follow = name),
        ),
        this.choice(
          "Eyes",
          [...recording.views.keys()],
          eyesLabel,
          () => player.eyes,
          (client) => (player.eyes = client),
        ),
        this.toggle("Truth", shows, "truth"),
        this.toggle("Judged", shows, "judged"),
        this.toggle("Armour", shows, "path"),
        this.toggle("Names", shows, "names"),
        element(
          "label",
          {},
          "Blur",
          this.slider(
            "Blur",
            0,
            1,
            () => blur.strength,
            (value) => (blur.strength = value),
          ),
        ),
        this.toggle("Camera blur", blur, "camera"),
      ),
    );
  }

  refresh(): void {
    for (const refresh of this.refreshers) refresh();
  }

  private on<Name extends keyof HTMLElementEventMap>(
    control: HTMLElement,
    name: Name,
    act: (event: HTMLElementEventMap[Name]) => void,
  ): void {
    control.addEventListener(name, (event) => {
      act(event);
      this.changed();
    });
  }

  /** It is disabled if it `needs` a list that is empty. */
  private button(label: string, key: string, act: () => void, needs?: unknown[]): HTMLButtonElement {
    const button = element("button", { type: "button", title: key, disabled: needs?.length === 0 }, label);
    this.on(button, "click", act);
    return button;
  }

  private choice<Value>(
    label: string,
    values: readonly Value[],
    nameOf: (value: Value) => string,
    get: () => Value,
    set: (value: Value) => void,
  ): HTMLElement {
    const select = element(
      "select",
      { ariaLabel: label },
      ...values.map((value) => element("option", {}, nameOf(value))),
    );
    this.on(select, "change", () => set(values[select.selectedIndex] as Value));
    this.refreshers.push(() => {
      // Setting it would close the list while the user is choosing from it.
      if (select.selectedIndex !== values.indexOf(get())) select.selectedIndex = values.indexOf(get());
    });
    return element("label", {}, label, select);
  }

  private toggle<Key extends string>(label: string, settings: Record<NoInfer<Key>, boolean>, key: Key): HTMLElement {
    const box = element("input", { type: "checkbox", checked: settings[key] });
    this.on(box, "change", () => (settings[key] = box.checked));
    return element("label", {}, box, label);
  }

  private slider(
    label: string,
    min: number,
    max: number,
    get: () => number,
    set: (value: number) => void,
  ): HTMLElement {
    const slider = element("input", { type: "range", ariaLabel: label, min: `${min}`, max: `${max}`, step: "any" });
    this.on(slider, "input", () => set(slider.valueAsNumber));
    this.refreshers.push(() => (slider.valueAsNumber = get()));
    return slider;
  }

  /** With a notch for each unfair round, which leads to it. */
  private timeline(): HTMLElement {
    const { player } = this;
    const { from, to } = player.recording.payload;
    const notches = element("canvas", { width: 0, height: 1, title: "Unfair rounds: click one to go to it" });
    this.refreshers.push(() => {
      // At its own size, since shrinking a canvas loses thin lines.
      if (notches.width === notches.clientWidth) return;
      notches.width = notches.clientWidth;
      const context = contextOf(notches);
      context.fillStyle = palette.fragment;
      for (const round of player.recording.unfair) {
        context.fillRect(Math.round(((firstStrike(round).time - from) / (to - from)) * notches.width) - 1, 0, 2, 1);
      }
    });
    const slider = this.slider(
      "Time",
      from,
      to,
      () => player.time,
      (time) => player.seek(time),
    );
    const ticksIn = (pixels: number) => (pixels / notches.clientWidth) * (to - from);
    // Only once it is let go, or the camera would leap from one target to the next on the way.
    this.on(slider, "change", () => player.chooseNearest(ticksIn(3)));
    this.on(notches, "click", ({ offsetX }) => player.jumpNear(from + ticksIn(offsetX), ticksIn(12)));
    return element("div", { className: "replay-timeline" }, notches, slider);
  }
}
