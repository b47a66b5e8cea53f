// One case of a scenario as plain data, and how to play it.
#pragma once

#include <atomic>

#include "fairshot/cheats.hpp"
#include "network/links/link_spec.hpp"
#include "play/match/option_table.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

/// One of the names that a game offers. Empty is the game's default.
struct NameChoice {
  std::string name;
  std::string place;  ///< As `TomlValue::place`.
};

/// The client's process stalls: it draws no frame, and reads and sends nothing.
struct Hitch {
  double at_s = 0;
  double duration_ms = 0;
  double every_s = 0;  ///< Above 0, it repeats with this period.
};

/// Clients that are set up alike. Each has its own link. Times count from the start of the warm-up.
struct ClientGroup {
  std::string name;
  std::string place;  ///< Where the group was written.
  int count = 1;
  NameChoice bot, vehicle;
  OptionTable bot_options;
  Cheat cheat = Cheat::none;
  double cheat_ms = default_cheat_ms;
  int team = 0;  ///< 0 is everyone's enemy.
  std::optional<Vec3d> spawn;
  LinkSpec link;
  double frame_hz = 60;
  double clock_drift_ppm = 0;  ///< How much faster its clock runs than the server's.
  int float_noise_ulps = 0;    ///< How far its arithmetic may differ from the server's. See `NoisyGame`.
  std::vector<Hitch> hitches;
  double join_s = 0;
  std::optional<double> leave_s;
  bool spectator = false;  ///< The game does not seat it, and no bot plays for it.
  bool guest = false;      ///< Its places are kept for `LiveMatch::add_guest`.
};

enum class Transport : std::uint8_t { virtual_link, enet };

struct MatchSpec {
  GameMaker game;
  OptionTable world;
  Settings settings;
  bool lethal = true;
  double warmup_s = 2;
  double duration_s = 60;
  std::optional<double> fair_distance_m;  ///< In place of the game's own.
  Transport transport = Transport::virtual_link;
  std::vector<ClientGroup> groups;
  /// Even seeds play the odd seed before them again, with the order of the clients' starting places reversed.
  bool mirror = false;
  /// Plays each seed a second time with every link perfect.
  bool hit_parity = false;
};

inline constexpr double max_match_s = 7 * 24 * 3600;
inline constexpr double min_frame_hz = 1, max_frame_hz = 1000;
inline constexpr double max_cheat_ms = 10'000;
inline constexpr double max_clock_drift_ppm = 100'000;

/// Makes the game and each group's bot once. Throws `InputError` for an unknown name or option, or a bad value.
void validate(const MatchSpec& spec);

class MatchObserver;

struct MatchHooks {
  std::vector<MatchObserver*> observers;  ///< They are not shown the second run of `hit_parity`.
  /// Given the share of the seed that is done, about once a simulated second.
  std::function<void(double share)> on_progress;
  const std::atomic<bool>* stop = nullptr;
  unsigned server_threads = 1;  ///< With more, the server calls the game's const functions from several at once.
  double flight_s = 0;          ///< As in `ServerConfig`, for an observer that saves the server's recordings.
  /// As `observers`, but of the scorer's verdicts they are told only those on guests' rounds.
  std::vector<MatchObserver*> guest_observers{};
};

/// Plays and scores one seed of a valid spec. Absent if it was stopped. Any number of threads may call it at once.
std::optional<SeedTally> play_match(const MatchSpec& spec, std::uint64_t seed, const MatchHooks& hooks = {});

}  // namespace fairshot::harness
