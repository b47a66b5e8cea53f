// The panel that changes the link, the policy and the picture while the match goes on.
import { element } from "../../dom";
import type { Hello, Lab, Send } from "../host/protocol";
import { button, list, note, percentage, slider, toggle } from "./widgets";

function section(title: string, open: boolean, ...children: HTMLElement[]): HTMLElement {
  return element("details", { open }, element("summary", {}, title), ...children);
}

export class Laboratory {
  readonly root: HTMLElement;
  readonly update: (lab: Lab) => void;

  constructor({ presets, traces, policies, remote }: Hello, send: Send, close: () => void) {
    const preset = list("Preset", ["", ...presets], (name) => send({ type: "link", preset: name }), "custom");
    const trace = list("Trace", ["", ...traces], (name) => send({ type: "link", trace: name }));
    const rtt = slider("Round trip", [0, 600, 10], " ms", (rttMs) => send({ type: "link", rttMs }));
    const jitter = slider("Jitter", [0, 150, 1], " ms", (jitterMs) => send({ type: "link", jitterMs }));
    const loss = slider("Loss", [0, 90, 1], "%", (percent) => send({ type: "link", loss: percent / 100 }));
    const policy = list("Policy", [...policies, ""], (name) => send({ type: "policy", policy: name }), "hidden");
    policy.select.lastElementChild?.setAttribute("hidden", "");
    const whoLeads = note("");

    const [one, other] = [list("One policy", policies, () => {}), list("The other", policies, () => {})];
    one.set(policies.includes("reconstruct") ? "reconstruct" : (policies[0] ?? ""));
    other.set(policies.includes("rewind") ? "rewind" : (policies[1] ?? ""));
    let roundS = 20;
    const round = slider("Each round", [2, 120, 1], " s", (seconds) => (roundS = seconds));
    round.set(roundS);
    const compare = button(
      "Start the comparison",
      () => (send({ type: "blind", a: one.select.value, b: other.select.value, roundS }), close()),
    );

    const ownServer = (...parts: HTMLElement[]) => (remote ? [] : parts);
    this.root = element(
      "aside",
      { className: "panel lab", ariaLabel: "Laboratory", hidden: true },
      element("header", {}, element("h2", {}, "Laboratory"), button("Close", close)),
      section(
        "Your link",
        true,
        preset.root,
        rtt.root,
        jitter.root,
        loss.root,
        traces.length > 0 ? trace.root : note("To play through a recorded trace, start the command with --trace FILE."),
      ),
      ...ownServer(section("Lag compensation", true, policy.root, whoLeads)),
      section(
        "Overlays",
        true,
        toggle("Net graph (N)", "showsNetGraph"),
        ...ownServer(toggle("True poses (T)", "showsTruth"), toggle("Kill-cam (K plays it again)", "playsKillCam")),
        toggle("Keys (H)", "showsKeys"),
      ),
      ...ownServer(
        section(
          "Blind comparison",
          false,
          note("Play a round under each of two policies, in a hidden order, and say which felt better."),
          one.root,
          other.root,
          round.root,
          compare,
        ),
      ),
      section(
        "Picture",
        false,
        percentage("Motion blur", "blurStrength", 0, 100),
        toggle("Camera blur", "hasCameraBlur"),
        toggle("Shadows", "hasShadows"),
        toggle("Antialiasing (after a reload)", "isAntialiased"),
        percentage("Resolution", "resolution", 25, 100),
      ),
      section(
        "Aiming",
        false,
        percentage("Sensitivity", "sensitivity", 10, 400),
        toggle("Invert up and down", "invertsPitch"),
      ),
    );

    this.update = ({ link, policy: inForce, leads }) => {
      preset.set(link.preset);
      trace.set(link.trace);
      rtt.set(Math.round(link.rttMs));
      jitter.set(Math.round(link.jitterMs));
      loss.set(100 * link.loss);
      policy.set(inForce, !leads || inForce === "");
      compare.disabled = !leads || inForce === "";
      whoLeads.textContent = leads
        ? "A change restarts the match. Each policy is scored on its own."
        : "The player who has been here longest chooses it.";
    };
  }
}
