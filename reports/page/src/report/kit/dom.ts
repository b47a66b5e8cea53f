// Elements are built, never parsed, so users' text stays text.

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

const flattened = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(flattened) : child ? [child] : [];

function filled<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

export function fill<Filled extends Element>(element: Filled, ...children: Child[]): Filled {
  element.replaceChildren(...flattened(children));
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A labelled drop-down list that starts at `chosen`. */
export function choice(label: string, options: string[], onChoose: (option: string) => void, chosen = options[0]) {
  const select = h(
    "select",
    { "aria-label": label, onchange: () => onChoose(select.value) },
    options.map((option) => h("option", { value: option, selected: option === chosen }, option)),
  );
  return h("label", { class: "choice" }, h("span", {}, label), select);
}

/** The bar at the top of the page lists sections by `name`. */
export function section(name: string, title: string, lead: Child, ...body: Child[]) {
  return h(
    "section",
    { "data-section": name },
    h("h2", { tabindex: -1 }, title),
    lead && h("p", { class: "lead" }, lead),
    body,
  );
}

export const card = (...children: Child[]) => h("div", { class: "card" }, children);
export const controls = (...children: Child[]) => h("div", { class: "controls" }, children);
