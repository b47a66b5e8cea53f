import type { Choice, Send } from "./protocol";

const [retryAfterMs, failAfterMs] = [1000, 5000];
const storageName = `fairshot seat ${location.pathname}`;

/** This tab's claim to a seat. It outlasts a dropped socket and a reload. A copy of the tab gets a seat of its own. */
export class Seat {
  /** What was asked for, from `join` until `giveUp`. */
  choice?: Choice;
  private readonly key: string;
  private lastAsked?: Choice;
  private isGranted = false;
  private timers: number[] = [];

  constructor(
    private readonly send: Send,
    private readonly failed: () => void,
  ) {
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const stored = navigation?.type === "reload" ? sessionStorage.getItem(storageName) : null;
    const kept = stored ? (JSON.parse(stored) as { key: string; choice?: Choice }) : undefined;
    this.key = kept?.key ?? crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
    this.choice = kept?.choice;
    this.isGranted = this.choice !== undefined;
    this.store();
  }

  /** It has been asked for, and never yet granted. */
  get isNew(): boolean {
    return !this.isGranted;
  }

  /** The key makes it safe to ask twice. */
  join(choice: Choice): void {
    const ask = () => this.send({ type: "join", key: this.key, resume: this.isGranted, ...choice });
    this.choice = this.lastAsked = choice;
    this.stopWaiting();
    this.timers = [setTimeout(ask, retryAfterMs), setTimeout(this.failed, failAfterMs)];
    ask();
  }

  /** The answer may come after the page has stopped waiting for it. */
  granted(): void {
    this.choice = this.lastAsked;
    this.isGranted = true;
    this.stopWaiting();
    this.store();
  }

  giveUp(): void {
    this.choice = undefined;
    this.isGranted = false;
    this.stopWaiting();
    this.store();
  }

  stopWaiting(): void {
    for (const timer of this.timers) clearTimeout(timer);
  }

  private store(): void {
    sessionStorage.setItem(storageName, JSON.stringify({ key: this.key, choice: this.choice }));
  }
}
