import type { FromHost, ToHost } from "./protocol";

const [firstWaitMs, longestWaitMs] = [200, 3000];

export interface Listener {
  message(message: FromHost): void;
  frame(bytes: ArrayBuffer): void;
  /** `seemsGone` once several tries have failed. */
  dropped(seemsGone: boolean): void;
}

/** The connection to the command, which comes back by itself. The host greets each new one with `hello`. */
export class HostSocket {
  private socket?: WebSocket;
  private waitMs = firstWaitMs;

  constructor(private readonly listener: Listener) {
    this.connect();
  }

  /** A message that is sent while the connection is down is lost. */
  send(message: ToHost): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** It does not wait for the old connection to close, which on a dead network takes minutes. */
  reconnect(): void {
    if (!this.socket) return;
    Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    this.socket = undefined;
    this.listener.dropped(this.waitMs === longestWaitMs);
    setTimeout(() => this.connect(), this.waitMs);
    this.waitMs = Math.min(2 * this.waitMs, longestWaitMs);
  }

  private connect(): void {
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(address));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      this.waitMs = firstWaitMs;
      if (typeof data === "string") this.listener.message(JSON.parse(data) as FromHost);
      else this.listener.frame(data);
    };
    socket.onclose = () => this.reconnect();
  }
}
