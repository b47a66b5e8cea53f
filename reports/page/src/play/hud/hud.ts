// All that is drawn over one world.
import { element } from "../../dom";
import type { Level } from "../../render/level";
import type { Intent } from "../controls/intent";
import type { Frame } from "../host/frame";
import type { Controls, World } from "../host/protocol";
import type { PlayerCamera } from "../scene/cameras";
import { walks } from "../scene/cast";
import type { Screen } from "../scene/screen";
import { HitFeed, KillFeed } from "./feeds";
import type { HudPen } from "./pen";
import { Sight } from "./sight";
import { Status } from "./status";
import { Tags } from "./tags";
import { Bar, Words } from "./text";

export class Hud {
  readonly root: HTMLElement;
  private readonly sight: Sight;
  private readonly tags: Tags;
  private readonly status: Status;
  private readonly hits = new HitFeed();
  private readonly kills = new KillFeed();
  private readonly notice = new Words("notice");
  private readonly killer = new Words("");
  private readonly progress = new Bar();
  private readonly killCam = element(
    "div",
    { className: "kill-cam", hidden: true },
    element("h2", {}, "Kill-cam"),
    this.killer.root,
    this.progress.root,
  );
  private readonly scope = element("div", { className: "scope", hidden: true });

  constructor(
    private readonly pen: HudPen,
    private readonly screen: Screen,
    world: World,
    level: Level,
  ) {
    this.sight = new Sight(level);
    this.tags = new Tags(level);
    this.status = new Status(world.weapons);
    const { gauges, weapons } = this.status;
    this.root = element(
      "div",
      {},
      this.scope,
      gauges.root,
      weapons.root,
      this.hits.root,
      this.kills.root,
      this.notice.root,
      this.killCam,
    );
  }

  /** Takes in the frame's events, before the scene is drawn. */
  note(frame: Frame): void {
    const { names, hits, deaths } = frame.head;
    if (names) this.tags.rename(names);
    if (deaths) for (const death of deaths) this.kills.note(death);
    if (!hits) return;
    for (const hit of hits) {
      this.sight.note(hit, frame);
      if (!hit.byMe) continue;
      this.hits.note(hit, this.tags.nameOf(hit.target));
      const target = frame.drawn.get(hit.target);
      if (target && hit.verdict === "predicted") target.struckAtS = frame.timeS;
    }
  }

  draw(frame: Frame, view: PlayerCamera, controls: Controls, intent: Intent): void {
    const { pen } = this;
    const { self } = frame;
    const { hud, killCam } = frame.head;
    pen.begin(view, this.screen.width, this.screen.height);
    this.tags.draw(pen, view, frame);
    this.tags.drawRadar(pen, view, frame);
    this.sight.draw(pen, view, frame, controls, intent);
    this.status.show(hud);
    this.notice.show(killCam ? "" : hud?.notice || (self?.alive ? "" : "You are down"));
    if (killCam) {
      this.killer.show(
        killCam.view === "client"
          ? `What ${killCam.killer || "the killer"} saw`
          : `${killCam.killer || "The killer"}, as the server saw it`,
      );
      this.progress.show(killCam.progress);
    }
    // A gunner who has no canopy looks through a telescope.
    const isInScope = view.name === "eye" && self !== undefined && self.kind.type.canopy < 0 && !walks(self.kind);
    if (this.scope.hidden === isInScope) this.scope.hidden = !isInScope;
    if (this.killCam.hidden !== !killCam) this.killCam.hidden = !killCam;
  }
}
