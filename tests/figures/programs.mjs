// Runs the programs that the figures come from.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Returns the command's standard output. With `stderr: "pipe"`, its standard error is shown only if it fails. */
export function run(command, { statuses = [0], stderr = "inherit" } = {}) {
  const options = { cwd: root, encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", stderr] };
  const result = spawnSync(command[0], command.slice(1), options);
  if (result.error) throw result.error;
  if (statuses.includes(result.status)) return result.stdout;
  const output = result.stdout + (result.stderr ?? "");
  throw new Error(`${command.join(" ")} ended with ${result.signal ?? result.status}\n${output}`);
}

let program = process.env.FAIRSHOT;

/** Exit status 1 is accepted: a scenario's limits are for its own settings and seeds, which a table may change. */
export function fairshot(words) {
  if (!program) {
    run(["scripts/build", "fairshot"]);
    program = "build/bin/fairshot";
  }
  return run([program, ...words], { statuses: [0, 1], stderr: "pipe" });
}

/** The arguments of `fairshot` that play a match. */
export function matchWords({ scenario, sets, seeds }) {
  const options = [...sets.flatMap((set) => ["--set", set]), ...(seeds ? ["--seeds", `${seeds}`] : [])];
  return ["run", `scenarios/${scenario}`, ...options];
}

/** Prints a command that repeats the match, plays it, and returns what `read` makes of its summary.json. */
export function play(match, read) {
  const words = matchWords(match);
  console.error("fairshot", ...words.map((word) => (/^[\w./=-]+$/.test(word) ? word : `'${word}'`)));
  const folder = mkdtempSync(join(tmpdir(), "fairshot-figures-"));
  try {
    fairshot([...words, "--out", folder]);
    return read(join(folder, "summary.json"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const played = new Map();

/** The results of a match of one case. It is played once, however many cells show it. */
export function resultOf(match) {
  const key = JSON.stringify(matchWords(match));
  if (!played.has(key)) {
    const [result] = play(match, (summary) => JSON.parse(readFileSync(summary, "utf8")).cases);
    if (result.failure) throw new Error(`${result.id}: ${result.failure}`);
    played.set(key, result);
  }
  return played.get(key);
}
