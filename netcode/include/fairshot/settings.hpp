// Tuning. Only the server is given settings: its clients adopt them.
#pragma once

#include <array>

#include "fairshot/basics.hpp"

namespace fairshot {

enum class Policy : std::uint8_t {
  none,         ///< Draws the past and judges the present: no compensation.
  rewind,       ///< Draws the past and judges true history at that time.
  extrapolate,  ///< Draws the present, extrapolated, and judges the true present.
  reconstruct,  ///< Draws the present, extrapolated, and judges that same view, within a bound of the truth.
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

/// One member of `Settings` by name, for files, command lines and the wire.
struct SettingKey {
  enum class Kind : std::uint8_t { whole, real, flag, policy };

  std::string_view name;
  Kind kind;
  double min, max;
  std::string_view help;
  double (*get)(const Settings&);
  void (*set)(Settings&, double value);  ///< `value` must be in range. A policy is its place in `policy_names`.
};
FAIRSHOT_API std::span<const SettingKey> setting_keys();

/// The first setting out of its range, if any.
FAIRSHOT_API std::optional<Error> check(const Settings& settings);

/// Changes whenever two builds could no longer play together.
inline constexpr std::uint16_t protocol_version = 2;

/// No packet that a server or client gives out is longer, and a longer one is refused.
inline constexpr std::size_t max_packet_bytes = 1200;
/// What IPv4, UDP, ENet and sealing add to each packet.
inline constexpr std::size_t packet_overhead_bytes = 56;

inline constexpr std::size_t max_clients = 1024;
inline constexpr std::size_t max_entities = 16384;
/// Of one reliable message.
inline constexpr std::size_t max_message_bytes = 400;

}  // namespace fairshot
