import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fairshot, launch, root, scratch, withPage } from "./rig.mjs";
import { box, capsule, changed, choose, payloadOf, picture, pose, where } from "./staged.mjs";

const browser = await launch();
after(() => browser.close());
// Every pixel is drawn in software.
const small = { viewport: { width: 640, height: 420 } };

function withReplay(recording, use) {
  fairshot(["view", recording, "--out", "page.html"]);
  const opened = async (page) => (await page.waitForSelector("[data-frames]")) && use(page);
  return withPage(browser, join(scratch, "page.html"), opened, small);
}

test("the controls work, and names stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const clients = `[[clients]]\nname = "${markup}"\ncount = 4\nlink = { rtt_ms = 200 }`;
  const scenario = `name = "${markup}"\ngame = "infantry"\nduration_s = 4\nseeds = 1\nnetcode = { policy = "none" }\n${clients}`;
  writeFileSync(join(scratch, "a.toml"), scenario);
  fairshot(["run", "a.toml", "--record"]);
  const { causes } = JSON.parse(readFileSync(join(scratch, "results/summary.json"), "utf8")).cases[0];
  const unfair = Object.values(causes).reduce((sum, count) => sum + count);

  await withReplay(join("results/recordings", readdirSync(join(scratch, "results/recordings"))[0]), async (page) => {
    const value = (label) => page.getByLabel(label, { exact: true }).inputValue();
    const tick = async () => Number(await value("Time"));
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      await choose(page);
    };
    const click = async (name) => {
      await page.getByRole("button", { name, exact: true }).dispatchEvent("click");
      await choose(page);
    };
    const verdict = () => page.locator(".replay-verdict").textContent();
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("h2").textContent(), `${markup}, seed 1`);
    assert.ok((await verdict()).includes(markup) && (await value("Eyes")).endsWith(`(${markup.slice(0, 15)}…)`));
    assert.ok((await verdict()).startsWith(`Unfair round 1 of ${unfair}`));

    const impact = await tick();
    await click("Next unfair");
    assert.match(await verdict(), /^Unfair round 2 /);
    await press("Shift+N");
    assert.equal(await tick(), impact);
    await press("ArrowRight", "ArrowRight");
    assert.equal(await tick(), Math.floor(impact) + 2);
    await click("Tick back");
    assert.equal(await tick(), Math.floor(impact) + 1);

    let last = await picture(page);
    for (const [key, label, shown] of [
      ["v", "Camera", /Top-down/],
      ["v", "Camera", /Chase/],
      ["v", "Camera", /Cockpit/],
      ["c", "Eyes", /^\d|Server/],
      ["v", "Camera", /Free/],
      ["a", "Camera", /Free/],
    ]) {
      await press(key);
      assert.match(await value(label), shown);
      const now = await picture(page);
      assert.ok(changed(last, now).length > 500, `${key} to ${shown}`);
      last = now;
    }

    await press("-", "-", "-", "-");
    assert.equal(await value("Speed"), "0.02×");
    await choose(page, { Time: 100 });
    const startedMs = Date.now();
    await press("Space");
    await press("Space");
    const played = (await tick()) - 100;
    assert.ok(played > 0 && played <= 0.02 * 60 * ((Date.now() - startedMs) / 1000), `${played} ticks`);
    const frames = () => page.locator(".replay").getAttribute("data-frames");
    const drawn = await frames();
    await choose(page);
    assert.equal(await frames(), drawn, "a paused replay draws nothing");

    await choose(page, { Speed: "2×" });
    await press("r");
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    assert.equal(await tick(), impact);
  });
});

test("pixels", (context) =>
  withReplay(join(root, "tests/reports/replay/format-1.fsrec"), async (page) => {
    const stage = async (bodies, choices) => {
      await page.evaluate(
        (payload) => void fairshot_replay.mountReplay(document.querySelector("main"), payload),
        payloadOf(bodies),
      );
      await page.waitForFunction(() => document.querySelector("[data-frames] h2")?.textContent === "");
      await page.evaluate(() => (document.querySelector("h2").textContent = "staged"));
      await choose(page, choices);
    };
    const sharpAndBlurred = async (choices) => [
      await picture(page, { ...choices, Blur: 0 }),
      await picture(page, { Blur: 1 }),
    ];
    const range = (pixels, axis) => [Math.min, Math.max].map((end) => end(...pixels.map((pixel) => pixel[axis])));

    await context.test("the truth, the judged pose and the armour's inside each show, and can be hidden", async () => {
      assert.match(
        await page.locator(".replay-verdict").textContent(),
        /ghost_too_far.*Through the armour.*spall.*burst/,
      );
      let last = await picture(page);
      for (const layer of ["Truth", "Judged", "Armour"]) {
        const now = await picture(page, { [layer]: false });
        assert.ok(changed(last, now, 20).length > 100, layer);
        last = now;
      }
    });

    // From above, a block stands still, is corrected 3 m eastward, respawns, and then drives under a beam.
    const yard = (east) => {
      const at = (x, y, z = 0) => ({ pose: pose(east + x, y, z) });
      const still = (frame) => Array(6).fill(frame);
      const block = [at(10, 0), at(10, 0), at(13, 0), { ...at(-10, 0), teleported: true }, at(-3, 12), at(0, 12)];
      return [
        { part: box(1, 1, 1), frames: still(at(0, 0)) },
        { part: box(3, 3, 1), frames: block },
        { part: box(0.6, 5, 0.5), frames: still(at(3, 12, 10)) },
      ];
    };
    await stage(yard(0), { Camera: "Top-down" });
    let smeared;

    await context.test("a still scene is unchanged", async () => {
      assert.deepEqual(changed(...(await sharpAndBlurred({ Time: 1 }))), []);
    });

    await context.test("a correction smears along its path, both ways, and not across it", async () => {
      const [sharp, blurred] = await sharpAndBlurred({ Time: 2 });
      smeared = blurred;
      const lit = (image) => where(image, (x, y) => x > image.width / 2 + 20 && image.at(x, y)[0] > 30);
      const [[left, right], [smearLeft, smearRight]] = [sharp, blurred].map((image) => range(lit(image), 0));
      const halfMove = (right - left) / 4;
      for (const reach of [left - smearLeft, smearRight - right])
        assert.ok(Math.abs(reach - halfMove) < 2.5, `${reach} of ${halfMove}`);
      assert.deepEqual(range(lit(blurred), 1), range(lit(sharp), 1));
      const [halfLeft] = range(lit(await picture(page, { Blur: 0.5 })), 0);
      assert.ok(smearLeft < halfLeft && halfLeft < left);
      assert.deepEqual(changed(blurred, await picture(page, { Blur: 1, "Camera blur": false })), []);
    });

    await context.test("a teleport does not smear, nor is anything drawn on the way", async () => {
      assert.deepEqual(changed(...(await sharpAndBlurred({ Time: 3 }))), []);
      assert.deepEqual(changed(await picture(page, { Time: 2.5, Truth: false }), smeared), []);
    });

    await context.test("what moves behind does not bleed over what stands in front", async () => {
      const [sharp, blurred] = await sharpAndBlurred({ Time: 5 });
      const bare = await picture(page, { Time: 1 });
      const isBeam = ([x, y]) => [-1, 1].every((side) => bare.at(x + side, y)[0] > 30);
      assert.ok(changed(sharp, blurred).length > 100);
      assert.deepEqual(changed(sharp, blurred).filter(isBeam), []);
    });

    await context.test("the picture is the same 10,000 km from the origin", async () => {
      await stage(yard(1e7), { Camera: "Top-down" });
      assert.deepEqual(changed(await picture(page, { Time: 2, Blur: 1 }), smeared, 2), []);
    });

    // A pilot among pillars turns with the canopy. Then the canopy turns alone, while the pilot's gaze holds still.
    const turns = [
      [0, 0],
      [0.08, 0],
      [0.16, -0.08],
    ];
    const pillar = (y) => ({ part: box(1, 3, 40), frames: turns.map(() => ({ pose: pose(20, y, 0) })) });
    const pilot = turns.map(([body, head]) => ({ pose: pose(0, 0, 0, body), eye: pose(-0.3, 0, 0.15, head) }));
    const cockpit = [
      { part: capsule(0.45, 0.35), canopy: 0, frames: pilot },
      ...[-24, -18, -12, -6, 0, 6, 12, 18, 24, 30].map(pillar),
    ];
    await stage(cockpit, { Camera: "Cockpit" });
    const isBar = (image) => (x, y) => image.at(x, y)[2] > image.at(x, y)[0] + 8;
    const around = (image, x, y) =>
      [-1, 0, 1].flatMap((right) => [-1, 0, 1].map((down) => isBar(image)(x + right, y + down)));

    await context.test("the canopy's frame stays sharp while the world beyond it smears", async () => {
      const [sharp, blurred] = await sharpAndBlurred({ Time: 1 });
      const isInBar = (x, y) => !around(sharp, x, y).includes(false);
      assert.ok(where(sharp, isInBar).length > 300 && changed(sharp, blurred, 4).length > 500);
      assert.deepEqual(
        changed(sharp, blurred).filter(([x, y]) => isInBar(x, y)),
        [],
      );
      assert.deepEqual(changed(sharp, await picture(page, { "Camera blur": false })), []);
    });

    await context.test("what is seen directly never mixes with what is seen through glass", async () => {
      const [sharp, blurred] = await sharpAndBlurred({ Time: 2, "Camera blur": true });
      const touched = changed(sharp, blurred, 2);
      assert.ok(touched.length > 0, "the frame moves");
      assert.deepEqual(
        touched.filter(([x, y]) => !around(sharp, x, y).includes(true)),
        [],
      );
    });
  }));
