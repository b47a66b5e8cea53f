#include "network/links/link.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fairshot/random.hpp"
#include "network/links/bottleneck.hpp"
#include "network/links/conditions.hpp"
#include "network/links/delay_model.hpp"
#include "network/links/loss_model.hpp"
#include "network/links/packets_in_flight.hpp"
#include "network/links/replay.hpp"

namespace fairshot::harness {

/// One direction. A packet meets loss, the bottleneck, delay, corruption and duplication, in that order.
class Link::Path {
 public:
  Path(const LinkSpec& spec, Direction direction, std::uint64_t seed, std::uint64_t client, std::size_t overhead_bytes)
      : direction_(direction),
        seed_(seed),
        client_(client),
        overhead_bytes_(overhead_bytes),
        conditions_(spec, direction),
        trace_start_s_(trace_start_s()),
        bottleneck_(spec, direction, trace_start_s_) {}

  void change(const LinkSpec& spec) {
    conditions_ = Conditions(spec, direction_);
    trace_start_s_ = trace_start_s();
    bottleneck_ = Bottleneck(spec, direction_, trace_start_s_);
  }

  void send(double now_s, Bytes bytes) {
    const PathSpec& path = conditions_.now();
    if (conditions_.advance(now_s)) {
      loss_.configure(path);
      delay_.configure(path);
    }
    const std::size_t wire_bytes = bytes.size() + overhead_bytes_;
    ++counts.sent;
    counts.sent_bytes += wire_bytes;

    const double traced_s = path.trace ? path.trace->delay_s(now_s + trace_start_s_) : 0;
    if (loss_.loses(now_s, counts) || traced_s == never) return count_loss();
    const double departure_s = bottleneck_.pass(path, now_s, wire_bytes);
    if (departure_s == never) {
      ++counts.overflowed;
      return count_loss();
    }
    losing_ = false;

    double arrival_s = departure_s + delay_.delay_s(departure_s, traced_s);
    if (!path.reorder || path.hold_back) arrival_s = last_arrival_s_ = std::max(arrival_s, last_arrival_s_);
    if (overtaking_.chance(path.overtake)) arrival_s = departure_s;
    const auto delay_10us = static_cast<std::uint64_t>(std::llrint((arrival_s - now_s) * 1e5));
    counts.delay_sum_10us += delay_10us;
    counts.delay_square_sum += delay_10us * delay_10us;

    ++sequence_;
    const bool corrupted = corruption_.chance(path.corrupt) && !bytes.empty();
    const std::span<std::byte> stored = in_flight_.add(arrival_s, sequence_, corrupted, bytes);
    if (corrupted) {
      const std::uint32_t bit = corruption_.below(static_cast<std::uint32_t>(stored.size() * 8));
      stored[bit / 8] ^= std::byte{1} << bit % 8;
      ++counts.corrupted;
    }
    if (duplication_.chance(path.duplicate)) {
      in_flight_.add(arrival_s, sequence_, corrupted, stored);
      ++counts.duplicated;
    }
  }

  double next_arrival_s() const { return in_flight_.empty() ? never : in_flight_.first().arrival_s; }

  std::optional<Arrival> receive(double now_s) {
    if (in_flight_.empty() || in_flight_.first().arrival_s > now_s) return std::nullopt;
    const PacketsInFlight::Packet packet = in_flight_.first();
    counts.reordered += packet.sequence < newest_received_ ? 1 : 0;
    newest_received_ = std::max(newest_received_, packet.sequence);
    return Arrival{in_flight_.take_first(), packet.arrival_s, packet.corrupted};
  }

  PathCounts counts;

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  Random stream(std::string_view purpose) const {
    return Random({seed_, client_, static_cast<std::uint64_t>(direction_), Random::key(purpose)});
  }

  /// Not keyed by direction: both must be at the same place in a trace.
  double trace_start_s() const {
    const auto& trace = conditions_.now().trace;
    return trace ? Random({seed_, client_, Random::key("link trace")}).uniform() * trace->period_s() : 0;
  }

  void count_loss() {
    ++counts.lost;
    counts.loss_runs += losing_ ? 0 : 1;
    losing_ = true;
  }

  Direction direction_;
  std::uint64_t seed_, client_;
  std::size_t overhead_bytes_;
  Conditions conditions_;
  double trace_start_s_;
  Bottleneck bottleneck_;

  LossModel loss_{stream("link loss"), stream("link bursts")};
  DelayModel delay_{stream("link jitter")};
  Random overtaking_ = stream("link overtaking");
  Random corruption_ = stream("link corruption");
  Random duplication_ = stream("link duplication");

  PacketsInFlight in_flight_;
  bool losing_ = false;
  double last_arrival_s_ = -never;
  std::uint64_t sequence_ = 0, newest_received_ = 0;
};

Link::Link(const LinkSpec& spec, std::uint64_t seed, std::uint64_t client, std::size_t overhead_bytes)
    : up_(std::make_unique<Path>(spec, Direction::up, seed, client, overhead_bytes)),
      down_(std::make_unique<Path>(spec, Direction::down, seed, client, overhead_bytes)) {}
Link::Link(Link&&) noexcept = default;
Link& Link::operator=(Link&&) noexcept = default;
Link::~Link() = default;

void Link::change(const LinkSpec& spec) {
  up_->change(spec);
  down_->change(spec);
}

void Link::send(Direction direction, double now_s, Bytes bytes) { path(direction).send(now_s, bytes); }
double Link::next_arrival_s(Direction direction) const { return path(direction).next_arrival_s(); }
std::optional<Arrival> Link::receive(Direction direction, double now_s) { return path(direction).receive(now_s); }
LinkCounts Link::counts() const { return {up_->counts, down_->counts}; }
void Link::reset_counts() { up_->counts = down_->counts = {}; }

}  // namespace fairshot::harness
