// The tables of the skirmish game. The scorer gives one, and the tests that watch the clients' frames print the others.
import { tableText } from "./markdown.mjs";
import { matchTable, metric, numberText, row } from "./match_table.mjs";
import { run } from "./programs.mjs";

const features = ["jeep", "lift", "ball", "brawl", "grenade", "missile", "melee", "blink", "doors", "wallbang", "all"];
const links = [
  [200, 20],
  [100, 50],
];
const linkLabel = (rttMs, lossPercent) => `${rttMs} ms, ${lossPercent}% loss`;

// Enough for 500 contested hits by the feature's own rounds.
const seedsOf = (feature) => ({ grenade: 6, missile: 6, melee: 3 })[feature] ?? 2;

const ownRounds = {
  heading: "`agreement` of the feature's own rounds",
  sets: [],
  text: ({ weapons }) =>
    ["grenade", "missile", "rocket", "swing"]
      .filter((name) => weapons[name])
      .map((name) => [name, weapons[name]])
      .map(([name, { agreement, contested }]) => `${name} ${numberText(agreement, 3)} of ${numberText(contested, 0)}`)
      .join(", ") || "–",
};

export const skirmishScores = matchTable(
  "Feature and link",
  [
    metric("contested", 0),
    metric("score", 1),
    metric("agreement", 3),
    metric("uncovered_agreement", 3),
    ownRounds,
    metric("response_p95_ms", 0),
    metric("corrections_per_min", 1),
  ],
  features.flatMap((feature) =>
    links.map(([rttMs, lossPercent]) =>
      row(
        `\`${feature}\`, ${linkLabel(rttMs, lossPercent)}`,
        `skirmish/${feature}.toml`,
        seedsOf(feature),
        `link={rtt_ms=${rttMs},jitter_ms=10,loss=${lossPercent / 100}}`,
      ),
    ),
  ),
);

export function skirmishScreens() {
  run(["scripts/build", "-DFAIRSHOT_TESTS=ON", "test_harness_skirmish"]);
  const output = run(["build/tests/test_harness_skirmish", "--gtest_filter=Links/*"]);
  const rowsOf = (kind) =>
    Array.from(output.matchAll(new RegExp(`^${kind}: (.*)$`, "gm")), ([, cells]) => cells.split(" | "));
  return [
    tableText(["Measure", "Link", "Samples", "Median", "95%", "99%", "Largest"], rowsOf("figure")),
    tableText(["Measure", "Link", "Samples", "Share"], rowsOf("share")),
  ].join("\n\n");
}
