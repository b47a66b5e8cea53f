#include <fmt/format.h>

#include <cstring>
#include <iostream>

#include "command_line.hpp"
#include "common/files.hpp"
#include "compare/output/manifest.hpp"
#include "describe/scenario/scenario.hpp"
#include "fairshot/flight.hpp"
#include "games.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "replay/replay.hpp"

namespace fairshot::cli {
namespace {

reports::Replay read_any_recording(std::istream& file, const std::string& name, GameList& games,
                                   const reports::ReplayChoice& choice) {
  // A pipe can be read only once, and Zstandard's signature starts with another byte.
  if (file.peek() != flight_signature.front()) return reports::read_replay(file, name, choice);
  std::string bytes;
  std::vector<char> piece(1 << 16);
  while (file && bytes.size() <= max_flight_file_bytes) {
    file.read(piece.data(), std::ssize(piece));
    bytes.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (file.bad()) throw InputError(fmt::format("{}: cannot be read: {}", name, std::strerror(errno)));
  harness::ScenarioOptions options;
  games.load(options);
  return reports::read_flight_replay(bytes, name, options.games, choice);
}

}  // namespace

int view_command(const Arguments& arguments) {
  std::string recording, out;
  reports::ReplayChoice choice;
  GameList games;
  CommandLine line(
      "view RECORDING [--out FILE] [--from SECONDS] [--to SECONDS] [--client N...] [--plugin FILE]",
      "Makes a recording, a clip or a server's flight recording into a 3D replay: one web page, which works "
      "offline.");
  line.positional("RECORDING", recording)
      .text("out", "FILE", out, "the page to write (beside the recording, as .html)")
      .number("from", "SECONDS", choice.from_s, 0, 1e9, "leave out what came before; the warm-up starts at 0")
      .number("to", "SECONDS", choice.to_s, 0, 1e9, "leave out what came after")
      .number("client", "N", choice.clients, 0, 65535, "keep only these clients' views and rounds");
  games.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  if (choice.to_s <= choice.from_s) line.fail("--to must be later than --from");
  if (std::filesystem::is_directory(recording)) {
    line.fail(recording +
              " is a folder; name one of the .fsrec files in a run's recordings or clips folder, or a "
              ".fsflight file");
  }
  if (out.empty()) out = std::filesystem::path(recording).replace_extension(".html").string();

  std::ifstream file(recording, std::ios::binary);
  if (!file) throw InputError(fmt::format("{}: cannot be read: {}", recording, std::strerror(errno)));
  if (std::error_code absent; std::filesystem::equivalent(recording, out, absent)) {
    line.fail("the page would replace the recording; give another --out");
  }
  const std::filesystem::path target = harness::link_target(out);
  // An empty file, as `mktemp` makes, has nothing to lose.
  if (exists(target) && !harness::is_own_page(target, "replay") && !(is_regular_file(target) && is_empty(target))) {
    throw InputError(out + ": it would be replaced, but is not a replay page; move it, or give another --out");
  }
  const reports::Replay replay = read_any_recording(file, recording, games, choice);
  harness::write_named_file(out, reports::replay_page(replay));
  for (const std::string& notice : replay.notices) std::cerr << notice << '\n';
  std::cout << printable(out) << '\n';
  return exit_fine;
}

}  // namespace fairshot::cli
