// What both programs agree on. Their packets cross a loopback socket, and they take turns through standard input and
// output. So the clock is virtual, and an emulator's speed has no effect on the match.
#pragma once

#include <fstream>
#include <iostream>
#include <map>
#include <string>

#include "fairshot/basics.hpp"

namespace fairshot::crossplay {

inline constexpr int player_count = 4;
inline constexpr int frames_per_s = 50;
/// Handshakes take a varying number of turns, so they run first, with every clock at 0. A match then repeats exactly.
inline constexpr int max_lobby_turns = 100'000;
inline constexpr double open_fire_s = 3, cease_fire_s = 33, end_s = 36;

/// The command line of both programs.
struct Trial {
  std::string log_path;
  std::uint64_t seed = 0;
  int loss_percent = 0;

  Trial(int argc, char** argv) {
    if (argc != 4) fail("expected the arguments LOG.csv SEED LOSS_PERCENT");
    log_path = argv[1];
    seed = std::stoull(argv[2]);
    loss_percent = std::stoi(argv[3]);
  }

  [[noreturn]] static void fail(std::string_view why) {
    std::cerr << "crossplay: " << why << '\n';
    std::exit(1);
  }

  /// Writes a shot log for `fairshot score`. Each round has the cells of `columns`.
  void write_log(std::string_view columns, const std::map<Key, std::string>& rounds) const {
    std::ofstream log(log_path);
    log << "seed,shooter,round," << columns << '\n';
    for (const auto& [key, cells] : rounds) {
      log << seed << ',' << key.entity.value() << ',' << key.number() << ',' << cells << '\n';
    }
    if (!log.flush()) fail(log_path + " cannot be written");
  }
};

inline void give_turn(bool all_seated = true) { std::cout << all_seated << '\n' << std::flush; }

/// Returns what the other side passed to `give_turn`.
inline bool await_turn() {
  bool all_seated = false;
  if (!(std::cin >> all_seated)) Trial::fail("the other side has gone");
  return all_seated;
}

}  // namespace fairshot::crossplay
