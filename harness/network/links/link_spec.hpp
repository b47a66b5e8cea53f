// A client's network, as plain data, and how it is made from a user's keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace fairshot::harness {

struct Replay;

/// Up is from the client to the server.
enum class Direction : std::uint8_t { up, down };

enum class JitterShape : std::uint8_t { normal, pareto, uniform };

/// One direction. The default is perfect. `link_keys()` explains each field.
struct PathSpec {
  double delay_ms = 0;
  double extra_delay_ms = 0;  ///< What a phase adds, for a spike.
  double jitter_ms = 0;
  JitterShape jitter_shape = JitterShape::normal;
  double jitter_correlation = 0;
  bool reorder = true;
  bool hold_back = false;  ///< Delays are drawn as with `reorder`, and then a packet waits for those before it.
  double overtake = 0;
  double loss = 0;
  double burst_packets = 0;  ///< 0 for independent losses.
  double burst_ms = 0;       ///< Bursts that last a time, in place of `burst_packets`.
  double loss_in_burst = 1;
  double loss_between_bursts = 0;
  double duplicate = 0;
  double corrupt = 0;
  double rate_kbps = 0;  ///< 0 for no limit.
  double queue_packets = 100;
  double queue_ms = 0;  ///< 0 for no limit but `queue_packets`.
  std::shared_ptr<const Replay> trace;
};

/// Sets one number. A burst's length, in time or in packets, replaces the other.
void set_field(PathSpec& path, double PathSpec::*field, double value);

/// Conditions that hold for a while: a spike, an outage, a new route. Where phases overlap, the later in the list wins,
/// key by key.
struct Phase {
  struct Change {
    Direction direction;
    double PathSpec::*field;
    double value;
  };
  double at_s = 0;
  double for_s = std::numeric_limits<double>::infinity();
  double every_s = 0;  ///< 0 for once.
  std::vector<Change> changes;
};

struct LinkSpec {
  PathSpec up, down;
  std::vector<Phase> phases;

  const PathSpec& path(Direction direction) const { return direction == Direction::up ? up : down; }
  PathSpec& path(Direction direction) { return direction == Direction::up ? up : down; }
};

/// One leaf of a `link` table, as the user wrote it.
struct LinkSetting {
  /// Dotted, below `link`, with arrays counted from 0: "rtt_ms", "up.loss", "phases.0.at_s", "phases.0.down.loss".
  std::string key;
  /// Text is accepted where a number or a flag is due, so a command line can pass its values as they are.
  std::variant<double, bool, std::string> value;
  /// Starts any error about this setting: "far.toml:12" or "--set link.loss".
  std::string place;
  /// What a trace's path is relative to.
  std::filesystem::path folder;
};

/// Checks names, types, ranges and combinations, expands presets and netem strings, and reads traces. Whatever their
/// order, a key beats `netem`, which beats `preset`, and `up` and `down` beat keys for both ways. Throws `InputError`.
LinkSpec make_link_spec(std::span<const LinkSetting> settings);

struct LinkKey {
  std::string_view name;
  std::string_view help;
};
/// Every key's last part, for help texts.
std::vector<LinkKey> link_keys();

/// Equal for links that behave alike, wherever their traces are stored. For the hash of a case's conditions.
std::string canonical_text(const LinkSpec& spec);

/// One direction in figures, as requested or as achieved.
struct PathFigures {
  double delay_ms = 0;       ///< The mean.
  double jitter_ms = 0;      ///< The standard deviation of the delay.
  double loss = 0;           ///< With packets dropped by a full queue.
  double burst_packets = 0;  ///< The mean length of a run of losses, or 0 if there is none or it is not known.
  double burst_ms = 0;       ///< The mean length of the bursts that the key `burst_ms` makes, or 0.
  double duplicate = 0;
  double corrupt = 0;
};

/// What the keys and the trace ask for, outside any phase and with an empty queue.
PathFigures requested_figures(const PathSpec& path);

}  // namespace fairshot::harness
