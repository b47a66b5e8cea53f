// report.html for results of particular kinds: incidents, a failed gate, logs, no result, and a narrow window.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { assertShows, inScratch, play, readJson, readTable, shortBattle, withReport } from "./report_fixtures.mjs";
import { fairshot, launch } from "./rig.mjs";

describe("report.html", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  it("lists each corrected field, as the summary has it", async () => {
    const scenario = `game = "skirmish"\nworld.feature = "ball"\nduration_s = 8\nseeds = 1\nlethal = false
      [[clients]]\ncount = 6\nlink = { rtt_ms = 200 }`;
    const [{ corrections }] = play("ball", scenario).cases;
    assert.ok(corrections.some(({ type, unit }) => type === "ball" && unit === "m/s"));
    await withReport(browser, "ball/report.html", async (page) => {
      const rows = await readTable(page, "Corrections");
      assert.equal(rows.length, Math.min(12, corrections.length));
      rows.forEach((row, place) => {
        const { type, field, count, per_min } = corrections[place];
        assert.deepEqual([row.type, row.field, Number(row.count)], [type, field, count]);
        assertShows(row["per minute"], per_min, field);
      });
    });
  });

  it("puts the link's incidents and the unfair rounds at their times", async () => {
    const incidents = `seeds = 2\n${shortBattle}netcode.policy = "none"\n[[clients]]\ncount = 6
      link = { rtt_ms = 60, phases = [{ at_s = 1.5, for_s = 1, outage = true }, { at_s = 3, rtt_ms = 180 }] }`;
    const [one] = play("incidents", incidents, ["--shots"]).cases;
    const { seed, bin_s, lanes } = readJson("incidents", "details.json").cases[0].timeline;
    assert.equal(seed, [...one.per_seed].sort((a, b) => a.metrics.score - b.metrics.score)[0].seed);
    const { series } = lanes[0];
    const at = (name, seconds) => series[name][Math.floor(seconds / bin_s)];
    assert.deepEqual(
      [1.1, 1.8, 2.6].map((seconds) => at("loss down", seconds)),
      [0, 100, 0],
    );
    assert.deepEqual(
      [1.1, 1.8, 3.6].map((seconds) => at("round trip", seconds)),
      [60, null, 180],
    );
    assert.deepEqual(
      [1.1, 1.8].map((seconds) => Math.round(at("guessed inputs", seconds) / 60)),
      [0, 1],
    );

    // The outage outlasts the window for late inputs, so the server's guesses become final.
    const corrected_s = series.corrections.findIndex(Boolean) * bin_s;
    assert.ok(corrected_s >= 2.5 && corrected_s < 3.5, `the first correction came at ${corrected_s} s`);

    const [titles, ...shots] = readFileSync(inScratch("incidents", "shots.csv"), "utf8")
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    const unfair = series["unfair rounds"].map(() => 0);
    for (const shot of shots) {
      const field = (title) => shot[titles.indexOf(title)];
      if (field("cause") && Number(field("seed")) === seed) ++unfair[Math.floor(field("fire_tick") / 60 / bin_s)];
    }
    assert.ok(unfair.some(Boolean));
    assert.deepEqual(series["unfair rounds"], unfair);

    await withReport(browser, "incidents/report.html", async (page) => {
      const strip = page.locator("svg[aria-label^='unfair rounds']");
      const heights = () =>
        strip
          .locator("[aria-label=rect]")
          .last()
          .locator("rect")
          .evaluateAll((bars) => bars.map((bar) => bar.height.baseVal.value > 0));
      assert.deepEqual(await heights(), unfair.map(Boolean));
      await page.getByLabel("Of", { exact: true }).selectOption(lanes[1].label);
      assert.deepEqual(await heights(), lanes[1].series["unfair rounds"].map(Boolean));
    });
  });

  it("keeps a long match's timeline as small as a short one's", () => {
    play("long", 'game = "arena"\nlethal = false\nseeds = 1\nduration_s = 200\n[[clients]]\ncount = 2');
    const { bin_s, lanes } = readJson("long", "details.json").cases[0].timeline;
    const bins = lanes[0].series["round trip"].length;
    assert.ok(bins <= 100 && bins * bin_s >= 202, `${bins} bins of ${bin_s} s`);
  });

  it("leads from a failed gate to its cause", async () => {
    const scenario = `name = "gated"\nseeds = 4\n${shortBattle}[[clients]]\ncount = 6\n[sweep]\n"link.rtt_ms" = [100, 200]`;
    play("before", scenario);
    play("after", scenario, ["--set", "netcode.policy=none", "--baseline", "before"]);
    fairshot(["gate", "before", "after", "--out", "gate"], 1);
    assert.ok(readFileSync(inScratch("gate/gate.html")).equals(readFileSync(inScratch("after/report.html"))));
    const [judged] = readJson("gate", "gate.json").cases;

    await withReport(browser, "gate/gate.html", async (page) => {
      assert.equal(await page.locator("h1").textContent(), "The gate failed: 2 regressed, of 2 cases.");
      assertShows(
        (await readTable(page, "Change from the baseline"))[0].change,
        judged.checks[0].current - judged.checks[0].baseline,
        "change",
      );
      await page.locator(".troubles a").first().click();
      const checks = await readTable(page, "Checks");
      checks.forEach((row, place) => {
        const check = judged.checks[place];
        assert.equal(row.metric, check.metric + (check.worst_client ? " of the worst client" : ""));
        assert.ok(row.verdict.endsWith(check.improved ? "improved" : check.verdict));
        assertShows(row.baseline, check.baseline, row.metric);
        assertShows(row.current, check.current, row.metric);
      });
      assert.ok(checks.length > 3);
      const [, inBanner] = (await page.locator(".trouble").textContent()).match(/score went from \S+ to ([\d.]+)/);
      assert.equal(await page.locator("[data-metric=score]").textContent(), inBanner);
      assert.match(
        await page.locator(".trouble").textContent(),
        /settings changed: policy from reconstruct to none.*the cause that grew most is view_error/,
      );

      assert.equal(
        await page.evaluate(() => "fairshot_replay" in window),
        false,
        "the viewer ran before it was wanted",
      );
      assert.equal(await page.locator(".worst li b").first().textContent(), "view_error");
      const replay = page.getByRole("button", { name: "Replay round 1" });
      // Every pixel is drawn in software.
      await page.setViewportSize({ width: 640, height: 420 });
      for (const close of [
        () => page.keyboard.press("Escape"),
        () => page.getByRole("button", { name: "Close" }).click(),
      ]) {
        await replay.click();
        await page.waitForSelector("dialog .replay[data-frames] canvas");
        assert.match(await page.locator("dialog aside").textContent(), /view.error/);
        await close();
        await page.waitForSelector("dialog", { state: "detached" });
        assert.ok(await replay.evaluate((button) => button === document.activeElement));
      }
    });
  });

  it("takes no details from other results, and names a damaged file", async () => {
    copyFileSync(inScratch("before/details.json"), inScratch("after/details.json"));
    fairshot(["merge", "after", "--out", "mixed"]);
    assert.deepEqual(readJson("mixed", "details.json").cases, []);
    writeFileSync(inScratch("after/details.json"), '{"format": 1, "cases": [{"id"');
    fairshot(["merge", "after", "--out", "mixed"], 2);
  });

  it("shows another engine's logs, and a case with no result", async () => {
    writeFileSync(
      inScratch("log.csv"),
      "shooter,round,seen_target,registered_target,ghost_m\n<i>a,1,b,b,0.1\n<i>a,2,b,,\nb,1,a,a,0.2\nb,2,a,a,3\n",
    );
    fairshot(["score", "log.csv", "--out", "logged"]);
    await withReport(browser, "logged/report.html", async (page) => {
      assert.equal(await page.locator("[data-metric=score]").textContent(), "50.00");
      assert.deepEqual((await readTable(page, "By client")).map((row) => row.client).sort(), ["<i>a", "b"]);
    });
    play("alone", "duration_s = 1\nseeds = 1\n[[clients]]", [], 3);
    await withReport(browser, "alone/report.html", async (page) => {
      assert.match(await page.locator(".trouble").textContent(), /no round was contested/);
      assert.equal(await page.locator("[data-metric=score]").textContent(), "–");
      assert.match(await page.locator(".tiles").textContent(), /not measured/);
    });
  });

  it("charts a sweep of any number, and keeps its words readable in a narrow window", async () => {
    const clients = `[[clients]]\nname = "${"W".repeat(80)}"\ncount = 4\nlink = { rtt_ms = 200 }`;
    const rates = '[sweep]\n"netcode.tick_hz" = [60, 20, 30]';
    const { cases } = play("rates", `game = "infantry"\nseeds = 1\nduration_s = 4\n${clients}\n${rates}`);
    const check = async (page) => {
      const areReadable = () =>
        [...document.querySelectorAll(".canvas > svg")].every((svg) => svg.getScreenCTM().a > 0.9) &&
        [...document.querySelectorAll(".facts dt")].every((label) => label.offsetHeight < 30) &&
        [...document.querySelectorAll("td")].every((cell) => cell.offsetWidth < innerWidth) &&
        document.documentElement.scrollWidth <= innerWidth;
      await page.waitForFunction(areReadable);
      const points = await page
        .locator("svg[aria-label='score against netcode.tick_hz']")
        .evaluate((svg) =>
          [...svg.querySelectorAll("circle")].map((dot) =>
            ["x", "y"].map((axis) => svg.scale(axis).invert(dot.getAttribute(`c${axis}`))),
          ),
        );
      assert.equal(points.length, 3);
      cases.forEach(({ parameters, metrics }, place) => {
        assertShows(points[place][0].toFixed(0), parameters["netcode.tick_hz"], "the rate");
        assertShows(points[place][1].toFixed(2), metrics.score, "the score");
      });
      await page.getByLabel("Metric").selectOption("inputs_applied");
      const ticks = page.locator("svg[aria-label^=inputs_applied] [aria-label='y-axis tick label'] text");
      assert.deepEqual(await ticks.allTextContents(), ["1"]);
      await page.locator("table[aria-label='Causes by case'] a").first().click();
      await page.waitForSelector(".worst li");
      await page.waitForFunction(areReadable);
    };
    await withReport(browser, "rates/report.html", check, { viewport: { width: 400, height: 800 } });
  });
});
