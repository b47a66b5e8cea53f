import { contextOf, element } from "../../dom";
import type { Net } from "../host/protocol";
import { colours } from "../palette";
import { Figure } from "./text";

const [samples, width, height] = [100, 400, 96];

/** The last ten seconds: the round trip as a line, loss as bars, and a tick for each correction. */
export class NetGraph {
  private readonly canvas = element("canvas", {
    width,
    height,
    role: "img",
    ariaLabel: "Round trip, loss and corrections",
  });
  private readonly context = contextOf(this.canvas);
  private readonly history = {
    rttMs: new Float32Array(samples),
    loss: new Float32Array(samples),
    corrections: new Float32Array(samples),
  };
  private corrections?: number;
  private readonly readings = [
    this.reading("Round trip", " ms", (net) => net.rttMs, "rtt"),
    this.reading("Jitter", " ms", (net) => net.jitterMs),
    this.reading("Loss up", "%", (net) => 100 * net.lossUp, "loss"),
    this.reading("Loss down", "%", (net) => 100 * net.lossDown, "loss"),
    this.reading("Up", " kbit/s", (net) => net.upKbps),
    this.reading("Down", " kbit/s", (net) => net.downKbps),
    this.reading("Input margin", " ms", (net) => net.inputMarginMs),
    this.reading("View delay", " ms", (net) => net.viewDelayMs),
    this.reading("Corrections", "", (net) => net.corrections, "corrections"),
    this.reading("Guessed inputs", "", (net) => net.guessedInputs),
  ];
  readonly root = element(
    "section",
    { className: "net", ariaLabel: "Net graph" },
    this.canvas,
    ...this.readings.map(({ row }) => row),
  );

  note(net: Net): void {
    const { rttMs, loss, corrections } = this.history;
    rttMs.copyWithin(0, 1)[samples - 1] = net.rttMs;
    loss.copyWithin(0, 1)[samples - 1] = Math.max(net.lossUp, net.lossDown);
    corrections.copyWithin(0, 1)[samples - 1] = net.corrections - (this.corrections ?? net.corrections);
    this.corrections = net.corrections;
    if (this.root.hidden) return;
    for (const { figure, of } of this.readings) figure.show(of(net));
    this.root.classList.toggle("degraded", net.degraded);
    this.draw();
  }

  private reading(label: string, unit: string, of: (net: Net) => number, className = "") {
    const figure = new Figure((value) => `${value}${unit}`);
    return { figure, of, row: element("p", { className }, label, figure.root) };
  }

  private draw(): void {
    const { context } = this;
    const { rttMs, loss, corrections } = this.history;
    const step = width / samples;
    let topMs = 100;
    for (const ms of rttMs) topMs = Math.max(topMs, 1.25 * ms);
    context.clearRect(0, 0, width, height);
    context.beginPath();
    for (let sample = 0; sample < samples; sample++) {
      context.fillStyle = colours.enemy;
      context.fillRect(sample * step, height, step - 1, -height * (loss[sample] ?? 0));
      context.fillStyle = colours.cancelled;
      if ((corrections[sample] ?? 0) > 0) context.fillRect(sample * step, 0, step - 1, 12);
      context.lineTo((sample + 0.5) * step, (height - 2) * (1 - (rttMs[sample] ?? 0) / topMs));
    }
    context.strokeStyle = colours.truth;
    context.lineWidth = 3;
    context.stroke();
  }
}
