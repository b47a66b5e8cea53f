// report.html as a reader meets it, checked against summary.json, shots.csv and the other commands.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import {
  assertShows,
  caseHash,
  drawn,
  goBack,
  inScratch,
  multiply,
  play,
  readTable,
  shortBattle,
  withReport,
} from "./report_fixtures.mjs";
import { fairshot, launch } from "./rig.mjs";

const markup = `</script><!--<img src=x onerror=alert(1)>&amp;"#%`;
const sweep = `name = '${markup}'
seeds = 2
${shortBattle}
[[clients]]
name = "<b>near"
count = 3
[[clients]]
name = "far"
count = 3
link = { rtt_ms = 100, jitter_ms = 5 }
[sweep]
"netcode.policy" = ["rewind", "reconstruct"]
"clients.far.link.rtt_ms" = [100, 300]
"clients.far.link.loss" = [0, 0.3]
[limits]
score = { min = 50 }
`;

describe("report.html", () => {
  let browser, cases;
  const open = (use, options) => withReport(browser, "sweep/report.html", use, options);
  const caseWith = (policy, rtt, loss) =>
    cases.find(
      ({ parameters: p }) =>
        p["netcode.policy"] === policy && p["clients.far.link.rtt_ms"] === rtt && p["clients.far.link.loss"] === loss,
    );
  const idsOf = (list) => list.map((one) => one.id);

  before(async () => {
    cases = play("sweep", sweep, [], 1).cases;
    browser = await launch();
  });
  after(() => browser?.close());

  it("gives the verdict first, and then the figures of summary.json", () =>
    open(async (page) => {
      assert.equal(await page.locator("main > :first-child h1").textContent(), "4 of 8 cases failed.");
      assert.match(
        await page.locator(".troubles li li").first().textContent(),
        /^score is [\d.]+, below the minimum of 50$/,
      );
      const rows = await readTable(page, "Cases");
      assert.deepEqual(
        idsOf(rows),
        idsOf([...cases.filter((one) => !one.passed), ...cases.filter((one) => one.passed)]),
      );
      const [bandwidth, causes] = [await readTable(page, "Bandwidth"), await readTable(page, "Causes by case")];
      for (const { id, metrics, intervals, causes: counts } of cases) {
        const row = { ...rows.find((other) => other.id === id), ...bandwidth.find((other) => other.id === id) };
        for (const metric of ["score", "agreement", "true_agreement", "ghost_p95_m", "up_kbps", "down_kbps"])
          assertShows(row[metric], metrics[metric], metric);
        const [low, high] = row["95% interval"].split(" to ");
        assertShows(low, intervals.score.low, "low");
        assertShows(high, intervals.score.high, "high");
        for (const [cause, count] of Object.entries(counts)) {
          assertShows(causes.find((other) => other.id === id)[cause], (100 * count) / metrics.contested, cause);
        }
      }
    }));

  it("shows every figure of a case, and of its clients, groups, weapons and seeds", () => {
    const one = caseWith("rewind", 300, 0.3);
    const check = async (page) => {
      const listed = await readTable(page, "Every metric");
      assert.deepEqual(listed.map((row) => row.metric).sort(), Object.keys(one.metrics).sort());
      for (const row of listed) {
        assertShows(row.value, one.metrics[row.metric], row.metric);
        assert.ok(row.meaning.length > 20, `${row.metric} is not explained`);
      }
      assert.deepEqual(
        Object.fromEntries((await readTable(page, "Causes")).map((row) => [row.cause, Number(row.rounds)])),
        one.causes,
      );
      const weapons = Object.values(one.weapons).map((metrics) => ({ metrics }));
      for (const [view, expected] of Object.entries({
        client: one.clients,
        group: one.groups,
        seed: one.per_seed,
        weapon: weapons,
      })) {
        await page.getByLabel("By", { exact: true }).selectOption(view);
        const rows = await readTable(page, `By ${view}`);
        assert.equal(rows.length, expected.length);
        expected.forEach(({ metrics }, place) =>
          Object.entries(metrics).forEach(([name, value]) => assertShows(rows[place][name], value, `${view} ${name}`)),
        );
      }
      const [firstRow, ...further] = await readTable(page, "Firing table of hurricane/browning303");
      const firingTable = JSON.parse(
        fairshot(["table", "--round", "303", "--json", "--range", "0", ...further.map((row) => row.range_m)]),
      );
      assert.ok(further.length > 2);
      [firstRow, ...further].forEach((row, place) =>
        Object.entries(firingTable[place]).forEach(([name, value]) => assertShows(row[name], value, name)),
      );
      assert.deepEqual(await page.locator(".effects .term").allTextContents(), [
        "kinetic",
        "ricochet",
        "spall",
        "fire",
      ]);
    };
    return open(check, { hash: caseHash(one.id) });
  });

  it("shows markup in names as text", () =>
    open(async (page) => {
      assert.equal(await page.title(), `${markup}: Fairshot report`);
      assert.equal(await page.locator(".brand span").textContent(), markup);
      await page.locator(".troubles a").first().click();
      assert.equal((await readTable(page, "By client"))[0].group, "<b>near");
      assert.ok((await page.locator("code").last().textContent()).includes(markup));
      assert.equal(await page.locator("img").count(), 0);
    }));

  it("draws each policy with a shape and a dash of its own, at its figures", () =>
    open(async (page) => {
      const chart = page.locator("svg[aria-label='score against round trip (ms)']");
      const looks = await chart.evaluate((svg) => ({
        dashes: [...svg.querySelectorAll("[aria-label=line]")].map((line) => getComputedStyle(line).strokeDasharray),
        shapes: [...svg.querySelectorAll("[aria-label=dot]")].map(
          (dots) => dots.firstChild.getAttribute("d") ?? dots.firstChild.tagName,
        ),
        values: [...svg.querySelectorAll("[aria-label=line] path")].map((path) =>
          path
            .getAttribute("d")
            .slice(1)
            .split("L")
            .map((point) => svg.scale("y").invert(Number(point.split(",")[1]))),
        ),
      }));
      assert.equal(new Set(looks.dashes).size, 2);
      assert.equal(new Set(looks.shapes).size, 2);
      const expected = ["rewind", "reconstruct"].flatMap((policy) =>
        [100, 300].map((rtt) => caseWith(policy, rtt, 0).groups[1].metrics.score),
      );
      assert.equal(looks.values.flat().length, 4);
      looks.values
        .flat()
        .forEach((value, place) =>
          assert.ok(Math.abs(value - expected[place]) < 0.02, `${value} for ${expected[place]}`),
        );

      await page.getByRole("button", { name: "rewind" }).first().click();
      assert.equal(await chart.locator("[aria-label=line] path").count(), 1);
      await page.getByLabel("Metric").first().selectOption("up_kbps");
      assert.equal(await page.locator("svg[aria-label^='up_kbps against']").count(), 2);

      const dot = page
        .locator("svg[aria-label='up_kbps against round trip (ms)'] [aria-label=dot]")
        .last()
        .locator("*")
        .last();
      await dot.hover();
      await page.waitForSelector(".canvas .pointing");
      await page.mouse.down();
      await page.mouse.up();
      await page.waitForSelector(".tiles");
      assert.match(decodeURIComponent(page.url()), /rtt_ms=300/);
    }));

  it("maps any two swept keys, holding the third", () =>
    open(async (page) => {
      await page.getByLabel("Rows").selectOption("netcode.policy");
      await page.getByLabel("Columns").selectOption("clients.far.link.rtt_ms");
      await page.getByLabel("clients.far.link.loss", { exact: true }).selectOption("0.3");
      await page.getByLabel("Metric").last().selectOption("ghost_p95_m");
      const cells = await page.locator(".heat td b").allTextContents();
      const expected = ["rewind", "reconstruct"].flatMap((policy) =>
        [100, 300].map((rtt) => caseWith(policy, rtt, 0.3)),
      );
      assert.equal(cells.length, 4);
      expected.forEach((one, place) => assertShows(cells[place].replace("✕ ", ""), one.metrics.ghost_p95_m, one.id));
    }));

  it("filters, sorts, explains and opens a case from the keyboard, and comes back to the same place", () =>
    open(async (page) => {
      await page.getByLabel("Filter cases").focus();
      await page.keyboard.type("REWIND rtt_ms=300");
      await drawn(page);
      const matching = [0, 0.3].map((loss) => caseWith("rewind", 300, loss));
      assert.deepEqual(idsOf(await readTable(page, "Cases")), idsOf(matching));
      assert.equal((await readTable(page, "Bandwidth")).length, 2);

      await page.getByRole("table", { name: "Cases" }).getByRole("button", { name: "ghost_p95_m" }).focus();
      assert.match(
        await page.getByRole("tooltip").textContent(),
        /95th percentile of registered hits. Lower is better/,
      );
      await page.keyboard.press("Enter");
      await page.keyboard.press("Enter");
      matching.sort((a, b) => b.metrics.ghost_p95_m - a.metrics.ghost_p95_m);
      assert.deepEqual(idsOf(await readTable(page, "Cases")), idsOf(matching));

      for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
      assertShows(
        await page.locator("[data-metric=ghost_p95_m]").textContent(),
        matching[0].metrics.ghost_p95_m,
        "the case's",
      );
      await goBack(page);
      assert.deepEqual(idsOf(await readTable(page, "Cases")), idsOf(matching));
      assert.equal(await page.evaluate(() => document.activeElement.title), matching[0].id);
    }));

  // Playwright cannot set the system's theme for Firefox.
  it("follows the system into the dark, and back on request", { skip: "FIREFOX" in process.env }, () =>
    open(
      async (page) => {
        const red = (property) =>
          page.evaluate((name) => parseInt(getComputedStyle(document.body)[name].slice(4)), property);
        assert.ok((await red("backgroundColor")) < 40 && (await red("color")) > 200);
        await page.getByLabel("Switch between light and dark").click();
        assert.ok((await red("backgroundColor")) > 200 && (await red("color")) < 40);
      },
      { colorScheme: "dark" },
    ),
  );

  it("holds 500 cases, and draws only what is asked for", async () => {
    const many = multiply("sweep", "copies", 500);
    fairshot(["merge", "copies", "--out", "many"], 1);
    assert.ok(statSync(inScratch("many/report.html")).size < 10e6);
    await withReport(browser, "many/report.html", async (page) => {
      assert.equal((await readTable(page, "Cases")).length, 25);
      assert.ok((await page.locator("*").count()) < 5000);
      await page.getByRole("button", { name: "Show all" }).first().click();
      assert.deepEqual(idsOf(await readTable(page, "Cases")).sort(), idsOf(many).sort());
      const ranked = [...many].sort((a, b) => a.metrics.score - b.metrics.score);
      const [lowest] = ranked;
      await page.locator(".troubles a").first().click();
      assertShows(await page.locator("[data-metric=score]").textContent(), lowest.metrics.score, "the lowest score");
      assert.ok((await page.locator(".worst li").count()) > 0, "the worst case has no replay");
      const visit = (one) => page.evaluate((hash) => (location.hash = hash), caseHash(one.id));
      await visit(ranked.findLast((one) => !one.passed));
      const leftOut = await page.locator("[data-section=Replays] code").first().textContent();
      assert.ok(statSync(inScratch("many", leftOut.replace("fairshot view ", ""))).isFile());
      await visit(ranked.at(-1));
      await page.waitForSelector(".case-heading .badge.good");
      assert.match(await page.locator("[data-section=Timeline]").textContent(), /Left out/);
      await page.getByRole("link", { name: "All cases" }).click();
      await page.getByLabel("Show", { exact: true }).selectOption("those that passed");
      assert.match(
        await page.getByRole("status").textContent(),
        new RegExp(`^${many.filter((one) => one.passed).length} of 500`),
      );
    });
  });
});
