// How long a report takes to open with every chart drawn: node tests/bench/report_open.mjs results/report.html
import { resolve } from "node:path";
import { launch, withPage } from "../browser/rig.mjs";

const file = resolve(process.argv[2]);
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
console.log(`${times[2].toFixed(0)} ms (the median of 5)`);
