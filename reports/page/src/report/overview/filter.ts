// Which cases the words typed into the filter leave.
import type { Case } from "../data";

/** Its id, and what else the page calls it by. A link that loses nothing has no `loss` in its id. */
function wordsOf(one: Case): string {
  const linked = one.groups.filter((group) => group.rtt_ms);
  const lossy = linked.flatMap(({ loss_percent }) => (Number(loss_percent) > 0 ? `${loss_percent}% loss` : []));
  const links = linked.length > 0 && lossy.length === 0 ? ["loss=0", "0% loss"] : lossy;
  const trips = linked.map(({ rtt_ms }) => `${rtt_ms} ms round trip`);
  const names = [one.label, one.policy, one.causes[0]?.name, one.status, one.gate, one.best && "best"];
  return [...names, ...links, ...trips].filter(Boolean).join(" ");
}

/** A word matches any part of the text, but a number only the whole of a number: `loss=0` is not `loss=0.5`. */
function patternOf(word: string): RegExp {
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`${/^\d/.test(word) ? "(?<![\\d.])" : ""}${literal}${/\d$/.test(word) ? "(?!\\.?\\d)" : ""}`, "i");
}

export function matcher(typed: string): (one: Case) => boolean {
  const patterns = typed.split(/[\s,]+/).map(patternOf);
  return (one) => patterns.every((pattern) => pattern.test(wordsOf(one)));
}
