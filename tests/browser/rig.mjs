// What every browser test needs: the built `fairshot`, a scratch folder, and a Chromium that tolerates no fault.
// Run one file by hand with `node tests/browser/NAME.test.mjs`.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), "fairshot-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const program = process.env.FAIRSHOT ?? join(root, "build/bin/fairshot");
/** The copy of the pages' sources in that program's build tree, beside their npm packages. */
export const pages = join(dirname(program), "../reports/page");
/** Loads one of those packages. */
export const require = createRequire(join(pages, "package.json"));

/** Runs `fairshot` in the scratch folder, checks its exit status, and returns what it printed. */
export function fairshot(args, expectedStatus = 0) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: scratch, encoding: "utf8" });
  assert.equal(status, expectedStatus, error?.message ?? stdout + stderr);
  return stdout;
}

const onPath = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`])
    .toString()
    .trim();

/**
 * Starts the `chromium` on the path, or $CHROMIUM, or else the Firefox that $FIREFOX names. WebGL works, in software,
 * though in Firefox only with a display. The caller closes it.
 */
export function launch() {
  const { chromium, firefox } = require("playwright-core");
  const { CHROMIUM, FIREFOX, DISPLAY } = process.env;
  if (FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: onPath(FIREFOX), headless: !DISPLAY });
  return chromium.launch({
    executablePath: CHROMIUM ?? onPath("chromium"),
    // Only WebGL needs the software GPU, so the page is composited without it.
    args: ["--disable-quic", "--disable-gpu-compositing", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
}

/**
 * Opens `file` and hands Playwright's page to `use`. Fails on any console error, uncaught exception, dialog, or request
 * for something outside the file. `hash` is the address's fragment, and other options are those of `browser.newPage`.
 */
export async function withPage(browser, file, use, { hash = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  const address = pathToFileURL(file).href;
  return withoutFaults(page, address + hash, (url) => url === address, use);
}

/** Takes `page` to `address`, hands it to `use`, and closes it. `isAllowed` says which addresses it may request. */
export async function withoutFaults(page, address, isAllowed, use) {
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`exception: ${error.stack}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => {
    const url = request.url().split("#")[0];
    if (!isAllowed(url) && !/^(data|blob):/.test(url)) faults.push(`request: ${url}`);
  });
  try {
    await page.goto(address);
    return await use(page);
  } finally {
    await page.close();
    // A fault in the page explains a failure in `use` better than that failure does.
    assert.deepEqual(faults, []);
  }
}
