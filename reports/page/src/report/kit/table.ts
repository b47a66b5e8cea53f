// A table that sorts, and draws a page of rows at a time.
import { figure, figureText, intervalText, type Row, termOf } from "../data";
import { type Child, fill, h } from "./dom";
import { settingsOf } from "./settings";
import { explains } from "./words";

export interface Column<Item> {
  title: string;
  /** What its heading explains, if not the title. */
  term?: string;
  numeric?: boolean;
  cell: (item: Item) => Child;
  /** NaN goes last, either way. */
  order?: (item: Item) => number | string;
}

const collator = new Intl.Collator("en", { numeric: true });

function compare(a: number | string, b: number | string, direction: number): number {
  if (typeof a === "string" || typeof b === "string") return direction * collator.compare(String(a), String(b));
  return Number(isNaN(a)) - Number(isNaN(b)) || direction * (a - b) || 0;
}

/** Tables of one `name` share their order, and whether they show all. The first column stays in view. */
export function table<Item>(name: string, columns: Column<Item>[], items: Item[], pageRows = 25): HTMLElement {
  const body = h("tbody");
  const footer = h("div", { class: "more" });
  const view = settingsOf(`table ${name}`, { sortedBy: "", direction: 1, showsAll: false });

  const draw = () => {
    const place = columns.findIndex(({ title, order }) => order && title === view.sortedBy);
    const order = columns[place]?.order;
    const sorted = order ? [...items].sort((a, b) => compare(order(a), order(b), view.direction)) : items;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[place]?.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");

    const shown = view.showsAll ? Infinity : pageRows;
    const cells = (item: Item) =>
      columns.map(({ cell, numeric }) => h("td", { class: numeric && "number" }, cell(item)));
    fill(
      body,
      sorted.slice(0, shown).map((item) => h("tr", {}, cells(item))),
    );
    const showAll = () => {
      view.showsAll = true;
      draw();
      body.rows[pageRows]?.querySelector<HTMLElement>("a, button, [tabindex]")?.focus({ preventScroll: true });
    };
    fill(
      footer,
      shown < items.length && [`${shown} of ${items.length}`, h("button", { onclick: showAll }, "Show all")],
    );
  };

  const headings = columns.map(({ title, term = title, numeric, order }) => {
    const sort = () => {
      view.direction = view.sortedBy === title ? -view.direction : 1;
      view.sortedBy = title;
      draw();
    };
    const isExplained = termOf(term) !== undefined;
    const text = h("span", { class: isExplained && "term" }, title);
    const label = order
      ? h("button", { onclick: sort, ...explains(term) }, text)
      : h("span", { tabindex: isExplained && 0, ...explains(term) }, text);
    return h("th", { scope: "col", class: numeric && "number" }, label);
  });
  draw();
  const grid = h("table", { "aria-label": name }, h("thead", {}, h("tr", {}, headings)), body);
  return h("div", { class: "table" }, scroller(grid), footer);
}

/** Scrolls a wide table sideways, and brings what takes the focus out from under its first column. */
export function scroller(grid: HTMLTableElement): HTMLElement {
  const uncover = ({ target }: Event) => {
    const cell = (target as Element).closest<HTMLTableCellElement>("td, th");
    const first = cell?.parentElement?.firstElementChild;
    if (!cell || !first || cell === first) return;
    frame.scrollLeft -= Math.max(0, first.getBoundingClientRect().right - cell.getBoundingClientRect().left);
  };
  const frame = h("div", { class: "scroller", onfocusin: uncover }, grid);
  return frame;
}

/** A user's name for something, which wraps however long it is. */
export const nameCell = (name?: string) => h("span", { class: "name" }, name);

export function textColumn<Item>(title: string, text: (item: Item) => string, term = title): Column<Item> {
  return { title, term, cell: (item) => nameCell(text(item)), order: text };
}

export function numberColumn<Item>(title: string, text: (item: Item) => string, term = title): Column<Item> {
  return { title, term, numeric: true, cell: (item) => text(item) || "–", order: (item) => parseFloat(text(item)) };
}

export const metricColumn = (metric: string) => numberColumn<Row>(metric, (row) => figureText(row, metric));

/** A figure beside a bar that fills `share` of its track. */
export function withBar(text: string, share: number, look = "") {
  const bar = h(
    "span",
    { class: "bar", "aria-hidden": "true" },
    share > 0 && h("i", { style: `width:${100 * share}%` }),
  );
  return h("span", { class: `with-bar ${look}` }, bar, h("b", {}, text || "–"));
}

export const scoreColumn: Column<Row> = {
  ...metricColumn("score"),
  cell: (row) => withBar(figureText(row, "score"), figure(row, "score") / 100),
};

export const intervalColumn: Column<Row> = {
  title: "95% interval",
  term: "interval",
  numeric: true,
  cell: (row) => h("span", { class: "quiet" }, intervalText(row, "score") || "–"),
};

export const mainCauseColumn: Column<Row> = {
  title: "main cause",
  cell: ({ causes: [main] }) => main && h("span", explains(`cause ${main.name}`), main.name),
  order: (row) => row.causes[0]?.name ?? "",
};
