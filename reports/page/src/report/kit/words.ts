// Explained terms, verdicts and the names of cases.
import { addressOf } from "../address";
import { type Case, type Fact, figureText, hasManyScenarios, termOf } from "../data";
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

/** Explanations that stay in view, under a chart. A name such as "cause graze" shows without its kind. */
export function captions(...names: string[]) {
  const caption = (name: string) =>
    h("div", {}, h("dt", {}, name.replace(/^(cause|policy) /, "")), h("dd", {}, explanation(name)));
  return h("dl", { class: "captions" }, names.filter(termOf).map(caption));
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

/** Everyone together always has half of the wins and all of the kills. */
export const isOfGroups = (metric: string) => ["kill_share", "win_share"].includes(metric);

/** As "near 0.574, far 0.426". Empty for a case of one group. */
export function figureByGroup({ groups }: Case, metric: string): string {
  return groups
    .flatMap(({ name, own }) => (own && figureText(own, metric) ? `${name} ${figureText(own, metric)}` : []))
    .join(", ");
}

export function factList(facts: Fact[]) {
  return h(
    "dl",
    { class: "facts" },
    facts.map(({ label, text }) => h("div", {}, h("dt", {}, termOf(label) ? term(label) : label), h("dd", {}, text))),
  );
}
