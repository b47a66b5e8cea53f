// Cheating clients, for testing your own server. Each cheat tampers with the packets of an honest `Client`.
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
  lag_switch,     ///< Holds its packets for 1.5 s in every 4, and then sends them all.
  stay_late,      ///< Runs its clock `cheat_ms` behind, so that it acts on newer snapshots than others do.
  /// Sends nothing for `cheat_ms` whenever it is about to leave cover, or opens fire. It looks like a loss burst.
  timed_lag_switch,
  /// While it fires, keeps an old view for up to `cheat_ms` whenever that suits its next round better than the newest.
  best_view,
};
inline constexpr std::array<std::string_view, 13> cheat_names = {
    "none",        "speed",     "flood",      "out-of-range", "not-a-number",     "other-vehicle", "stale-view",
    "future-view", "false-ack", "lag-switch", "stay-late",    "timed-lag-switch", "best-view"};

/// Whether a cheat uses `cheat_ms`.
constexpr bool is_timed(Cheat cheat) { return cheat >= Cheat::stay_late; }
inline constexpr double default_cheat_ms = 200;

class FAIRSHOT_API Cheater {
 public:
  /// `game` must outlive the cheater.
  Cheater(const Game& game, Cheat cheat, double cheat_ms = default_cheat_ms);
  Cheater(Cheater&&) noexcept;
  Cheater& operator=(Cheater&&) noexcept;
  ~Cheater();

  /// Call this instead of `client.receive`. `stay_late` and `best_view` need it.
  void receive(Client& client, Bytes packet, double now_s);
  /// Call this after each `Client::update`, and send the result instead of `client.outgoing()`. The packets are valid
  /// until the next call. Cheating starts once the client is playing.
  std::span<const Bytes> forge(const Client& client, double now_s);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
