// The table of the royale game, whose few players and many are given the same map, items and link.
import { matchTable, metric, row } from "./match_table.mjs";

const starts = [
  ["in towns", "royale/towns.toml", 2],
  ["in the last crowd", "royale/crowd.toml", 1],
];

export const royaleScores = matchTable(
  "Players",
  [
    metric("contested", 0),
    metric("score", 1),
    metric("agreement", 3),
    metric("unseen_hits", 4),
    metric("starved", 4),
    metric("down_kbps", 0),
  ],
  [false, true].flatMap((lethal) =>
    starts.flatMap(([where, scenario, seeds]) => {
      const label = (players) => `${players} ${where}${lethal ? ", lethal" : ""}`;
      return [
        row(label(8), scenario, 12, `lethal=${lethal}`, "clients.aces.count=8", "duration_s=60"),
        row(label(100), scenario, seeds, `lethal=${lethal}`),
      ];
    }),
  ),
);
