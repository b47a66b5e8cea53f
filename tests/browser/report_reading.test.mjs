// Finding one's way about report.html: the headline, charts' marks, the filter, Back, the keyboard and a phone.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import {
  assertShows,
  caseHash,
  drawn,
  goBack,
  inScratch,
  play,
  readJson,
  readTable,
  withReport,
} from "./report_fixtures.mjs";
import { fairshot, launch, program } from "./rig.mjs";

const sweep = `name = "duel"
game = "infantry"
seeds = 2
duration_s = 4
[[clients]]
name = "near"
count = 2
[[clients]]
name = "far"
count = 2
[sweep]
link = [{ rtt_ms = 100 }, { rtt_ms = 100, loss = 0.5 }, { rtt_ms = 200, loss = 0.05 }, { rtt_ms = 200 }]
"netcode.policy" = ["none", "rewind", "reconstruct"]
`;

/** Each link's scores under the three policies. The first two links have a clear winner, and the last a tie. */
const scores = [10, 50, 90, 10, 50, 90, 10, 61, 60, 10, 70, 70];

describe("reading report.html", () => {
  let browser, cases;
  const open = (use, options) => withReport(browser, "duel/report.html", use, options);
  const openStaged = (use, options) => withReport(browser, "staged/report.html", use, options);
  const openCase = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("case");
  const idsIn = async (page, table) => (await readTable(page, table)).map((row) => row.id);
  const idsAt = (...places) => places.map((place) => cases[place].id);

  before(async () => {
    const summary = play("duel", sweep);
    cases = structuredClone(summary.cases);
    summary.cases.forEach((one, place) => {
      const staged = { score: [scores[place], 2], agreement: [1, 0], ghost_p95_m: [0.5, 0] };
      for (const { metrics, intervals } of [one, ...one.groups]) {
        for (const [name, [value, margin]] of Object.entries(staged)) {
          metrics[name] = value;
          intervals[name] = { low: value - margin, high: value + margin };
        }
      }
    });
    mkdirSync(inScratch("edited"));
    writeFileSync(inScratch("edited/summary.json"), JSON.stringify(summary));
    fairshot(["merge", "edited", "--out", "staged"]);
    browser = await launch();
  });
  after(() => browser?.close());

  it("says which policy wins and under what conditions, marks the best rows, and explains the policies", () =>
    openStaged(async (page) => {
      assert.equal(
        await page.locator("h1").textContent(),
        "reconstruct scores highest on 2 of 4 links, rewind on 1, with a tie on 1. On 1 of them the lead may be noise.",
      );
      assert.match(
        await page.locator(".verdict header").textContent(),
        /infantry, lethal, 4 clients, 2 seeds, matches of 4 s/,
      );
      assert.deepEqual(await page.locator(".verdict dt").allTextContents(), ["none", "rewind", "reconstruct"]);
      const best = page.locator("tr", { has: page.getByRole("img", { name: "best" }) }).locator("td:first-child a");
      assert.deepEqual(await best.evaluateAll((links) => links.map((link) => link.title)), idsAt(2, 5, 7, 10, 11));
    }));

  it("sorts the figures by topic, with each group's share of the kills", () =>
    open(async (page) => {
      const wanted = {
        "The shooter's side": ["agreement", "overkill"],
        "The victim's side": ["unseen_hits", "felt_behind_cover"],
        "The picture": ["off_path", "false_peeks_per_min", "corrections_per_min", "response_p95_ms"],
        "Other fair distances": ["score_quarter", "score_half", "score_double"],
        "The match's balance": ["violations"],
      };
      let rows;
      for (const [name, metrics] of Object.entries(wanted)) {
        await page.getByRole("button", { name }).click();
        rows = await readTable(page, "Figures by topic");
        cases.forEach((one, place) =>
          metrics.forEach((metric) => assertShows(rows[place][metric], one.metrics[metric], metric)),
        );
      }
      const place = cases.findIndex((one) => one.metrics.kills > 0);
      const [, ...shares] = rows[place].kill_share.match(/^near (.*), far (.*)$/);
      shares.forEach((share, group) => assertShows(share, cases[place].groups[group].metrics.kill_share, "kill_share"));

      await page.locator("table tbody tr").nth(place).locator("a").first().click();
      assert.ok((await page.locator(".topics").textContent()).includes(`kill_share of far${shares[1]}`));
      assert.deepEqual((await page.locator(".topics h3").allTextContents()).sort(), Object.keys(wanted).sort());
    }));

  it("opens the case of each of several equal marks in turn, and gives equal values no whiskers", () =>
    openStaged(async (page) => {
      await page.getByLabel("Metric").first().selectOption("agreement");
      for (const name of ["agreement against round trip (ms)", "agreement against ghost_p95_m"]) {
        const chart = page.locator(`svg[aria-label='${name}']`);
        assert.equal(await chart.locator("[aria-label=rule] line[y1]:not([stroke-dasharray] *)").count(), 0);
        for (const [place, policy] of ["none", "rewind", "reconstruct"].entries()) {
          const dot = chart.locator("[aria-label=dot]").nth(place).locator("*").last();
          await dot.hover();
          const [id] = (await page.getByRole("tooltip").textContent()).split(/, group|\n/);
          await dot.click();
          await page.waitForSelector(".tiles");
          assert.ok(id.endsWith(`policy=${policy}`), `${id} for ${policy}`);
          assert.equal(openCase(page), id);
          assert.equal(await page.title(), `${id}: Fairshot report`);
          await goBack(page);
        }
      }
      assert.equal(await page.title(), "duel: Fairshot report");
    }));

  it("narrows the same view by the filter, which takes numbers whole and as they are shown", () =>
    openStaged(async (page) => {
      const filter = async (text) => (await page.getByLabel("Filter cases").fill(text), drawn(page));
      for (const [text, places] of [
        ["50%", [3, 4, 5]],
        ["5% loss", [6, 7, 8]],
        ["loss=0", [0, 1, 2, 9, 10, 11]],
        ["loss=0.5, rtt_ms=100 rewind", [4]],
        ["rtt_ms=10", []],
        ["(", []],
      ]) {
        await filter(text);
        const isEmpty = await page.getByText("No case matches.").isVisible();
        assert.deepEqual(isEmpty ? [] : await idsIn(page, "Cases"), idsAt(...places), text);
      }

      await filter("");
      const score = page.getByRole("table", { name: "Cases" }).getByRole("button", { name: "score" });
      for (let click = 0; click < 2; click++) await score.click();
      await page.getByLabel("Holding").last().selectOption({ index: 2 });
      await page.getByLabel("Metric").first().selectOption("up_kbps");
      await page.getByLabel("Metric").last().selectOption("down_kbps");
      await page.getByLabel("Rows").selectOption("netcode.policy");
      await page.getByRole("button", { name: "The picture" }).click();
      await page.getByRole("button", { name: "none" }).first().click();
      const view = () =>
        page
          .locator("main select, [aria-pressed]")
          .evaluateAll((all) => all.map((one) => one.ariaPressed ?? one.value));
      const chosen = await view();
      await filter("loss=0");
      assert.deepEqual(await view(), chosen);
      assert.deepEqual(await idsIn(page, "Cases"), idsAt(2, 10, 11, 1, 0, 9));
      await filter("rewind");
      assert.equal(await page.locator(".heat td a").count(), 4);
      await filter("");
      assert.deepEqual(await view(), chosen);
    }));

  it("goes Back from a replay to its case, and leaves no step behind one that was closed", () =>
    open(
      async (page) => {
        await page.locator("table a").first().click();
        const closed = () => page.waitForSelector("dialog", { state: "detached" });
        for (const close of [() => goBack(page), () => page.keyboard.press("Escape")]) {
          await page.getByRole("button", { name: "Replay round 1" }).click();
          await page.waitForSelector("dialog .replay");
          await close();
          await closed();
          assert.ok(await page.locator(".tiles").isVisible());
        }
        await goBack(page);
        await page.getByLabel("Filter cases").waitFor();
      },
      { viewport: { width: 400, height: 400 } },
    ));

  it("says that a case is unknown, keeps the theme, and offers to copy again", () =>
    open(
      async (page) => {
        assert.equal(await page.getByRole("alert").textContent(), "This report has no case called <b>gone.");
        const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        const light = await background();
        await page.getByLabel("Switch between light and dark").click();
        await page.reload();
        assert.notEqual(await background(), light);

        await page.locator("table a").first().click();
        await page.clock.install();
        const copy = page.getByLabel("Copy the command").first();
        await copy.click();
        await copy.getByText("Copied").waitFor();
        await page.clock.runFor(2000);
        assert.equal(await copy.textContent(), "Copy");
      },
      { hash: caseHash("<b>gone"), permissions: ["clipboard-write"] },
    ));

  it("is readable on a phone, and never hides what has the focus", () =>
    open(
      async (page) => {
        const width = 390;
        await page.waitForFunction(() =>
          [...document.querySelectorAll("[aria-label='x-axis tick label']")].every((axis) => {
            const shown = [...axis.children].filter((label) => getComputedStyle(label).visibility === "visible");
            const boxes = shown.map((label) => label.getBoundingClientRect());
            return boxes.length > 1 && boxes.every((box, place) => place === 0 || box.left > boxes[place - 1].right);
          }),
        );
        const assertTipFits = async () => {
          const tip = await page.getByRole("tooltip").boundingBox();
          assert.ok(tip.x >= 0 && tip.x + tip.width <= width && tip.y >= 0, JSON.stringify(tip));
        };
        await page.locator("[aria-label=dot]").nth(2).locator("*").last().hover();
        await assertTipFits();

        const list = page.getByLabel("Go to a section");
        const sections = await page
          .locator("[data-section]")
          .evaluateAll((all) => all.map((one) => one.dataset.section));
        assert.deepEqual((await list.locator("option").allTextContents()).slice(1), sections);
        await list.selectOption("Bandwidth");
        assert.equal(await page.evaluate(() => document.activeElement.textContent), "Bandwidth");

        const isFocusInView = () => {
          const { left, top, bottom } = document.activeElement.getBoundingClientRect();
          const hits = [top + 3, bottom - 3].map((y) => document.elementFromPoint(left + 3, y));
          return hits.every((hit) => document.activeElement.contains(hit)) || document.activeElement.outerHTML;
        };
        await page.getByRole("button", { name: "The picture" }).focus();
        for (let step = 0; step < 22; step++) {
          await page.keyboard.press("Shift+Tab");
          assert.equal(await page.evaluate(isFocusInView), true);
        }
        const moved = await page.getByRole("table", { name: "Cases" }).evaluate((table) => {
          const lefts = () => [...table.rows[1].cells].slice(0, 2).map((cell) => cell.getBoundingClientRect().left);
          table.parentElement.scrollLeft = 0;
          const before = lefts();
          table.parentElement.scrollLeft = 200;
          return lefts().map((left, place) => before[place] - left);
        });
        assert.deepEqual(moved, [0, 200]);

        await page.locator("table a").first().click();
        await page.locator("svg[aria-label^='round trip']").hover({ position: { x: 300, y: 40 } });
        assert.match(await page.getByRole("tooltip").textContent(), /^5\.\d+ to [\d.]+ s\nround trip 100$/);
        await assertTipFits();
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      },
      { viewport: { width: 390, height: 500 } },
    ));

  it("is never green, and names no winner, for a run that was interrupted", async () => {
    const sweeps = '[sweep]\nduration_s = [4, 3600]\n"netcode.policy" = ["none", "rewind"]';
    const limits = "[limits]\nscore = { min = 0 }";
    writeFileSync(inScratch("cut.toml"), `game = "infantry"\nseeds = 1\n[[clients]]\ncount = 6\n${sweeps}\n${limits}`);
    const run = spawn(program, ["run", "cut.toml", "--out", "cut", "--jobs", "1"], {
      cwd: inScratch(),
      stdio: "ignore",
    });
    const ended = once(run, "exit");
    while (run.exitCode === null && !existsSync(inScratch("cut/report.html"))) await setTimeout(20);
    run.kill("SIGINT");
    await ended;
    assert.ok(readJson("cut", "summary.json").cases.every((one) => one.passed));
    await withReport(browser, "cut/report.html", async (page) => {
      assert.doesNotMatch(await page.locator(".verdict.bad").textContent(), /highest/);
    });
  });

  it("tells apart two games' rounds of one name", () => {
    play("arcade", 'seeds = 1\nduration_s = 8\n[[clients]]\ncount = 6\n[sweep]\ngame = ["arena", "space"]');
    return withReport(browser, "arcade/report.html", async (page) => {
      assert.deepEqual((await page.locator(".round h3").allTextContents()).sort(), [
        "shot, of arena",
        "shot, of space",
      ]);
    });
  });
});
