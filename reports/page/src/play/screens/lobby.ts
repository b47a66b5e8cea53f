import { element } from "../../dom";
import type { Choice, Hello, Room } from "../host/protocol";
import { change, settings } from "../settings";
import { button, chips, note, slider } from "./widgets";

export interface LobbyActions {
  join(choice: Choice): void;
  preview(room: string, vehicle: string): void;
  editModels(): void;
}

export class Lobby {
  private readonly name = element("input", {
    type: "text",
    maxLength: 16,
    placeholder: "Player",
    ariaLabel: "Name",
    value: settings.name,
  });
  private readonly choices = element("div");
  private readonly state = note("");
  private readonly play = element("button", { className: "primary", disabled: true }, "Connecting…");
  private readonly share = note("");
  readonly root: HTMLElement;
  private rooms: Room[] = [];
  private shown = "";

  constructor(private readonly actions: LobbyActions) {
    this.name.oninput = () => change({ name: this.name.value });
    this.root = element(
      "form",
      { className: "panel side lobby", ariaLabel: "Lobby", onsubmit: (event) => (event.preventDefault(), this.join()) },
      element("h1", {}, "Fairshot"),
      note("Play through an emulated link, change it as you go, and have your shots scored."),
      element("label", { className: "list" }, element("span", {}, "Name"), this.name),
      this.choices,
      element("footer", {}, this.state, this.play),
      this.share,
      button("Model editor", actions.editModels, "link"),
    );
  }

  get room(): Room | undefined {
    return this.rooms.find(({ name }) => name === settings.room) ?? this.rooms[0];
  }

  greet({ shareUrl, remote }: Hello): void {
    this.share.textContent = remote
      ? ""
      : shareUrl
        ? `Others can join at ${shareUrl}`
        : "A second tab takes another seat. For a phone, start the command with --listen 0.0.0.0.";
  }

  update(rooms: Room[]): void {
    this.rooms = rooms;
    this.refresh();
  }

  /** `label` says what the page is waiting for. */
  wait(label: string): void {
    Object.assign(this.play, { disabled: true, textContent: label });
  }

  refresh(): void {
    const { room, rooms } = this;
    if (!room) return;
    const { running, players, full } = room;
    this.state.textContent = !running
      ? ""
      : `A match is running, with ${players} playing. Its settings are locked until the next.`;
    Object.assign(this.play, { disabled: full, textContent: full ? "The match is full" : running ? "Join" : "Play" });
    this.actions.preview(room.name, this.vehicleIn(room));
    // Building the controls again would take them out of the user's hand.
    const described = JSON.stringify([rooms.map(({ name }) => name), room]);
    if (described === this.shown) return;
    this.shown = described;
    const hadFocus = this.choices.contains(document.activeElement);
    this.choices.replaceChildren(...this.controlsFor(room));
    if (hadFocus) this.choices.querySelector<HTMLElement>(":checked")?.focus();
  }

  join(): void {
    const { room } = this;
    if (!room) return;
    const vehicle = room.vehicles.indexOf(this.vehicleIn(room));
    const bots = room.botsFixed ? undefined : this.botsIn(room);
    this.actions.join({
      room: room.name,
      name: settings.name,
      vehicle: vehicle < 0 ? undefined : vehicle,
      bots,
      botSpeed: this.botSpeedIn(room),
    });
  }

  private vehicleIn({ name, vehicles, vehicle }: Room): string {
    return vehicles.find((one) => one === settings.vehicles[name]) ?? vehicles[vehicle] ?? "";
  }

  private botsIn({ name, running, botsFixed, bots, maxBots }: Room): number {
    return running || botsFixed ? bots : Math.min(settings.bots[name] ?? bots, maxBots);
  }

  private botSpeedIn({ name, running, botSpeed }: Room): number | undefined {
    return botSpeed === null ? undefined : running ? botSpeed : (settings.botSpeeds[name] ?? botSpeed);
  }

  private controlsFor(room: Room): HTMLElement[] {
    const remember = (name: "vehicles" | "bots" | "botSpeeds", value: string | number) =>
      change({ [name]: { ...settings[name], [room.name]: value } });
    const controls: HTMLElement[] = [];
    if (this.rooms.length > 1)
      controls.push(
        chips(
          "Game",
          this.rooms.map(({ name }) => name),
          room.name,
          (name) => (change({ room: name }), this.refresh()),
        ),
      );
    else controls.push(element("h2", {}, room.name));
    if (room.vehicles.length > 1)
      controls.push(
        chips("Model", room.vehicles, this.vehicleIn(room), (name) => (remember("vehicles", name), this.refresh())),
      );
    if (room.maxBots > 0 || room.bots > 0) {
      const bots = slider("Bots", [0, room.maxBots, 1], "", (count) => remember("bots", count));
      bots.set(this.botsIn(room), room.running || room.botsFixed);
      controls.push(bots.root);
    }
    const botSpeed = this.botSpeedIn(room);
    if (botSpeed !== undefined) {
      const speed = slider("Bot speed", [1, 100, 1], "%", (percent) => remember("botSpeeds", percent));
      speed.set(botSpeed, room.running);
      controls.push(speed.root);
    }
    return controls;
  }
}
