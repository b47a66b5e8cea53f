// The address says all that is open, so that it can be shared, and Back undoes one step.
import type { Case } from "./data";

/** `replay` is a place among the case's worst rounds, from 1. */
export const addressOf = (one: Case, replay?: number) =>
  `#${new URLSearchParams({ case: one.label, ...(replay && { replay: `${replay}` }) })}`;

export function addressed(): { id: string | null; replay: number } {
  const parts = new URLSearchParams(location.hash.slice(1));
  return { id: parts.get("case"), replay: Number(parts.get("replay")) };
}
