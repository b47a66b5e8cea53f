import type { Player } from "../host/protocol";
import { table } from "./widgets";

/** The best first, with the row of the player `you` marked. */
export function scoreboard(players: Player[], you: number): HTMLElement {
  const ranked = [...players].sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
  const made = table(
    ["Player", "", "Kills", "Deaths", "Ping"],
    ranked.map(({ name, person, connected, kills, deaths, rttMs }) => [
      name,
      !person ? "bot" : connected ? "" : "away",
      `${kills}`,
      `${deaths}`,
      `${Math.round(rttMs)} ms`,
    ]),
  );
  made.ariaLabel = "Scoreboard";
  made.tBodies[0]?.rows[ranked.findIndex(({ player }) => player === you)]?.classList.add("you");
  return made;
}
