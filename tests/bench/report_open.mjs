// How long a report takes to open with every chart drawn: node tests/bench/report_open.mjs results/report.html
import { statSync } from "node:fs";
import { launch, withPage } from "../browser/rig.mjs";

const file = process.argv[2];
const browser = await launch();
const times = [];
while (times.length < 5) {
  await withPage(browser, file, async (page) => {
    const drawnAt = () => document.querySelector("main:not([aria-busy])") && performance.now();
    times.push(await (await page.waitForFunction(drawnAt)).jsonValue());
  });
}
await browser.close();
times.sort((a, b) => a - b);
console.log(`${(statSync(file).size / 1e6).toFixed(2)} MB, opens in ${times[2].toFixed(0)} ms (the median of 5)`);
