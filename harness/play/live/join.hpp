#pragma once

#include <atomic>
#include <filesystem>
#include <iosfwd>

#include "fairshot/session.hpp"
#include "play/live/live_address.hpp"
#include "play/match/match_spec.hpp"

namespace fairshot::harness {

struct JoinSpec {
  LiveAddress host;
  std::string token;
  /// What the token was minted from, if this command minted it. Otherwise only the same token takes a seat back.
  std::string token_source;
  std::optional<std::filesystem::path> seat_folder;  ///< Where to keep what takes the seat back after a crash.
  std::span<const GameMaker> games;                  ///< The room's must be among them.
  NameChoice bot;
  Cheat cheat = Cheat::none;
  double cheat_ms = default_cheat_ms;
  double report_every_s = 1;
  double duration_s = std::numeric_limits<double>::infinity();  ///< From when it has a seat.
};

struct JoinOutcome {
  DisconnectReason reason = DisconnectReason::left;
  std::string explanation;
  bool had_seat = false;
};

/// Plays as a bot until the time is up, `stop` is set or the session ends. Throws `InputError` if it cannot start.
JoinOutcome join_as_bot(const JoinSpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log);

}  // namespace fairshot::harness
