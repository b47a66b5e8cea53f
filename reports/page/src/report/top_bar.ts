// The bar at the top of every page: the title, the way to each section, and the theme.
import { report } from "./data";
import { fill, h } from "./kit/dom";

const themeKey = "fairshot-theme";

/** A browser refuses storage to a sandboxed page, as some CI servers serve it. The theme then lasts until a reload. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  withStorage((storage) => (style.colorScheme = storage.getItem(themeKey) ?? ""));
  const toggle = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(themeKey, style.colorScheme));
  };
  return h(
    "button",
    { class: "theme", "aria-label": "Switch between light and dark", title: "Light or dark", onclick: toggle },
    "◐",
  );
}

const nav = h("nav", { "aria-label": "Sections" });

/** As buttons, and as a list for a window too narrow for them. The style sheet shows one or the other. */
export function listSections(page: Element): void {
  const sections = [...page.querySelectorAll<HTMLElement>("[data-section]")];
  const goTo = (section?: HTMLElement) => {
    section?.scrollIntoView();
    section?.querySelector<HTMLElement>("h1, h2")?.focus({ preventScroll: true });
  };
  const choose = () => {
    goTo(sections[list.selectedIndex - 1]);
    list.selectedIndex = 0;
  };
  const list: HTMLSelectElement = h(
    "select",
    { "aria-label": "Go to a section", onchange: choose },
    ["Go to…", ...sections.map((section) => section.dataset.section)].map((name) => h("option", {}, name)),
  );
  fill(
    nav,
    sections.map((section) => h("button", { onclick: () => goTo(section) }, section.dataset.section)),
    list,
  );
}

export function topBar(): HTMLElement {
  const brand = h("a", { class: "brand", href: "#" }, h("b", {}, "Fairshot"), h("span", {}, report.title));
  return h("header", { class: "top" }, h("div", {}, brand, nav, themeButton()));
}
