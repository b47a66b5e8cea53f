// Netcode settings. Only the server is configured, and it sends its settings to each client.
#pragma once

#include <array>

#include "fairshot/basics.hpp"

namespace fairshot {

enum class Policy : std::uint8_t {
  none,         ///< Clients interpolate, and hits are tested in the present, with no lag compensation.
  rewind,       ///< Clients interpolate, and hits are tested against history at the time that was drawn.
  extrapolate,  ///< Clients extrapolate, and hits are tested against the server's present state.
  reconstruct,  ///< Hits are tested against the shooter's rebuilt view, kept within a bound of the true pose.
};
inline constexpr std::array<std::string_view, 4> policy_names = {"none", "rewind", "extrapolate", "reconstruct"};

/// `setting_keys()` gives each member's meaning and range.
struct Settings {
  Policy policy = Policy::reconstruct;
  int tick_hz = 60;
  int snapshot_hz = 30;
  int snapshot_bytes = 470;
  double boost_loss = 0.15;
  int input_copies = 0;
  double input_margin_ms = 0;
  double late_window_ms = 800;
  double fade_ms = 115;
  double max_extrapolation_ms = 1000;
  double interpolation_ms = 0;
  double view_bound_m = -1;
  double view_delay_ms = -1;
  bool protect_cover = true;
  bool kill_trades = true;
  bool back_off = true;
  double rewind_cap_ms = 0;
  double equalise_ms = 0;
  double view_lead_ms = -1;
};

/// Describes one member of `Settings` by name, for files, command lines and the wire.
struct SettingKey {
  enum class Kind : std::uint8_t { whole, real, flag, policy };

  std::string_view name;
  Kind kind;
  double min, max;
  std::string_view help;
  double (*get)(const Settings&);
  void (*set)(Settings&, double value);  ///< `value` must be in range. A policy is an index into `policy_names`.
};
FAIRSHOT_API std::span<const SettingKey> setting_keys();

/// Returns an error for the first setting that is out of range, if there is one.
FAIRSHOT_API std::optional<Error> check(const Settings& settings);

/// Changes whenever two builds could no longer play together.
inline constexpr std::uint16_t protocol_version = 2;

/// The longest packet that a server or client produces or accepts.
inline constexpr std::size_t max_packet_bytes = 1200;
/// What IPv4, UDP, ENet and encryption add to each packet.
inline constexpr std::size_t packet_overhead_bytes = 56;

inline constexpr std::size_t max_clients = 1024;
inline constexpr std::size_t max_entities = 65535;
/// How many shared bodies one client predicts, and how many the server resimulates for its late inputs.
inline constexpr std::size_t max_shared_bodies = 16;
/// The slowest and fastest that a game runs, apart from a pause.
inline constexpr double min_time_scale = 1.0 / 16, max_time_scale = 2;
/// The size limit of one reliable message.
inline constexpr std::size_t max_message_bytes = 400;

}  // namespace fairshot
