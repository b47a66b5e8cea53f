// Recordings, made ready for the viewer in reports/page/src/replay.
#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fairshot {
struct GameMaker;
}

namespace fairshot::reports {

/// Roughly what a page may hold once the browser has unpacked it. The page's file is about a quarter of that.
inline constexpr std::size_t max_replay_bytes = 64 << 20;

/// The part of a recording to show. Times count from the start of the warm-up.
struct ReplayChoice {
  double from_s = 0, to_s = std::numeric_limits<double>::infinity();
  std::vector<int> clients;  ///< Whose views and rounds to keep. None is all.
  std::size_t max_bytes = max_replay_bytes;
  std::vector<std::string> notices;  ///< For the page, before its own.
  double opening_ticks = 0;          ///< The page opens at the unfair round nearest to this time.
};

struct UnfairRound {
  std::uint64_t seed = 0, number = 0;  ///< `number` is the `round` of shots.csv.
  int client = 0;
  std::string group, weapon, cause;
  double time_s = 0;
  double gap_m = 0;     ///< The most that the shooter's view, the server's judgement and the truth lay apart.
  std::string summary;  ///< One sentence on what the two sides made of it.
};

struct Replay {
  std::string title;
  std::string payload;                      ///< For `mountReplay(element, payload)`. It is Base64.
  std::vector<std::string> notices;         ///< What is missing, and why.
  std::optional<UnfairRound> first_unfair;  ///< In a clip, the round that it was cut for.
};

/// `source` names the recording in errors. Throws `InputError`.
Replay read_replay(std::istream& recording, const std::string& source, const ReplayChoice& choice = {});

/// The same for a server's flight recording, with the scenery of the one of `games` that it played.
Replay read_flight_replay(std::string_view file, const std::string& source, std::span<const GameMaker> games,
                          ReplayChoice choice = {});

/// Nothing, unless the clip can be read and has its `first_unfair`.
std::optional<Replay> read_clip(const std::filesystem::path& clip);

/// In mm, cm or m.
std::string distance_text(double metres);

/// A page that holds the viewer and this replay.
std::string replay_page(const Replay& replay);

}  // namespace fairshot::reports
