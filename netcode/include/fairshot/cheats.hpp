// Clients that lie, for testing a server of your own. Each forges what an honest `Client` sends.
#pragma once

#include "fairshot/client.hpp"

namespace fairshot {

enum class Cheat : std::uint8_t {
  none,
  speed,          ///< Sends two inputs for each tick.
  flood,          ///< Sends each packet twenty times.
  out_of_range,   ///< Sends controls far beyond their range.
  not_a_number,   ///< Sends the bits of NaN as controls.
  other_vehicle,  ///< Sends its inputs in another seat's name. Nothing else in a packet could choose a vehicle.
  stale_view,     ///< Every other second, claims the view of half a second before.
  future_view,    ///< Claims snapshots that have not been taken yet.
  false_ack,      ///< Acknowledges events that were never sent.
  lag_switch,     ///< Holds its packets for 1.5 s in every 4, and then lets them go.
};
inline constexpr std::array<std::string_view, 10> cheat_names = {
    "none",          "speed",      "flood",       "out-of-range", "not-a-number",
    "other-vehicle", "stale-view", "future-view", "false-ack",    "lag-switch"};

class FAIRSHOT_API Cheater {
 public:
  /// `game` must outlive the cheater.
  Cheater(const Game& game, Cheat cheat);
  Cheater(Cheater&&) noexcept;
  Cheater& operator=(Cheater&&) noexcept;
  ~Cheater();

  /// After each `Client::update`: what to send in place of `client.outgoing()`. Valid until the next call. A cheater
  /// is honest until its client plays.
  std::span<const Bytes> forge(const Client& client, double now_s);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
