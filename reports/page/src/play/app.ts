// Takes the page between the lobby, a match, its result and the model editor, as the host's messages say.
import { element } from "../dom";
import type { Choice, FromHost, Hello, Result, Send, Shapes } from "./host/protocol";
import { Seat } from "./host/seat";
import { HostSocket } from "./host/socket";
import { Match } from "./match";
import { ModelLibrary } from "./models/library";
import { Screen } from "./scene/screen";
import { Showroom } from "./scene/showroom";
import { Lobby } from "./screens/lobby";
import { ModelEditor } from "./screens/model_editor";
import { resultPanel } from "./screens/result";

const alertMs = 8000;

export class App {
  private readonly send: Send = (message) => this.socket.send(message);
  private readonly screen = new Screen(() => this.showroom.invalidate());
  private readonly library = new ModelLibrary(
    () => this.showroom.invalidate(),
    (why) => this.tell(why),
  );
  private readonly showroom: Showroom = new Showroom(this.screen, this.library);
  private readonly match: Match = new Match(this.screen, this.library, this.send, () => this.socket.reconnect());
  private readonly seat = new Seat(this.send, () => this.refuse("The command did not answer. Try again."));
  private readonly lobby = new Lobby({
    join: (choice) => this.join(choice),
    preview: (room, vehicle) => this.preview(room, vehicle),
    editModels: () => this.editModels(),
  });
  /** It holds the lobby, the result or the editor, and is empty during a match. */
  private readonly front = element("main", {}, this.lobby.root);
  private readonly alert = element("p", { className: "alert", role: "alert", hidden: true });
  private readonly socket: HostSocket = new HostSocket({
    message: (message) => this.receive(message),
    frame: (bytes) => this.match.receive(bytes),
    dropped: (seemsGone) => this.dropped(seemsGone),
  });
  /** By room. A room is here with nothing once its shapes have been asked for. */
  private readonly shapes = new Map<string, Shapes | undefined>();
  private hello?: Hello;
  private editor?: ModelEditor;
  private alertTimer?: number;
  private previewed = "";

  constructor() {
    this.match.panels.onLeave = () => (this.send({ type: "leave" }), this.toLobby());
    document.body.append(this.screen.canvas, this.match.panels.root, this.front, this.alert);
  }

  private receive(message: FromHost): void {
    const { lobby, match, seat } = this;
    switch (message.type) {
      case "hello":
        return this.greet(message);
      case "lobby":
        lobby.update(message.rooms);
        if (seat.choice) lobby.wait("Joining…");
        return;
      case "shapes":
        this.shapes.set(message.room, message);
        if (!seat.choice) lobby.refresh();
        return;
      case "joined":
        return seat.granted();
      case "world":
        this.tell("");
        this.show();
        return match.enter(message);
      case "lab":
        return match.panels.showLab(message);
      case "players":
        return match.panels.showPlayers(message.players);
      case "blind":
        return match.panels.showBlind(message);
      case "ending":
        return this.tell("Scoring the match…");
      case "result":
        return this.showResult(message);
      case "models":
        if (this.hello) this.hello.models = message.models;
        return this.editor ? this.editor.stored(message.models) : this.library.setTable(message.models);
      case "error":
        if (message.about === "input") match.refused();
        return message.about === "match" || message.about === "join"
          ? this.refuse(message.message)
          : this.tell(message.message);
    }
  }

  private greet(hello: Hello): void {
    this.hello = hello;
    this.tell("");
    this.lobby.greet(hello);
    this.match.panels.greet(hello);
    if (!this.editor) this.library.setTable(hello.models);
    if (this.seat.choice) this.seat.join(this.seat.choice);
  }

  private dropped(seemsGone: boolean): void {
    this.match.interrupt();
    this.seat.stopWaiting();
    this.lobby.wait("Connecting…");
    for (const [room, shapes] of this.shapes) if (!shapes) this.shapes.delete(room);
    this.tell(
      seemsGone ? "The command has stopped, or cannot be reached." : "The connection is lost. Trying again…",
      true,
    );
  }

  private join(choice: Choice): void {
    this.seat.join(choice);
    this.lobby.wait("Joining…");
  }

  private refuse(why: string): void {
    this.toLobby();
    this.tell(why);
  }

  private toLobby(): void {
    this.seat.giveUp();
    this.match.leave();
    this.show(this.lobby.root);
    this.lobby.refresh();
  }

  private showResult(result: Result): void {
    // A match that this player left may end while they are busy with something else.
    const isBusy = this.editor || (this.seat.choice && (this.seat.isNew || this.seat.choice.room !== result.room));
    if (isBusy) return this.tell(`The match that you left is over. Its results are in ${result.folder}`);
    this.seat.giveUp();
    this.match.leave();
    this.tell("");
    this.show(
      resultPanel(
        result,
        this.match.panels.you,
        () => (this.toLobby(), this.lobby.join()),
        () => this.toLobby(),
      ),
    );
  }

  private show(...panel: HTMLElement[]): void {
    if (this.editor && this.hello) this.library.setTable(this.hello.models);
    this.editor = undefined;
    this.previewed = "";
    this.showroom.close();
    this.front.replaceChildren(...panel);
  }

  private preview(room: string, vehicle: string): void {
    if (!this.lobby.root.isConnected || this.seat.choice || this.hello?.remote) return;
    if (!this.shapes.has(room)) this.send({ type: "shapes", room });
    const shapes = this.shapes.get(room);
    this.shapes.set(room, shapes);
    if (!shapes || this.previewed === `${room}/${vehicle}`) return;
    this.previewed = `${room}/${vehicle}`;
    this.showroom.show(shapes, vehicle, false);
  }

  private editModels(): void {
    const shapes = this.shapes.get(this.lobby.room?.name ?? "");
    if (!shapes || !this.hello) return this.tell("The game's shapes are not known yet.");
    const editor = new ModelEditor(this.hello, shapes, this.showroom, this.library, this.send, () => this.toLobby());
    this.front.replaceChildren(editor.root);
    this.editor = editor;
  }

  private tell(text: string, stays = false): void {
    clearTimeout(this.alertTimer);
    Object.assign(this.alert, { textContent: text, hidden: text === "" });
    if (text && !stays) this.alertTimer = setTimeout(() => this.tell(""), alertMs);
  }
}
