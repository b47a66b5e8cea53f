// The command behind scripts/figures.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { blocksOf, withBlock } from "./markdown.mjs";
import { root } from "./programs.mjs";
import { headlineTable, tables } from "./tables.mjs";

const usage = `usage: scripts/figures [TABLE]... [--seeds N]

Measures the named tables of docs/figures.md, or all of them, and rewrites each as it finishes. Then it copies the
headline figures into README.md. The name "headline" alone only copies.

  --seeds N   a trial: play N seeds of each match, print the tables, and write nothing

$FAIRSHOT names a program that plays the matches, in place of building build/bin/fairshot.

Tables: ${Object.keys(tables).join(", ")}`;

const read = (file) => readFileSync(join(root, file), "utf8");
const rewrite = (file, name, text) => writeFileSync(join(root, file), withBlock(read(file), name, text));

function readArguments() {
  const options = { seeds: { type: "string" }, help: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const names = positionals.filter((name) => name !== "headline");
  const unknown = names.find((name) => !Object.hasOwn(tables, name));
  if (unknown !== undefined) throw new Error(`there is no table named '${unknown}'; see --help`);
  if (!/^[1-9]\d*$/.test(values.seeds ?? "1")) throw new Error("--seeds takes a whole number from 1");
  return { ...values, names: positionals.length > 0 ? names : Object.keys(tables) };
}

function main() {
  const { help, seeds, names } = readArguments();
  if (help) return console.log(usage);
  for (const name of names) {
    const text = tables[name].measure(seeds);
    console.log(`\n${name}\n\n${text}\n`);
    if (!seeds) rewrite("docs/figures.md", name, text);
  }
  if (!seeds) rewrite("README.md", "headline", headlineTable(blocksOf(read("docs/figures.md"))));
}

try {
  main();
} catch (error) {
  console.error(`figures: ${error.message}`);
  process.exitCode = 1;
}
