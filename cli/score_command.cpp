#include <cstring>
#include <fstream>
#include <iostream>

#include "baseline_option.hpp"
#include "command_line.hpp"
#include "compare/output/output_folder.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "outcome.hpp"
#include "score/logs/log_results.hpp"
#include "writers/results.hpp"

namespace fairshot::cli {

int score_command(const Arguments& arguments) {
  std::vector<std::string> files, sets;
  std::string out = "results/score";
  CommandLine line("score SHOTS.csv... [--out DIR] [--set KEY=VALUE]...",
                   "Scores any engine's shot logs. They need the columns shooter, round, seen_target and\n"
                   "registered_target, in one file or in a client's and a server's, and ghost_m for a score.");
  line.positional("SHOTS.csv", files)
      .text("out", "DIR", out, "where results go (results/score)")
      .texts("set", "KEY=VALUE", sets, "fair_distance_m, name, miss (the target that means none) or limits.METRIC.min");
  BaselineOption baseline;
  baseline.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  baseline.read(line);
  const harness::LogOptions options = harness::read_log_options(sets);

  harness::OutputFolder folder(out, harness::OutputFolder::Purpose::results, files);

  harness::ShotLog log(options.miss);
  for (const std::string& file : files) {
    std::ifstream bytes(file, std::ios::binary);
    if (!bytes) throw InputError(file + ": cannot be read: " + std::strerror(errno));
    log.read(bytes, file);
  }
  log.finish();
  std::vector<std::string> notes;
  const harness::Summary summary = harness::score_log(log, options, notes);

  reports::write_results(summary, folder.draft(), {}, {}, baseline.compare(summary));
  folder.publish();
  folder.discard_progress();
  for (const std::string& note : notes) std::cerr << printable(note) << '\n';
  return present(summary, out);
}

}  // namespace fairshot::cli
