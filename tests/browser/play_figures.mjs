// Measures the play page, and prints the figures. It asserts nothing, since they depend on the machine.
//   node tests/browser/play_figures.mjs [start] [response] [agreement[=SHOTS]] [script[=FRAMES]] [memory[=MINUTES]]
// With no argument, it measures all but memory.
import { click, duel, lockedMouse, plainPicture, takeSeat, until, withHost, withPlayer } from "./play_rig.mjs";
import { launch } from "./rig.mjs";

const browser = await launch();
const alone = (args, use, options) => withHost(args, (address) => withPlayer(browser, address, use, options));
const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1];
const spread = (ms) =>
  `median ${quantile(ms, 0.5).toFixed(1)} ms, p95 ${quantile(ms, 0.95).toFixed(1)} ms, of ${ms.length}`;
const crowd = ["--set", "clients.bots.count=63", "--set", "lethal=false", "--set", "duration_s=900"];

/** Runs in the page. `onFrame(bytes, startMs)` is called when the page has drawn a frame, and `scriptMs` adds up its script's time. */
function watchFrames() {
  window.scriptMs = 0;
  const timed = (callback, then) => (argument) => {
    const startMs = performance.now();
    callback(argument);
    window.scriptMs += performance.now() - startMs;
    then?.(argument);
  };
  const prototype = [WebSocket.prototype, Object.getPrototypeOf(WebSocket.prototype)].find((one) =>
    Object.hasOwn(one, "onmessage"),
  );
  const { set } = Object.getOwnPropertyDescriptor(prototype, "onmessage");
  Object.defineProperty(prototype, "onmessage", {
    set(handler) {
      set.call(
        this,
        timed(handler, ({ data }) => typeof data !== "string" && window.onFrame?.()),
      );
    },
  });
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => request(timed(callback));
}

/** Runs in the page. The script does all that it would, but the software GPU is left no triangles to fill. */
function drawNothing() {
  const { prototype } = WebGL2RenderingContext;
  for (const name of ["drawElementsInstanced", "drawArraysInstanced"]) {
    const draw = prototype[name];
    prototype[name] = function (...args) {
      draw.apply(this, args.with(-1, 0));
    };
  }
}

const withScripts =
  (...scripts) =>
  async (page) => {
    for (const script of scripts) await page.addInitScript(script);
  };
const tiny = { viewport: { width: 480, height: 320 }, framesPerS: 0, settings: { ...plainPicture, resolution: 0.1 } };

async function start() {
  for (const game of ["arena", "dogfight", "infantry", "royale"]) {
    const startMs = performance.now();
    await alone(
      [game],
      async (page) => {
        await takeSeat(page);
        console.log(
          `start, ${game}: ${Math.round(performance.now() - startMs)} ms from the command to a drawn vehicle that obeys`,
        );
      },
      { framesPerS: 0 },
    );
  }
}

/** From the key's own time stamp until the frame that answers it has been drawn, and how many animation frames began between. */
async function response() {
  for (const rttMs of [0, 200, 600]) {
    await alone(
      [duel("infantry", { player: `link = { rtt_ms = ${rttMs} }` })],
      async (page) => {
        await takeSeat(page);
        await page.evaluate(() => {
          let press;
          let vsyncs = 0;
          const count = () => (vsyncs++, requestAnimationFrame(count));
          count();
          window.answers = [];
          addEventListener("keydown", ({ timeStamp }) => (press = { timeStamp, vsyncs, after: heard.input.id }), {
            capture: true,
          });
          window.onFrame = () => {
            if (!press || heard.frame.id <= press.after) return;
            answers.push({ ms: performance.now() - press.timeStamp, frames: vsyncs - press.vsyncs });
            press = undefined;
          };
        });
        for (let press = 0; press < 100; press++) {
          await page.keyboard.press(press % 2 ? "KeyA" : "KeyD", { delay: 25 });
          await page.waitForTimeout(17 * Math.random());
        }
        const answers = await page.evaluate(() => window.answers);
        const frames = quantile(
          answers.map((answer) => answer.frames),
          0.95,
        );
        console.log(`response at ${rttMs} ms: ${spread(answers.map(({ ms }) => ms))}; p95 ${frames} animation frames`);
      },
      { ...tiny, prepare: withScripts(watchFrames, drawNothing) },
    );
  }
}

/** Runs in the page. It sees only the pixels: it turns toward the enemy's red, and fires when that is under the sight. */
function aimByPixels() {
  const scene = document.querySelector(".scene");
  const { width, height } = scene;
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  const radPerPixel = (2 * Math.tan((34 * Math.PI) / 180)) / height;
  const mouse = (type, init) => scene.dispatchEvent(new MouseEvent(type, { bubbles: true, ...init }));
  let firedMs = 0;
  let isOnTarget = false;
  const fire = () => {
    if (!isOnTarget || performance.now() - firedMs < 400) return;
    [firedMs, window.fired] = [performance.now(), window.fired + 1];
    mouse("mousedown");
    mouse("mouseup");
  };
  window.fired = 0;
  mouse("mousedown", { button: 2 });
  window.onFrame = () => {
    copy.drawImage(scene, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const isRed = (pixel) => data[4 * pixel] > 90 && data[4 * pixel] > 2.6 * data[4 * pixel + 1];
    let [count, x, y] = [0, 0, 0];
    for (let pixel = 0; pixel < width * height; pixel++) {
      if (isRed(pixel)) [count, x, y] = [count + 1, x + (pixel % width), y + Math.floor(pixel / width)];
    }
    isOnTarget = isRed((height >> 1) * width + (width >> 1));
    // Like a hand, it presses at any moment of a frame.
    if (isOnTarget) return setTimeout(fire, 40 * Math.random());
    const [right, down] = count > 0 ? [x / count + 0.5 - width / 2, y / count + 0.5 - height / 2] : [20, 0];
    mouse("mousemove", { movementX: (right * radPerPixel) / 0.0022, movementY: (down * radPerPixel) / 0.0022 });
  };
}

async function agreement(shots = 150) {
  const scenario = duel("infantry", {
    world: 'map = "corner"',
    target: 'bot = "peeker"\nvehicle = "crossbow"\nbot_options = { peek_m = 2, stay_s = 0.2 }\nspawn = [10, 1, 0]',
    player: 'vehicle = "carbine"\nspawn = [3, 2, 0]\nlink = { rtt_ms = 200, loss = 0.2 }',
  });
  await alone(
    [scenario],
    async (page) => {
      await takeSeat(page);
      await lockedMouse(page);
      await page.evaluate(aimByPixels);
      await page.waitForFunction((shots) => window.fired >= shots && !(window.onFrame = undefined), shots, {
        polling: 100,
        timeout: 0,
      });
      await page.waitForTimeout(1500);
      await page.evaluate(() => document.exitPointerLock());
      await click(page, "End match");
      const { scores, stalePresses, presses } = await until(page, ({ messages }) => messages.result);
      const { agreement, rounds, hit_rate } = scores[0].metrics;
      console.log(
        `agreement at 200 ms, 20% loss: ${agreement}. ${rounds} rounds left with red under the sight, and the server registered ${Math.round(hit_rate * rounds)} hits. ${stalePresses} of ${presses} presses were on an old frame`,
      );
    },
    { ...tiny, framesPerS: 30, settings: plainPicture, prepare: withScripts(watchFrames) },
  );
}

/** With shadows, motion blur, the net graph and the keys, as they are by default. */
async function script(frames = 400) {
  for (const game of ["dogfight", "tanks", "infantry"]) {
    await alone(
      [game, ...crowd],
      async (page) => {
        await takeSeat(page);
        const others = await until(
          page,
          ({ frame, frames }) => frames > 120 && frame.others.length >= 63 && frame.others.length,
        );
        await page.evaluate(() => {
          heard.isDeaf = true;
          window.costs = [];
          window.scriptMs = 0;
          window.onFrame = () => (costs.push(scriptMs), (window.scriptMs = 0));
        });
        // The thread's own clock does not run while another process has the core.
        const session = await page.context().newCDPSession(page);
        await session.send("Performance.enable", { timeDomain: "threadTicks" });
        await page.evaluate(() => (costs.length = 0));
        await page.waitForFunction((frames) => costs.length >= frames, frames, { polling: 500, timeout: 0 });
        const { metrics } = await session.send("Performance.getMetrics");
        const costs = await page.evaluate(() => window.costs);
        const meanMs = (name) => ((1000 * metrics.find((one) => one.name === name).value) / costs.length).toFixed(1);
        console.log(
          `script, ${game} with ${others + 1} players: ${spread(costs)} frames; ${meanMs("ScriptDuration")} ms of CPU on average, and ${meanMs("TaskDuration")} ms for the whole thread`,
        );
      },
      { ...tiny, settings: { resolution: 0.1, isAntialiased: false }, prepare: withScripts(watchFrames, drawNothing) },
    );
  }
}

/** The heap after a collection, and the document's size, once a minute. */
async function memory(minutes = 10) {
  const slowly = () => {
    window.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 100);
  };
  await alone(
    ["arena", "--set", "duration_s=890", "--set", "world.lives=99", "--set", "world.match_s=890"],
    async (page) => {
      const session = await page.context().newCDPSession(page);
      await click(page, "Play");
      await page.locator(".gauge").first().waitFor();
      await page.keyboard.down("KeyW");
      await page.keyboard.down("KeyA");
      for (let minute = 1; minute <= minutes; minute++) {
        for (let shot = 0; shot < 30; shot++) await page.keyboard.press("Space", { delay: 2000 });
        await session.send("HeapProfiler.collectGarbage");
        const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
        const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
        const clock = await page.locator(".heading b").textContent();
        console.log(
          `memory at minute ${minute} (${clock} left): heap ${usedSize >> 10} KiB, buffers ${backingStorageSize >> 10} KiB, ${nodes} nodes, ${jsEventListeners} listeners`,
        );
      }
    },
    {
      ...tiny,
      listens: false,
      settings: { ...tiny.settings, showsNetGraph: true },
      prepare: withScripts(slowly, drawNothing),
    },
  );
}

const measures = { start, response, agreement, script, memory };
const asked = process.argv.length > 2 ? process.argv.slice(2) : ["start", "response", "agreement", "script"];
try {
  for (const [name, size] of asked.map((argument) => argument.split("="))) await measures[name](size && Number(size));
} finally {
  await browser.close();
}
