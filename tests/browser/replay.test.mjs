import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fairshot, launch, root, scratch, withPage } from "./rig.mjs";
import { box, capsule, changed, choose, payloadOf, picture, pose, ray, stage, where, wordsDrawn } from "./staged.mjs";

const browser = await launch();
after(() => browser.close());
// Every pixel is drawn in software.
const small = { viewport: { width: 640, height: 420 } };

function withReplay(recording, use) {
  fairshot(["view", recording, "--out", "page.html"]);
  const opened = async (page) => (await page.waitForSelector("[data-frames]")) && use(page);
  return withPage(browser, join(scratch, "page.html"), opened, small);
}

const coloured = (image, colour) =>
  where(image, (x, y) => image.at(x, y).every((value, channel) => Math.abs(value - colour[channel]) < 30));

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

test("state with no position follows the time, and what players wrote stays text", () =>
  withReplay(join(root, "tests/reports/replay/format-1.fsrec"), async (page) => {
    const line = 'name: "<img src=x onerror=alert(1)>"';
    const readings = [
      { time: 0, id: 7, title: "board", lines: ["kills: 0"] },
      { time: 0, id: 8, title: "bag", lines: [] },
      { time: 1, id: 7, title: "board", lines: [line] },
      { time: 1, id: 8, title: "", lines: [] },
    ];
    const frames = Array(3).fill({ pose: pose(0, 0, 0) });
    await stage(page, payloadOf([{ part: box(1, 1, 1), frames }], { readings }));
    const shows = (text) =>
      page.waitForFunction((words) => document.querySelector(".replay-readings").textContent === words, text);
    await shows("boardkills: 0bag");
    await page.locator(".replay").press("ArrowRight");
    await shows(`board${line}`);
  }));

test("pixels", (context) =>
  withReplay(join(root, "tests/reports/replay/format-1.fsrec"), async (page) => {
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

    await context.test("a shell's hit opens with its harmed modules named, and its fragments in view", async () => {
      await choose(page, { Truth: true, Judged: true, Armour: true });
      const notes = await page.locator(".replay-verdict li").allTextContents();
      const harmed = notes.flatMap((note) => note.match(/^(.*): \d+ of \d+ hit points lost/)?.[1] ?? []);
      const words = await wordsDrawn(page);
      assert.ok(harmed.length > 2);
      for (const name of harmed) assert.ok(words.includes(name), `${name} is not among ${words}`);
      const marks = await picture(page, {}, ".replay-marks");
      assert.ok(coloured(marks, [0xff, 0x6f, 0x91]).length > 300);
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
    await stage(page, payloadOf(yard(0)), { Camera: "Top-down" });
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
      await stage(page, payloadOf(yard(1e7)), { Camera: "Top-down" });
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
    await stage(page, payloadOf(cockpit), { Camera: "Cockpit" });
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

    await context.test("from a cockpit, a ship that overlaps it shows, and smears nothing behind it", async () => {
      const ship = (frames) => ({ part: capsule(0.1, 3), frames });
      const scene = (...others) => payloadOf([ship(turns.map(() => ({ pose: pose(0, 0, 0) }))), pillar(0), ...others]);
      await stage(page, scene(), { Camera: "Cockpit" });
      const alone = await picture(page);
      await stage(page, scene(ship([-1, 0, 1].map((y) => ({ pose: pose(1.5, y, 0) })))), { Camera: "Cockpit" });
      const [sharp, blurred] = await sharpAndBlurred({ Time: 1 });
      assert.ok(changed(alone, sharp, 20).length > (sharp.width * sharp.height) / 2);
      assert.deepEqual(changed(sharp, blurred), []);
    });

    // On level ground, one soldier dies in the step to tick 11. Another stands 60 m away from it, far behind a wall.
    const soldier = (at, diesAt = Infinity) => ({
      part: box(0.3, 0.3, 0.9),
      frames: Array.from({ length: 61 }, (_, tick) => ({ pose: pose(...at), dead: tick >= diesAt })),
    });
    const [near, far] = [
      [0, -20, 1],
      [0, 40, 1],
    ];
    const rounds = [
      ray({ place: 1, point: near, time: 10.5, cause: "target_dead" }),
      ray({ place: 1, point: near, time: 26, cause: "target_dead" }),
      ray({ place: 2, point: far, time: 50, cause: "victim_covered", covered: true }),
    ];
    const field = {
      ground: { cell: 1, columns: 0, heights: [] },
      blocks: [{ pose: pose(0, 28, 1), halfSize: [2, 0.2, 1] }],
    };
    await stage(page, payloadOf([soldier([0, 0, 1]), soldier(near, 11), soldier(far)], { rounds, ...field }));
    const verdict = () => page.locator(".replay-verdict").textContent();
    const time = async () => Number(await page.getByLabel("Time", { exact: true }).inputValue());
    const lit = (image) => where(image, (x, y) => image.at(x, y).every((value) => value > 150));
    const press = async (key) => (await page.keyboard.press(key), choose(page));
    const clickAlong = async (selector, tick) => {
      const { x, width } = await page.locator(".replay-timeline canvas").boundingBox();
      const row = await page.locator(selector).boundingBox();
      await page.mouse.click(x + (width * tick) / 60, row.y + row.height / 2);
      await choose(page);
    };

    await context.test(
      "a target killed within the tick is dead to the server, and the picture says since when",
      async () => {
        assert.match(
          (await wordsDrawn(page)).join(" "),
          /Target dead on the server since tick 11, the tick of the hit/,
        );
        assert.ok(lit(await picture(page, { Eyes: "0 (a)" })).length > 500);
        assert.deepEqual(lit(await picture(page, { Eyes: "Server" })), []);
      },
    );

    await context.test("a notch leads to its round, and scrubbing to the nearest", async () => {
      const notches = await picture(page, {}, ".replay-timeline canvas");
      assert.equal(coloured(notches, [0xff, 0x6f, 0x91]).length, 2 * rounds.length);
      await clickAlong(".replay-timeline canvas", 27);
      assert.equal(await time(), 26);
      assert.match(await verdict(), /At 26\..*dead on the server since tick 11, 250 ms before the hit/);
      await clickAlong(".replay-timeline input", 48);
      assert.ok(Math.abs((await time()) - 48) < 1);
      assert.match(await verdict(), /At 50\./);
    });

    await context.test("a round refused for cover has the wall and the blocked line in frame", async () => {
      await clickAlong(".replay-timeline canvas", 50);
      const cover = [0x5f, 0xe3, 0xa1];
      for (const Camera of ["Top-down", "Free"]) {
        const scene = await picture(page, { Camera });
        const isWithin = ([x, y]) => x > 5 && x < scene.width - 5 && y > 5 && y < scene.height - 5;
        assert.ok(coloured(scene, cover).filter(isWithin).length > 10, Camera);
        assert.ok(coloured(await picture(page, {}, ".replay-marks"), cover).length > 50, Camera);
        assert.ok(lit(scene).some(isWithin), Camera);
      }
    });

    await context.test("the action stays in view from below, and when nothing is followed", async () => {
      await choose(page, { Camera: "Free", Follow: "nothing" });
      await page.locator(".replay").focus();
      await press("n");
      assert.match(await verdict(), /At 10\.5/);
      assert.ok(lit(await picture(page, { Eyes: "0 (a)" })).length > 500);
      const { height } = await page.locator(".replay-screen").boundingBox();
      await page.mouse.move(100, height - 5);
      await page.mouse.down();
      await page.mouse.move(100, 5);
      await page.mouse.up();
      const low = await picture(page);
      const isSky = (y) => low.at(5, y)[2] > low.at(5, y)[1];
      assert.ok(lit(low).length > 500 && isSky(5) && !isSky(low.height - 5));
    });

    await context.test("Space and the arrows are the player's after a click, and a control's after Tab", async () => {
      await choose(page, { Speed: "0.02×", Time: 20 });
      await page.getByLabel("Truth").click();
      await press("Space");
      await page.getByRole("button", { name: "Pause" }).click();
      assert.equal(await page.getByLabel("Truth").isChecked(), false);
      await choose(page, { Time: 20 });
      await page.getByLabel("Blur", { exact: true }).click();
      await press("ArrowRight");
      assert.equal(await time(), 21);

      await page.getByLabel("Truth").focus();
      await press("Tab");
      await press("Space");
      assert.equal(await page.getByLabel("Judged").isChecked(), false);
      assert.equal(await time(), 21);
    });

    await context.test("a hit from an unseen shooter opens on the shooter, through the victim's eyes", async () => {
      const unseen = [ray({ place: 1, point: near, time: 5, cause: "unseen_shooter" })];
      await stage(page, payloadOf([soldier([0, 0, 1]), soldier(near)], { rounds: unseen }));
      assert.equal(await page.getByLabel("Eyes").inputValue(), "1 (b)");
      assert.match((await wordsDrawn(page)).join(" "), /the victim, client 1, drew the shooter.*0 \(a\) · shooter/);
      assert.ok(lit(await picture(page)).length > 300);
    });
  }));
