// Starts `fairshot play`, opens its page, and listens in on the page's socket so that a test can see what it was told.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { program, scratch, withoutFaults } from "./rig.mjs";

/** However loaded the machine, nothing that works takes this long. */
export const patienceMs = Number(process.env.PATIENCE_MS ?? 60_000);

/** Runs `fairshot play ARGS` on loopback, hands its address to `use`, and stops it. */
export async function withHost(args, use) {
  const options = { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] };
  const host = spawn(program, ["play", ...args, "--no-open", "--duration", "900"], options);
  const exited = once(host, "exit");
  try {
    const failed = exited.then(([status]) => Promise.reject(new Error(`fairshot play exited with ${status}`)));
    const [address] = await Promise.race([once(createInterface(host.stdout), "line"), failed]);
    return await use(address);
  } finally {
    host.kill();
    await exited;
  }
}

/** Writes a scenario with the groups `target` and `player`, in which nobody dies. Each argument is lines of TOML. */
export function duel(game, { top = "lethal = false", world = "", target, player = "" }) {
  const head = `name = "${game}"\ngame = "${game}"\nseeds = 1\nwarmup_s = 0\nduration_s = 600\n${top}\n[world]\n${world}`;
  const groups = Object.entries({ target, player }).filter(([, keys]) => keys !== undefined);
  const text = groups.map(([name, keys]) => `[[clients]]\nname = "${name}"\n${keys}`);
  writeFileSync(join(scratch, `${game}.toml`), [head, ...text].join("\n"));
  return `${game}.toml`;
}

/** Runs in the page. It changes nothing but the rate of animation frames, as a slow display would. */
function listenIn(framesPerS) {
  const heard = (window.heard = { sockets: [], messages: {}, hits: [], frames: 0 });
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      heard.sockets.push(this);
      this.addEventListener("message", ({ data }) => {
        if (heard.isDeaf) return;
        if (typeof data === "string") return (heard.messages[JSON.parse(data).type] = JSON.parse(data));
        const [jsonBytes, count] = new Uint32Array(data, 0, 2);
        const head = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 8, jsonBytes)));
        const numbers = new Float64Array(data, 8 + 8 * Math.ceil(jsonBytes / 8), count);
        const bodies = [];
        for (let at = 0; bodies.length < head.bodies; at += 28 + 12 * numbers[at + 27]) {
          const [id, type, owner, flags, model, heading, ...rest] = numbers.subarray(at, at + 27);
          bodies.push({
            id,
            type,
            owner,
            alive: Boolean(flags & 1),
            model,
            heading,
            pose: rest.slice(0, 7),
            eye: rest.slice(14),
          });
        }
        const self = bodies.find(({ id }) => id === head.self);
        const others = bodies.filter((body) => body !== self && body.owner >= 0 && body.model >= 0);
        heard.frame = { ...head, self, others };
        heard.hits.push(...(head.hits ?? []));
        heard.frames++;
      });
    }

    send(text) {
      if (text.includes('"input"')) heard.input = JSON.parse(text);
      super.send(text);
    }
  };
  if (!framesPerS) return;
  window.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 1000 / framesPerS);
  window.cancelAnimationFrame = (timer) => clearTimeout(timer);
}

/** Every pixel is drawn in software, so tests draw few, and plainly. */
export const plainPicture = {
  resolution: 0.25,
  hasShadows: false,
  isAntialiased: false,
  blurStrength: 0,
  showsNetGraph: false,
};
export const phone = { viewport: { width: 640, height: 320 }, hasTouch: true, isMobile: true };

/**
 * Opens the page in a browser context of its own, as `withoutFaults` does. `prepare` gets the page before it loads.
 * Other options are those of `browser.newPage`.
 */
export async function withPlayer(
  browser,
  address,
  use,
  { settings = plainPicture, framesPerS = 12, listens = true, prepare, ...options } = {},
) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 }, ...options });
  page.setDefaultTimeout(patienceMs);
  const value = encodeURIComponent(JSON.stringify(settings));
  await page.context().addCookies([{ name: "fairshot-play", value, url: new URL("/", address).href }]);
  if (listens) await page.addInitScript(listenIn, framesPerS);
  await prepare?.(page);
  return withoutFaults(page, address, (url) => url.startsWith(address), use);
}

/** Waits until `test(heard, argument)` holds in the page, and returns what it gave. */
export async function until(page, test, argument) {
  const deadline = Date.now() + patienceMs;
  for (; Date.now() < deadline; await page.waitForTimeout(40)) {
    const found = await page.evaluate(`(${test})(heard, ${JSON.stringify(argument)})`);
    if (found) return found;
  }
  throw new Error(`This never held: ${test}`);
}

export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** One click, and the player has a vehicle. */
export async function takeSeat(page, label = "Play") {
  await page
    .getByRole("button", { name: label, exact: true })
    [(await page.evaluate(() => navigator.maxTouchPoints)) ? "tap" : "click"]();
  await until(page, ({ frame, input }) => frame?.self && input.life === frame.life);
}

/** Waits for the answer to all that has been done so far, and returns that frame and the last input. */
export async function nextFrame(page) {
  const frames = await page.evaluate(() => heard.frames);
  return until(page, (heard, after) => heard.frames > after + 1 && { ...heard.frame, input: heard.input }, frames);
}

/** A mouse under pointer lock, which turns the view by radians. */
export async function lockedMouse(page) {
  const radPerPixel = 0.0022;
  let [x, y] = [page.viewportSize().width / 2, page.viewportSize().height / 2];
  await page.mouse.move(x, y);
  for (let tries = 0; !(await page.evaluate(() => document.pointerLockElement !== null)); tries++) {
    if (tries === 20) throw new Error("The pointer was never locked");
    await page.mouse.click(x, y);
    await nextFrame(page);
  }
  return (left, up) => page.mouse.move((x -= Math.round(left / radPerPixel)), (y -= Math.round(up / radPerPixel)));
}

/** Real touches, which Playwright has only as taps. */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
  return {
    /** Calls `meanwhile` before the finger is lifted. */
    async drag([x, y], [right, down], meanwhile) {
      await touch("touchStart", [x, y]);
      await touch("touchMove", [x + right, y + down]);
      await meanwhile?.();
      await touch("touchEnd");
    },
  };
}
