#include "server/connection/time_sync.hpp"

namespace fairshot::detail {
namespace {

constexpr double pulse_interval_s = 0.045;

}  // namespace

void TimeSync::receive(const InputPacket& packet, const ServerTime& now) {
  echo_sequence_ = static_cast<std::uint32_t>(packet.sequence);
  echo_arrival_ = now.unscaled;
  known_revision_ = std::clamp(packet.time_revision, known_revision_, time_.revision());
}

void TimeSync::echo_in(SnapshotPacket& packet) const {
  const auto tick = static_cast<double>(timing_.tick_of(packet.number));
  const double hold = std::clamp<double>((time_.unscaled_at(tick) - echo_arrival_) * echo_units, -no_echo, no_echo);
  packet.echo_sequence = echo_sequence_;
  // The client dates a snapshot by its own map, which must have this span.
  packet.echo_hold =
      known_revision_ >= time_.revision_of(time_.at_game(tick)) ? static_cast<std::int32_t>(hold) : no_echo;
}

std::optional<Pulse> TimeSync::take_pulse(const ServerTime& now) {
  const bool has_news = known_revision_ < time_.revision();
  const bool is_slow = time_.scale_at(now.unscaled) < 0.5;
  if (!has_news && !(is_slow && now.real_s - pulsed_s_ >= pulse_interval_s)) return std::nullopt;
  pulsed_s_ = now.real_s;
  return Pulse{{echo_sequence_, echo_arrival_, now.unscaled - echo_arrival_},
               has_news ? std::optional(time_) : std::nullopt};
}

}  // namespace fairshot::detail
