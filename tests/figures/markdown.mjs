// Markdown tables, and the marked blocks of a page that hold them.

const block = /^<!-- figures: (\S+) -->$(.*?)^<!-- end -->$/gms;

/** The text of each marked block, by its name. */
export function blocksOf(page) {
  return new Map(Array.from(page.matchAll(block), ([, name, text]) => [name, text.trim()]));
}

/** The page with new text in one block. */
export function withBlock(page, name, text) {
  if (!blocksOf(page).has(name)) throw new Error(`the page lacks "<!-- figures: ${name} -->" or its "<!-- end -->"`);
  return page.replace(block, (old, each) =>
    each === name ? `<!-- figures: ${name} -->\n\n${text.trim()}\n\n<!-- end -->` : old,
  );
}

export function tableText(headings, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

/** A cell of the table in `text`, by the first cell of its row and by its column's heading. */
export function cellOf(text, label, heading) {
  const [headings, ...rows] = (text.match(/^\| .* \|$/gm) ?? []).map((line) => line.slice(2, -2).split(" | "));
  const cell = rows.find((row) => row[0] === label)?.[headings.indexOf(heading)];
  if (!cell) throw new Error(`no table has "${heading}" for "${label}"`);
  return cell;
}
