// What stands round a match and outlasts its restarts: the toolbar, the clock, and the panels that keys bring up.
import { element } from "../../dom";
import type { KeyboardAndMouse } from "../controls/keyboard";
import type { Blind, Controls, FrameHead, Hello, Lab, Player, Send, World } from "../host/protocol";
import { keyHelp } from "../hud/key_help";
import { NetGraph } from "../hud/net_graph";
import { Figure, Words } from "../hud/text";
import { change, onSettingsChange, settings } from "../settings";
import { BlindDialog } from "./blind";
import { Laboratory } from "./laboratory";
import { scoreboard } from "./scoreboard";
import { button } from "./widgets";

export class MatchPanels {
  readonly root: HTMLElement;
  /** Set by the page, since leaving is its business. */
  onLeave = () => {};
  /** The player's number in this match. */
  you = -1;
  private readonly hud = element("div");
  private readonly keys = element("section", { className: "keys", ariaLabel: "Keys" });
  private readonly scores = element("section", { className: "panel middle scrolls", hidden: true });
  private readonly netGraph = new NetGraph();
  private readonly clock = new Figure((s) => (s < 0 ? "" : `${Math.floor(s / 60)}:${`${s % 60}`.padStart(2, "0")}`));
  private readonly conditions = element("span");
  private readonly round = new Words("round");
  private readonly prompt = new Words("prompt");
  private readonly blind: BlindDialog;
  private readonly end: HTMLButtonElement;
  private readonly actions: Record<string, () => void>;
  private laboratory?: Laboratory;
  private players: Player[] = [];
  private isRemote = false;
  private isInKillCam = false;
  private toldHost = "";

  constructor(
    private readonly send: Send,
    private readonly keyboard: KeyboardAndMouse,
    nextCamera: () => void,
  ) {
    this.blind = new BlindDialog(send);
    this.actions = {
      KeyV: nextCamera,
      KeyL: () => this.openLaboratory(this.laboratory?.root.hidden === true),
      KeyN: () => change({ showsNetGraph: !settings.showsNetGraph }),
      KeyT: () => change({ showsTruth: !settings.showsTruth }),
      KeyH: () => change({ showsKeys: !settings.showsKeys }),
      KeyK: () => send({ type: "killCam", play: !this.isInKillCam }),
    };
    const tool = (label: string, key: string, act: () => void) => {
      const made = button(label, () => (act(), made.blur()));
      if (key) made.prepend(element("kbd", { ariaHidden: "true" }, key));
      return made;
    };
    this.end = tool("End match", "", () => send({ type: "end" }));
    const toolbar = element(
      "nav",
      { className: "toolbar" },
      tool("Camera", "V", nextCamera),
      tool("Lab", "L", () => this.shortcut("KeyL", true)),
      tool("Scores", "Tab", () => this.showScores(this.scores.hidden === true)),
      this.end,
      tool("Leave", "", () => this.onLeave()),
    );
    const heading = element("div", { className: "heading" }, this.clock.root, this.conditions, this.round.root);
    this.root = element(
      "div",
      { className: "match", hidden: true },
      this.hud,
      heading,
      this.netGraph.root,
      this.keys,
      toolbar,
      this.prompt.root,
      this.scores,
      this.blind.root,
    );
    onSettingsChange(() => this.applySettings());
  }

  greet(hello: Hello): void {
    this.isRemote = hello.remote;
    this.laboratory ??= new Laboratory(hello, this.send, () => this.openLaboratory(false));
    this.root.append(this.laboratory.root);
  }

  enter({ player }: World): void {
    this.you = player;
    this.root.hidden = false;
    this.toldHost = "";
    this.applySettings();
  }

  leave(): void {
    this.root.hidden = this.scores.hidden = this.blind.root.hidden = true;
    if (this.laboratory) this.laboratory.root.hidden = true;
    this.round.show("");
    this.hud.replaceChildren();
  }

  hold(hud: HTMLElement): void {
    this.hud.replaceChildren(hud);
  }

  /** Returns whether the key is one of the page's own. */
  shortcut(code: string, isDown: boolean): boolean {
    // While there are controls to reach, Tab moves among them.
    if (code === "Tab" && isDown && !(this.laboratory?.root.hidden && this.blind.root.hidden)) return false;
    if (code === "Tab") this.showScores(isDown);
    else if (isDown) this.actions[code]?.();
    return code === "Tab" || code in this.actions;
  }

  show({ net, leftS, killCam }: FrameHead, hasStarted: boolean): void {
    if (net) this.netGraph.note(net);
    this.clock.show(leftS === null ? -1 : Math.max(0, Math.ceil(leftS)));
    this.isInKillCam = killCam !== undefined;
    this.prompt.show(
      !hasStarted
        ? "Connecting to the match…"
        : this.keyboard.wantsLock
          ? "Click to aim with the mouse. Esc frees it."
          : "",
    );
  }

  showWaiting(): void {
    this.prompt.show("Waiting for the command…");
  }

  showControls(controls: Controls, hasGamepad: boolean): void {
    this.keys.replaceChildren(...keyHelp(controls, hasGamepad));
  }

  showLab(lab: Lab): void {
    const { link, policy, leads } = lab;
    this.laboratory?.update(lab);
    this.end.hidden = !leads;
    this.conditions.textContent = [
      policy,
      link.trace || `${Math.round(link.rttMs)} ms`,
      `${Math.round(100 * link.loss)}% loss`,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  showPlayers(players: Player[]): void {
    this.players = players;
    if (!this.scores.hidden) this.showScores(true);
  }

  showBlind(blind: Blind): void {
    this.blind.update(blind);
    this.round.show(blind.stage === "playing" ? `Blind comparison: round ${blind.label}` : "");
    if (blind.stage === "asking") this.keyboard.unlock();
  }

  private showScores(isShown: boolean): void {
    this.scores.hidden = !isShown;
    if (isShown) this.scores.replaceChildren(scoreboard(this.players, this.you));
  }

  private openLaboratory(isOpen: boolean): void {
    if (!this.laboratory) return;
    this.laboratory.root.hidden = !isOpen;
    if (isOpen) this.keyboard.unlock();
    else this.keyboard.lock();
  }

  private applySettings(): void {
    this.keys.hidden = !settings.showsKeys;
    this.netGraph.root.hidden = !settings.showsNetGraph;
    const wanted = { truth: settings.showsTruth, killCam: settings.playsKillCam };
    if (this.root.hidden || this.isRemote || JSON.stringify(wanted) === this.toldHost) return;
    this.toldHost = JSON.stringify(wanted);
    this.send({ type: "show", ...wanted });
  }
}
