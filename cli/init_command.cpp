#include <fmt/format.h>

#include <iostream>

#include "command_line.hpp"
#include "common/files.hpp"
#include "describe/scenario/scenario.hpp"
#include "fairshot/settings.hpp"
#include "games.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::cli {
namespace {

constexpr std::string_view starter_head =
    R"(# Play this with `fairshot run FILE`. Change any key for one run with --set KEY=VALUE.
format = 1
# name = "my-players"   # starts each case's id; the file's name by default
game = "GAME"
duration_s = 30
warmup_s = 2            # played first, and not scored
seed = 1                # the first seed
seeds = 4               # how many; more seeds narrow the intervals
lethal = false          # hits register but harm nobody, so more rounds are scored

# A group of clients. Each has its own link, with these settings.
[[clients]]
name = "near"
count = 2
link = { rtt_ms = 30, jitter_ms = 3 }

[[clients]]
name = "far"
count = 2
link = { rtt_ms = 200, jitter_ms = 10, loss = 0.05 }
# link = { preset = "lte" }
# link = { trace = "ping.txt" }   # a real log, relative to this file
# frame_hz = 144

# One case for each combination.
[sweep]
"clients.far.link.loss" = [0.05, 0.3]
# "netcode.policy" = ["rewind", "extrapolate", "reconstruct"]

# The run exits 1 if a case breaks one.
[limits]
score = { min = 95 }
ghost_p95_m = { max = 1 }
# groups.far.inputs_applied = { min = 0.999 }
# worst_client.score = { min = 90 }

# Every setting, at its default.
[netcode]
)";

std::string starter_scenario(const std::string& game) {
  std::string text(starter_head);
  text.replace(text.find("GAME"), 4, game);
  for (const SettingKey& key : setting_keys()) {
    const double value = key.get({});
    std::string shown = fmt::format("{}", value);
    if (key.kind == SettingKey::Kind::flag) shown = value != 0 ? "true" : "false";
    if (key.kind == SettingKey::Kind::policy)
      shown = fmt::format("\"{}\"", policy_names[static_cast<std::size_t>(value)]);
    text += fmt::format("# {:<29}# {}\n", fmt::format("{} = {} ", key.name, shown), key.help);
  }
  return text;
}

}  // namespace

int init_command(const Arguments& arguments) {
  std::vector<std::string> files;
  harness::ScenarioOptions options;
  GameList games;
  CommandLine line("init [FILE] [--plugin FILE]",
                   "Writes a commented scenario to start from, as scenario.toml unless a file is named.");
  line.positional("FILE", files, false);
  games.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  games.load(options);
  if (files.size() > 1) line.fail("name one file");

  std::filesystem::path file = files.empty() ? "scenario.toml" : files.front();
  if (is_directory(file)) file /= "scenario.toml";
  if (exists(symlink_status(file))) throw InputError(file.string() + ": it exists already, and was left alone");
  std::error_code reported_below;
  create_directories(file.parent_path(), reported_below);
  harness::write_named_file(file, starter_scenario(options.games.front().name));
  std::string words = shell_word(file.string());
  for (const std::string& plugin : options.plugin_files) words += " --plugin " + shell_word(plugin);
  std::cout << printable(fmt::format("Wrote {}. Play it with: {} run {}\n", file.string(), options.program, words));
  return exit_fine;
}

}  // namespace fairshot::cli
