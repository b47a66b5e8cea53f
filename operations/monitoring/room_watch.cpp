#include "monitoring/room_watch.hpp"

#include "logging/seat_counters.hpp"

namespace fairshot::operations {
namespace {

template <typename Counters, typename Counts>
void add_increases(const Counters& counters, Counts& totals, const Counts& now, const Counts& before) {
  for (const auto& each : counters) totals.*each.count += increase(now.*each.count, before.*each.count);
}

class RoomWatch final : public RoomMonitor {
 public:
  RoomWatch(std::shared_ptr<RoomBulletin> bulletin, const Server& server)
      : bulletin_(std::move(bulletin)), server_(server) {}

  void add_seat(ClientId client) override { seats_[client] = {}; }

  void remove_seat(ClientId client) override {
    if (auto seat = seats_.extract(client)) count(client, seat.mapped());
  }

  void begin_update() override {
    began_s_ = steady_s();
    first_tick_ = server_.tick();
  }

  void end_update() override {
    const double now_s = steady_s();
    const auto ticks = std::max<std::int64_t>(server_.tick() - first_tick_, 0);
    figures_.ticks += ticks;
    figures_.late_ticks += std::max<std::int64_t>(ticks - 1, 0);
    figures_.update_s.observe(now_s - began_s_);
    for (const ContestedHit& hit : server_.contested()) {
      if (hit.registered != EntityId{} && !hit.on_scenery) figures_.ghost_m.observe(hit.ghost_m);
    }
    figures_.players = seats_.size();
    busy_s_ += now_s - began_s_;
    if (now_s - sampled_s_ >= 1) sample(now_s);

    const std::lock_guard lock(bulletin_->mutex);
    bulletin_->figures = figures_;
    bulletin_->updated_s = now_s;
  }

  double tick_load() const override { return figures_.tick_load; }

 private:
  /// As last counted.
  struct Seat {
    SeatStatistics link;
    PlayerFairness fairness;
  };

  void sample(double now_s) {
    figures_.tick_load = std::exchange(busy_s_, 0) / (now_s - std::exchange(sampled_s_, now_s));
    for (auto& [client, seat] : seats_) {
      const SeatStatistics& link = seat.link;
      const std::uint64_t packets_before = link.packets_received;
      count(client, seat);
      // A silent player's figures are old.
      if (link.packets_received == packets_before) continue;
      figures_.rtt_s.observe(link.rtt_ms / 1000.0);
      figures_.loss.observe(std::max(link.loss_up, link.loss_down));
    }
  }

  void count(ClientId client, Seat& seat) {
    count(server_.statistics(client), seat.link);
    count(server_.fairness(client), seat.fairness);
  }

  void count(const PlayerFairness& now, PlayerFairness& counted) {
    PlayerFairness& totals = figures_.fairness;
    add_increases(shot_counters, totals, now, counted);
    add_increases(refusal_counters, totals.refusals, now.refusals, counted.refusals);
    add_increases(reported_counters, totals.reported, now.reported, counted.reported);
    add_increases(evidence_counters, totals.evidence, now.evidence, counted.evidence);
    for (std::size_t cause = 0; cause < disagreement_names.size(); ++cause) {
      totals.reported.disagreements[cause] +=
          increase(now.reported.disagreements[cause], counted.reported.disagreements[cause]);
    }
    counted = now;
  }

  void count(const SeatStatistics& now, SeatStatistics& counted) {
    add_increases(seat_counters, figures_.totals, now, counted);
    add_increases(violation_counters, figures_.totals.violations, now.violations, counted.violations);
    add_increases(trouble_counters, figures_.totals.link_trouble, now.link_trouble, counted.link_trouble);
    counted = now;
  }

  std::shared_ptr<RoomBulletin> bulletin_;
  const Server& server_;
  std::map<ClientId, Seat> seats_;
  RoomFigures figures_;
  Tick first_tick_ = 0;
  double began_s_ = 0, busy_s_ = 0, sampled_s_ = steady_s();
};

}  // namespace

std::unique_ptr<RoomMonitor> watch_room(std::shared_ptr<RoomBulletin> bulletin, const Server& server) {
  return std::make_unique<RoomWatch>(std::move(bulletin), server);
}

}  // namespace fairshot::operations
