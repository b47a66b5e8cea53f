// Every table of docs/figures.md, by the name in its marker, and the README's headline figures.
// A table's `measure` returns its Markdown. The page gives its conditions, so change the two together.
import { csharpCost, liveAgreement } from "./live.mjs";
import { cellOf, tableText } from "./markdown.mjs";
import { matchTable, metric, numberText, row } from "./match_table.mjs";
import { fairshot, play, run } from "./programs.mjs";
import { royaleScores } from "./royale.mjs";
import { skirmishScores, skirmishScreens } from "./skirmish.mjs";

const link = (rttMs, more = "") => `link={rtt_ms=${rttMs},jitter_ms=10${more}}`;
const halfLost = link(200, ",loss=0.5");
const halfLostInBursts = link(200, ",loss=0.5,burst_ms=150");
const farLinks = [
  ["200 ms", link(200)],
  ["200 ms, 50% loss", halfLost],
  ["200 ms, 50% loss in bursts of 150 ms", halfLostInBursts],
];

const policy = (name) => [`\`${name}\``, `netcode={policy="${name}"}`];
const cappedRewind = ["`rewind`, capped at 150 ms", 'netcode={policy="rewind",rewind_cap_ms=150}'];
const policies = [policy("none"), policy("rewind"), cappedRewind, policy("extrapolate"), policy("reconstruct")];

const score = (decimals, options) => metric("score", decimals, { interval: true, ...options });
const killShare = (group) => metric("kill_share", 3, { interval: true, group });
const bandwidth = [metric("up_kbps", 0), metric("down_kbps", 0)];

const roundTrip = {
  heading: "Mean round trip, ms",
  sets: [],
  text: (result) => numberText(result.groups[0].link.achieved.rtt_ms, 0),
};

function cheat(name, seeds, ms) {
  const set = `clients.cheats.cheat=${name}`;
  if (!ms) return row(`\`${name}\``, "cheats/infantry-forged.toml", seeds, set);
  return row(`\`${name}\`, ${ms} ms`, "cheats/infantry-timed.toml", seeds, set, `clients.cheats.cheat_ms=${ms}`);
}

function skirmishCheat(name, ms) {
  const sets = [`clients.cheats.cheat=${name}`, `clients.cheats.cheat_ms=${ms}`];
  return row(`In \`skirmish\`: \`${name}\`, ${ms} ms`, "cheats/skirmish-timed.toml", 24, ...sets);
}

function sessions() {
  run(["scripts/install", "tests"]);
  run(["scripts/build", "-DFAIRSHOT_TESTS=ON", "test_netcode_session"]);
  const output = run(["ctest", "--preset", "release", "--verbose", "-R", "^Play\\.(AHundredClients|Resumes)"]);
  const worst = (pattern) => {
    const times = Array.from(output.matchAll(pattern), ([, seconds]) => Number(seconds));
    if (times.length === 0) throw new Error(`the session tests printed nothing like ${pattern}`);
    return Math.max(...times).toFixed(2);
  };
  const rows = [
    ["100 clients start at once, until half are playing", worst(/(\S+) s \(p50\)/g)],
    ["Until 95 are playing", worst(/(\S+) s \(p95\)/g)],
    ["Until all are playing", worst(/(\S+) s \(all\)/g)],
    ["Recovery from an outage of 5 s, the slowest of three", worst(/(\S+) s after an outage of 5 s/g)],
    ["Recovery from an outage of 60 s, at a new address", worst(/(\S+) s after an outage of 60 s/g)],
  ];
  return tableText(["Measure", "Seconds"], rows);
}

function gateSensitivity(trialSeeds) {
  const names = ["score", "agreement", "ghost_p95_m", "inputs_applied", "view_error_p95_m", "confirm_p95_ms"];
  // Other seeds than the baseline's, since a real change gets no help from the paired test.
  const { cases } = play({ scenario: "gate", sets: ["seed=1001"], seeds: trialSeeds }, (summary) =>
    JSON.parse(fairshot(["gate", "reports/baselines/gate.json", summary, "--json"])),
  );
  const detects = ({ id, verdict, checks }, name) => {
    const check = checks.find((each) => each.metric === name && !each.group && !each.worst_client);
    if (!check?.detectable) throw new Error(`the gate did not compare ${name} in ${id}, which is ${verdict}`);
    return check.detectable.toLocaleString("en-US", { maximumSignificantDigits: 2 });
  };
  const rows = cases.map((each) => [`\`${each.id}\``, ...names.map((name) => detects(each, name))]);
  return tableText(["Case", ...names.map((name) => `\`${name}\``)], rows);
}

export const tables = {
  // These come first because they need an idle machine.
  performance: { measure: () => run(["scripts/bench"]) },
  csharp: { measure: csharpCost },

  policies: matchTable(
    "Link and policy",
    [score(1), metric("agreement", 3), metric("true_agreement", 3), metric("ghost_p95_m", 2)],
    farLinks.flatMap(([label, set]) =>
      ["none", "rewind", "extrapolate", "reconstruct"].map((name) =>
        row(`${label}: \`${name}\``, "demo.toml", 4, set, `netcode.policy=${name}`),
      ),
    ),
  ),

  "lethal-play": matchTable(
    "Game and link",
    [score(1), metric("contested", 0), metric("overkill", 0)],
    [
      ...farLinks.map(([label, set]) => row(`Dogfight, ${label}`, "fairness/lethal-dogfight.toml", 8, set)),
      row("Infantry, 60 ms", "fairness/lethal-infantry.toml", 32),
    ],
  ),

  "latency-and-loss": matchTable(
    "Link",
    [
      score(2),
      metric("ghost_p95_m", 3),
      metric("inputs_applied", 3),
      metric("confirm_p95_ms", 0),
      metric("pop_p99_m", 4),
      ...bandwidth,
    ],
    [
      row("Perfect", "fairness/perfect.toml", 8),
      row("200 ms", "fairness/200ms.toml", 8),
      row("200 ms, 50% loss", "fairness/200ms-lossy.toml", 8),
      row("300 ms, 50% loss", "fairness/300ms-lossy.toml", 8),
      row("200 ms, 50% loss in bursts of 10 packets", "fairness/200ms-lossy.toml", 16, "link.burst_packets=10"),
      row("Satellite trace", "fairness/satellite.toml", 8),
    ],
  ),

  "other-games": matchTable(
    "Game and link",
    policies.map(([heading, set]) => score(1, { heading, sets: [set] })),
    [
      ["infantry", 8],
      ["tanks", 4],
      ["arena", 8],
      ["space", 4, "world.asteroids=0"],
    ].flatMap(([game, seeds, ...sets]) => [
      row(`\`${game}\`, 100 ms`, `games/${game}.toml`, seeds, ...sets, link(100)),
      row(`\`${game}\`, 200 ms, 50% loss`, `games/${game}.toml`, seeds, ...sets, halfLost),
    ]),
  ),

  outcomes: matchTable(
    "Game and policy",
    [metric("contested", 0), metric("part_agreement", 3), metric("outcome_agreement", 3)],
    [
      row("Lethal `dogfight`, `reconstruct`", "games/dogfight-damage.toml", 4, "lethal=true"),
      ...[policy("extrapolate"), policy("reconstruct")].map(([label, set]) =>
        row(`\`tanks\`, ${label}`, "games/tanks-shells.toml", 4, "lethal=false", set),
      ),
    ],
  ),

  "interpolation-delay": matchTable(
    "Setting",
    [
      score(1),
      metric("hit_rate", 3),
      metric("off_path", 3),
      metric("false_peeks_per_min", 2),
      metric("behind_cover", 3),
      metric("felt_behind_cover", 3),
    ],
    [
      ["Default", "netcode={}"],
      ...[0, 50, 150].map((ms) => [`\`view_delay_ms = ${ms}\``, `netcode.view_delay_ms=${ms}`]),
      policy("rewind"),
      cappedRewind,
    ].map(([label, set]) => row(label, "games/infantry.toml", 8, set)),
  ),

  "peekers-advantage": matchTable(
    "Policy and round trip",
    [metric("peek_advantage_ms", 0), metric("peek_hit_advantage_ms", 0)],
    ["rewind", "reconstruct"].flatMap((name) =>
      [0, 50, 150].map((ms) =>
        row(`\`${name}\`, ${ms} ms`, "games/corner-peek.toml", 4, `netcode.policy=${name}`, `link.rtt_ms=${ms}`),
      ),
    ),
  ),

  "near-against-far": matchTable(
    "Game and setting",
    [
      killShare("far"),
      metric("off_path", 3, { group: "far" }),
      metric("score", 1, { group: "far", heading: "Far `score`" }),
      metric("score", 1, { group: "near", heading: "Near `score`" }),
    ],
    [
      ...[...policies, ["`equalise_ms = 200`", "netcode={equalise_ms=200}"]].map(([label, set]) =>
        row(`\`infantry\`, ${label}`, "near-and-far/games/infantry.toml", label === "`reconstruct`" ? 128 : 32, set),
      ),
      ...["arena", "space", "dogfight", "tanks"].map((game) =>
        row(`\`${game}\`, \`reconstruct\``, `near-and-far/games/${game}.toml`, 32, policy("reconstruct")[1]),
      ),
    ],
  ),

  skirmish: skirmishScores,
  "skirmish-screens": { measure: skirmishScreens },
  royale: royaleScores,

  // The cheats that come near an even share get the most seeds.
  cheats: matchTable(
    "Cheat",
    [killShare("cheats")],
    [
      cheat("best-view", 96, 750),
      cheat("timed-lag-switch", 48, 25),
      cheat("stay-late", 48, 25),
      cheat("stay-late", 8, 50),
      skirmishCheat("best-view", 750),
      skirmishCheat("timed-lag-switch", 25),
      ...["future-view", "flood", "false-ack"].map((name) => cheat(name, 32)),
      ...["stale-view", "lag-switch"].map((name) => cheat(name, 16)),
      ...["out-of-range", "speed", "not-a-number", "other-vehicle"].map((name) => cheat(name, 4)),
    ],
  ),

  congestion: matchTable(
    "Link and setting",
    [roundTrip, metric("inputs_applied", 2), metric("contested", 0), metric("score", 1), ...bandwidth],
    ["down", "up"].flatMap((way) =>
      [true, false].map((backOff) =>
        row(
          `32 kbit/s ${way}, \`back_off = ${backOff}\``,
          "networks/narrow.toml",
          2,
          `link={rtt_ms=60,jitter_ms=5,${way}.rate_kbps=32}`,
          `netcode.back_off=${backOff}`,
        ),
      ),
    ),
  ),

  "mixed-platforms": matchTable(
    "Game and link",
    [0, 1, 16].flatMap((ulps) => {
      const sets = [`clients.aces.float_noise_ulps=${ulps}`];
      return [
        score(1, { sets, heading: `\`score\`, ${ulps} ULP` }),
        metric("down_kbps", 1, { sets, heading: `\`down_kbps\`, ${ulps} ULP` }),
      ];
    }),
    [
      ...farLinks.slice(0, 2).map(([label, set]) => row(`\`dogfight\`, ${label}`, "fairness/200ms.toml", 4, set)),
      ...["infantry", "tanks", "arena", "space"].map((game) =>
        row(`\`${game}\`, 200 ms`, `games/${game}.toml`, 4, link(200), ...(game === "space" ? ["world.asteroids=0"] : [])),
      ),
    ],
  ),

  "live-agreement": { measure: liveAgreement },
  sessions: { measure: sessions },
  "gate-sensitivity": { measure: gateSensitivity },
};

/** Each is a label, and then the table, row and column that it repeats. */
const headlines = [
  ...farLinks
    .slice(1)
    .map(([label]) => [`Score in a lethal dogfight at ${label}`, "lethal-play", `Dogfight, ${label}`, "`score`"]),
  ["Score in lethal infantry at 60 ms", "lethal-play", "Infantry, 60 ms", "`score`"],
  [
    "Share of infantry kills for a side at 150 ms against one at 20 ms",
    "near-against-far",
    "`infantry`, `reconstruct`",
    "`kill_share`",
  ],
  [
    "Share of infantry kills for a side that uses the `best-view` cheat",
    "cheats",
    "`best-view`, 750 ms",
    "`kill_share`",
  ],
  [
    "Server tick with 64 aircraft that fire 12,800 rounds a second",
    "performance",
    "Server tick, 64 aircraft: mean",
    "Ours",
  ],
  ["Bandwidth to each client in a fight of 64 aircraft", "performance", "Down to each of 64 aces, 100 ms", "Ours"],
  [
    "Speed of rewound hit tests on mixed hulls, as a multiple of the faster of Embree and Bullet",
    "performance",
    "Rewound sweep, dense, mixed hulls, moving",
    "Ratio",
  ],
];

/** The README's table, copied from the blocks of docs/figures.md so that the two cannot differ. */
export function headlineTable(blocks) {
  const rows = headlines.map(([label, table, ...place]) => [label, cellOf(blocks.get(table), ...place)]);
  return tableText(["Measure", "Result"], rows);
}
