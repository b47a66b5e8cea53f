// Results to open, and ways to read the page.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fairshot, scratch, withPage } from "./rig.mjs";

export const inScratch = (...names) => join(scratch, ...names);
export const readJson = (...names) => JSON.parse(readFileSync(inScratch(...names), "utf8"));

/** Plays `scenario` into the folder `name`, and returns its summary. */
export function play(name, scenario, args = [], expectedStatus = 0) {
  writeFileSync(inScratch(`${name}.toml`), scenario);
  fairshot(["run", `${name}.toml`, "--out", name, ...args], expectedStatus);
  return readJson(name, "summary.json");
}

/** Makes the folder `name` hold `count` cases, as copies of those in `from` with their clips and longer timelines. */
export function multiply(from, name, count) {
  const [summary, details] = [readJson(from, "summary.json"), readJson(from, "details.json")];
  const copies = (originals) =>
    Array.from({ length: count }, (_, index) => {
      const [original, copy] = [originals[index % originals.length], Math.floor(index / originals.length)];
      return { ...original, id: `${original.id},copy=${copy}`, index, parameters: { ...original.parameters, copy } };
    });
  for (const { series } of details.cases.flatMap((one) => one.timeline.lanes)) {
    for (const [title, values] of Object.entries(series)) series[title] = [...values, ...values, ...values];
  }
  const cases = copies(summary.cases);
  mkdirSync(inScratch(name, "clips"), { recursive: true });
  writeFileSync(inScratch(name, "summary.json"), JSON.stringify({ ...summary, suite_cases: count, cases }));
  writeFileSync(inScratch(name, "details.json"), JSON.stringify({ ...details, cases: copies(details.cases) }));
  for (const clip of readdirSync(inScratch(from, "clips"))) {
    const [, prefix, place, rest] = clip.match(/^(.*-)(\d+)(-\d+\.\w+)$/);
    for (let index = Number(place); index < count; index += summary.cases.length) {
      copyFileSync(inScratch(from, "clips", clip), inScratch(name, "clips", prefix + index + rest));
    }
  }
  return cases;
}

export const shortBattle = "duration_s = 6\nwarmup_s = 1\nlethal = false\nworld.start_radius_m = 250\n";

export const drawn = (page) => page.waitForSelector("main:not([aria-busy])");
export const caseHash = (id) => `#${new URLSearchParams({ case: id })}`;

/** Playwright's own `goBack` never ends in Firefox when only the fragment changes. */
export const goBack = (page) =>
  page.evaluate(() => new Promise((done) => (addEventListener("hashchange", () => done()), history.back())));

export function withReport(browser, file, use, options) {
  return withPage(browser, inScratch(file), (page) => drawn(page).then(() => use(page)), options);
}

/** Each row as its cells' text by heading, with the `id` of the case that it links to. */
export function readTable(page, name) {
  return page.getByRole("table", { name, exact: true }).evaluate((table) => {
    const titles = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    return [...table.tBodies[0].rows].map((row) => ({
      ...Object.fromEntries([...row.cells].map((cell, column) => [titles[column], cell.textContent])),
      id: new URLSearchParams(row.querySelector("a")?.hash.slice(1)).get("case"),
    }));
  });
}

/** `text` is `value` to as many decimals as it has. Just short of perfect, it is rounded down. */
export function assertShows(text, value, what) {
  if (value === undefined) return assert.match(text, /^–?$/, what);
  const step = 10 ** -(text.replace("%", "").split(".")[1]?.length ?? 0);
  const shown = parseFloat(text);
  const isHeldBack = [1, 100].some(
    (perfect) => value < perfect && value > shown && Math.abs(shown + step - perfect) < 1e-9,
  );
  assert.ok(isHeldBack || Math.abs(shown - value) <= step / 2 + 1e-9, `${what}: the page has '${text}' for ${value}`);
}
