// The manual's links lead somewhere, and scripts/figures and the pages that it rewrites agree.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { blocksOf, cellOf, tableText, withBlock } from "../figures/markdown.mjs";
import { metric } from "../figures/match_table.mjs";
import { fairshot, matchWords, root } from "../figures/programs.mjs";
import { headlineTable, tables } from "../figures/tables.mjs";

const read = (file) => readFileSync(join(root, file), "utf8");
const outsideCode = (file) => read(file).replace(/^ *```.*?^ *```/gms, "");

const pagesIn = (folder) =>
  readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? pagesIn(path) : path.endsWith(".md") ? [path] : [];
  });
const pages = ["README.md", "CHANGELOG.md", ...pagesIn("docs")];

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  Array.from(outsideCode(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const links = pages.flatMap((page) =>
  Array.from(outsideCode(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g), ([text, path, anchor]) => ({
    place: `${page}: ${text.slice(1)}`,
    file: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test("every link leads to a file, and to a heading if it names one", () => {
  const resolves = ({ file, anchor }) => existsSync(join(root, file)) && (!anchor || anchorsOf(file).includes(anchor));
  assert.deepEqual(
    links.filter((link) => !resolves(link)).map((link) => link.place),
    [],
  );
});

test("the README links to every page", () => {
  const listed = links.filter((link) => link.place.startsWith("README.md")).map((link) => link.file);
  assert.deepEqual(
    pages.filter((page) => page !== "README.md" && !listed.includes(page)),
    [],
  );
});

test("the figures page marks exactly the tables that the command measures", () => {
  assert.deepEqual([...blocksOf(read("docs/figures.md")).keys()].sort(), Object.keys(tables).sort());
});

test("the README's headline figures are those of the figures page", () => {
  assert.equal(blocksOf(read("README.md")).get("headline"), headlineTable(blocksOf(read("docs/figures.md"))));
});

test("each match of a table is one valid case", () => {
  const matches = Object.values(tables).flatMap((table) => table.matches ?? []);
  for (const words of new Map(matches.map(matchWords).map((each) => [each.join(" "), each])).values()) {
    assert.match(fairshot([...words, "--list"]), /^.+\n$/, words.join(" "));
  }
});

test("rewriting a block leaves the rest of its page alone", () => {
  const page = (first) =>
    `a\n<!-- figures: one -->\n${first}<!-- end -->\nb\n<!-- figures: two -->\nold\n<!-- end -->\n`;
  const table = tableText(["Link", "Cost"], [["far", "$1"]]);
  assert.equal(withBlock(page(""), "one", table), page("\n| Link | Cost |\n|---|---|\n| far | $1 |\n\n"));
  assert.throws(() => withBlock(page(""), "three", table), /figures: three/);
  assert.equal(cellOf(table, "far", "Cost"), "$1");
  assert.throws(() => cellOf(table, "near", "Cost"), /near/);
});

test("a cell shows the wider side of its interval, and never rounds up to perfect", () => {
  const result = { metrics: { score: 99.97, agreement: 1 }, intervals: { score: { low: 99.5, high: 100 } } };
  assert.equal(metric("score", 1, { interval: true }).text(result), "99.9 ± 0.5");
  assert.equal(metric("agreement", 2).text(result), "1.00");
  assert.equal(metric("kills", 0).text(result), "–");
});
