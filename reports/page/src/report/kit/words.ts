// Explained terms, verdicts and the names of cases.
import { type Case, type Fact, hasManyScenarios, termOf } from "../data";
import { type Child, h } from "./dom";

export function explanation(name: string): string {
  const term = termOf(name);
  return term ? term.explanation + (term.better && ` ${term.better === "higher" ? "Higher" : "Lower"} is better.`) : "";
}

/** Attributes that make an element explain `name` under the pointer, on focus and to a screen reader. */
export const explains = (name: string) => ({ "aria-description": explanation(name) || undefined });

export function term(name: string, shown: Child = name) {
  return h("span", { class: "term", tabindex: 0, ...explains(name) }, shown);
}

/** Explanations that stay in view, under a chart. */
export function captions(...names: string[]) {
  return h(
    "dl",
    { class: "captions" },
    names.map((name) => h("div", {}, h("dt", {}, name), h("dd", {}, explanation(name)))),
  );
}

export function showExplanations(root: HTMLElement): void {
  const tip = root.appendChild(h("div", { class: "explanation", role: "tooltip", hidden: true }));
  const show = ({ target }: Event) => {
    const subject = (target as Element).closest("[aria-description]");
    tip.hidden = !subject;
    if (!subject) return;
    tip.textContent = subject.getAttribute("aria-description");
    const { left, top, bottom } = subject.getBoundingClientRect();
    const fitsBelow = bottom + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${scrollX + Math.max(8, Math.min(left, root.clientWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6)}px`;
  };
  root.addEventListener("pointerover", show);
  root.addEventListener("focusin", show);
  addEventListener("hashchange", () => (tip.hidden = true));
  addEventListener("keydown", ({ key }) => key === "Escape" && (tip.hidden = true));
}

const verdictLooks: Record<string, [tone: string, sign: string]> = {
  passed: ["good", "✓"],
  pass: ["good", "✓"],
  improved: ["good", "▲"],
  identical: ["good", "="],
  failed: ["bad", "✕"],
  regressed: ["bad", "▼"],
  error: ["bad", "!"],
  inconclusive: ["warn", "?"],
  stale: ["warn", "≠"],
};

export function badge(verdict: string) {
  const [tone, sign] = verdictLooks[verdict] ?? ["plain", "·"];
  return h("span", { class: `badge ${tone}`, ...explains(verdict) }, h("b", { "aria-hidden": "true" }, sign), verdict);
}

/** Whichever of its limits and the gate have bad news, or else the one that has most to say. */
export function badges(one: Case) {
  const isBad = (verdict: string) => (verdictLooks[verdict]?.[0] ?? "good") !== "good";
  const bad = [one.status, one.gate ?? ""].filter(isBad);
  return (bad.length > 0 ? bad : [one.gate ?? one.status]).map(badge);
}

export const addressOf = (one: Case) => `#${new URLSearchParams({ case: one.label })}`;

/** A swept table, as "jitter_ms=10, rtt_ms=200", can wrap. */
export const valueText = (value: string) => value.replace(/^\{(.*)\}$/, "$1").replaceAll(",", ", ");
export const shortKey = (key: string) => key.replace(/^(netcode|clients)\./, "");

export function caseName(one: Case): Child {
  if (one.parameters.length === 0) return one.label;
  return [
    hasManyScenarios && h("span", { class: "parameter" }, one.scenario),
    one.parameters.map(({ key, value }) =>
      h("span", { class: "parameter" }, h("i", {}, shortKey(key)), " ", valueText(value)),
    ),
  ];
}

export const caseLink = (one: Case) =>
  h("a", { class: "case-name", href: addressOf(one), "aria-label": one.label }, caseName(one));

export function factList(facts: Fact[]) {
  return h(
    "dl",
    { class: "facts" },
    facts.map(({ label, text }) => h("div", {}, h("dt", {}, termOf(label) ? term(label) : label), h("dd", {}, text))),
  );
}
