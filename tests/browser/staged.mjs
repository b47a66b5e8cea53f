// Replays that a test makes up, frame by frame, and the pixels that the viewer draws of them.
import { deflateSync } from "node:zlib";

const steps = (numbers) => numbers.map((value, i) => Math.round(value * (i >= 3 ? 16384 : 1000)));
const packed = (values) =>
  values.map((value, i) => (i === 0 ? value : value - 2 * values[i - 1] + values[Math.max(i - 2, 0)]));
const columnsOf = (rows) => rows[0].map((_, column) => packed(rows.map((row) => row[column])));

export const pose = (x, y, z, yaw = 0) => [x, y, z, 0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2)];
export const box = (...half) => ({ name: "box", shape: 0, placing: [...pose(0, 0, 0), ...half, 1] });
export const capsule = (halfLength, radius) => ({
  name: "capsule",
  shape: 2,
  placing: [...pose(0, 0, 0), halfLength, radius, 0, 1],
});

/**
 * Each body has a `part`, and a frame for each tick: `{ pose, previous, teleported, eye, dead }`. The first is
 * client 0's. `rounds`, `readings` and `scenery` go into the payload and its header.
 */
export function payloadOf(bodies, { rounds = [], readings = [], ...scenery } = {}) {
  const tracks = bodies.map(({ frames }, type) => {
    const rows = frames.map((frame, tick) => {
      const last = frames[Math.max(tick - 1, 0)].pose;
      const previous = steps(frame.teleported ? frame.pose : (frame.previous ?? last));
      const flags = (frame.dead ? 0 : 1) | (frame.teleported ? 2 : 0) | (frame.eye ? 4 : 0);
      const offset = previous.map((value, i) => value - steps(last)[i]);
      return [tick, flags, type === 0 ? 0 : 1, ...steps(frame.pose), ...offset, ...steps(frame.eye ?? pose(0, 0, 0))];
    });
    return { id: type + 1, type, rows: rows.length, columns: columnsOf(rows), parts: {} };
  });
  const frames = bodies[0].frames.length;
  const types = bodies.map(({ part, canopy = -1 }) => ({
    name: "",
    hull: [part],
    innards: [],
    eye: [0, 0, 0],
    canopy,
  }));
  const header = {
    game: "staged",
    policy: "none",
    tickHz: 60,
    clients: ["a", "b"],
    types,
    blocks: [],
    fieldHalfSize: [],
    ...scenery,
  };
  const views = [-1, 0, 1].map((client) => ({ client, frames, times: [0, 10000], tracks }));
  const payload = { title: "", header, from: 0, to: frames - 1, notices: [], views, rounds, readings, tracers: [] };
  return deflateSync(JSON.stringify(payload)).toString("base64");
}

/** Client 0's ray from the origin, which it saw strike the body at `place`, standing at `point`. */
export function ray({ place, point, time, cause, covered = false }) {
  const target = { id: place + 1, type: place, owner: 1, pose: pose(...point), moved: [] };
  return {
    client: 0,
    shooter: 1,
    time,
    cause,
    flight: { time, origin: [0, 0, point[2]], knots: [...Array(7).fill(0), 0, point[0], point[1], 0, 0, 0, 0] },
    seen: { time, point, target, part: 0, pointInPart: [], from: [], covered },
    verdict: { summary: `At ${time}.`, explanation: "", facts: [] },
  };
}

/** Swaps the replay in `page` for a staged one, and sets its controls. */
export async function stage(page, payload, choices) {
  await page.evaluate((text) => void fairshot_replay.mountReplay(document.querySelector("main"), text), payload);
  await page.waitForFunction(() => document.querySelector("[data-frames] h2")?.textContent === "");
  await page.evaluate(() => (document.querySelector("h2").textContent = "staged"));
  await choose(page, choices);
}

/** The words that the next frame writes over the scene. */
export async function wordsDrawn(page) {
  await page.evaluate(() => {
    const context = document.querySelector(".replay-marks").getContext("2d");
    const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
    context.clearRect = (...box) => ((window.words = []), clearRect.apply(context, box));
    context.fillText = (text, ...at) => (window.words.push(text), fillText.call(context, text, ...at));
  });
  await choose(page, { Names: true });
  return page.evaluate(() => window.words);
}

/** Sets controls by their labels, as a user would, and waits for the frame. */
export function choose(page, choices = {}) {
  return page.evaluate(async (wanted) => {
    for (const [label, value] of Object.entries(wanted)) {
      const control =
        document.querySelector(`[aria-label="${label}"]`) ??
        [...document.querySelectorAll("label")].find((each) => each.textContent === label).control;
      control[typeof value === "boolean" ? "checked" : "value"] = value;
      for (const event of ["input", "change"]) control.dispatchEvent(new Event(event));
    }
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  }, choices);
}

/** The scene without its flat marks, or another `canvas`, as `{ width, height, at(x, y) }`, where a pixel is `[red, green, blue]`. */
export async function picture(page, choices, canvas = ".replay-scene") {
  await choose(page, choices);
  const { width, height, text } = await page.locator(canvas).evaluate((scene) => {
    const context = new OffscreenCanvas(scene.width, scene.height).getContext("2d");
    context.drawImage(scene, 0, 0);
    const { data } = context.getImageData(0, 0, scene.width, scene.height);
    return {
      width: scene.width,
      height: scene.height,
      text: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join("")),
    };
  });
  const bytes = Buffer.from(text, "base64");
  return { width, height, at: (x, y) => [0, 1, 2].map((channel) => bytes[4 * (y * width + x) + channel]) };
}

/** The pixels, as `[x, y]`, for which `test(x, y)` holds. */
export function where({ width, height }, test) {
  const found = [];
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) if (test(x, y)) found.push([x, y]);
  return found;
}

export function changed(one, other, tolerance = 0) {
  return where(one, (x, y) =>
    one.at(x, y).some((value, channel) => Math.abs(value - other.at(x, y)[channel]) > tolerance),
  );
}
