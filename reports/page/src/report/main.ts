// The entry point of report.html: the bar at the top, and whichever page the address names.
import { casePage } from "./case/case_page";
import { report } from "./data";
import { fill, h } from "./kit/dom";
import { showExplanations } from "./kit/words";
import { overview } from "./overview/overview";
import "./style.css";

function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  const toggle = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  return h(
    "button",
    { class: "theme", "aria-label": "Switch between light and dark", title: "Light or dark", onclick: toggle },
    "◐",
  );
}

const sections = h("nav", { "aria-label": "Sections" });
const stage = h("div", { class: "stage" });

function listSections(): void {
  const link = (target: HTMLElement) => {
    const go = () => {
      target.scrollIntoView();
      target.querySelector<HTMLElement>("h1, h2")?.focus({ preventScroll: true });
    };
    return h("button", { onclick: go }, target.dataset.section);
  };
  fill(sections, [...stage.querySelectorAll<HTMLElement>("[data-section]")].map(link));
}

// The overview is kept while a case is open, so that coming back finds its filter, order and place.
let firstPage: HTMLElement | undefined;
let left: { scrollY: number; focus: Element | null } | undefined;

function route(): void {
  const id = new URLSearchParams(location.hash.slice(1)).get("case");
  const one = report.cases.length === 1 ? report.cases[0] : report.cases.find((other) => other.label === id);
  if (firstPage?.isConnected) left = { scrollY, focus: document.activeElement };
  fill(stage, one ? casePage(one) : (firstPage ??= overview(listSections)));
  listSections();
  scrollTo(0, one ? 0 : (left?.scrollY ?? 0));
  const focus = one ? left && stage.querySelector("h1") : left?.focus;
  if (focus instanceof HTMLElement) focus.focus({ preventScroll: true });
}

const brand = h("a", { class: "brand", href: "#" }, h("b", {}, "Fairshot"), h("span", {}, report.title));
const root = h(
  "div",
  { class: "report" },
  h("header", { class: "top" }, h("div", {}, brand, sections, themeButton())),
  stage,
  h("footer", {}, report.build),
);
document.body.append(root);
showExplanations(root);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
