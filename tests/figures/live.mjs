// The tables of what a game ships: a live server's own agreement, and the cost of C#.
import { tableText } from "./markdown.mjs";
import { run } from "./programs.mjs";

function matchesOf(output, pattern) {
  const matches = Array.from(output.matchAll(pattern), (match) => match.slice(1));
  if (matches.length === 0) throw new Error(`nothing like ${pattern} was printed`);
  return matches;
}

export function liveAgreement() {
  run(["scripts/build", "-DFAIRSHOT_TESTS=ON", "test_harness_fairness"]);
  const line = /^agreement: (\w+) (.*) \| lethal (\w+) \| (\S+) \| (\d+) contested \| scorer (\S+) \| server (\S+)$/gm;
  const rows = matchesOf(run(["build/tests/test_harness_fairness"]), line).map(([game, keys, lethal, ...figures]) => [
    `${lethal === "true" ? "Lethal " : ""}\`${game}\`${keys && `, \`${keys}\``}`,
    ...figures,
  ]);
  return tableText(["Game and setting", "Loss", "`contested`", "Scorer, %", "Server, %"], rows);
}

export function csharpCost() {
  const runtimes = { dotnet: ".NET 8", mono: "Mono 6.8" };
  const line = /^(\d+) players\. Tick: .* ratio (\S+)\. Frame: .* ratio (\S+)\.$/gm;
  const rows = matchesOf(run(["scripts/csharp-check", "time"]), /^csharp-check: (dotnet|mono)\n((?:\d.*\n)+)/gm).flatMap(
    ([runtime, lines]) => matchesOf(lines, line).map((cells) => [runtimes[runtime], ...cells]),
  );
  return tableText(["Runtime", "Players", "Server tick", "Client frame"], rows);
}
