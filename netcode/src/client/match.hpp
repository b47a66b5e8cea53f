#pragma once

#include "client/event_inbox.hpp"
#include "client/interpolation_delay.hpp"
#include "client/mailbox.hpp"
#include "client/predicted_entities.hpp"
#include "client/predicted_events.hpp"
#include "client/server_connection.hpp"
#include "client/snapshot_buffer.hpp"

namespace fairshot::detail {

/// A client from the server's welcome on. It owns the client's parts, and runs the phases of its updates and ticks.
class ClientMatch final : private ImpactListener {
 public:
  ClientMatch(const Game& game, const Hooks& hooks, const WelcomePacket& welcome, Mailbox& mailbox);
  virtual ~ClientMatch() = default;

  /// A snapshot waits for the next update, so that all that the last one gave out stays valid.
  void receive(const SnapshotPacket& packet, double now_s);
  void receive(const BulletinPacket& packet, double now_s);
  /// Returns how many ticks it ran, and calls `on_tick` after each.
  int update(double now_s, const void* input, const std::function<void()>& on_tick);

  const WelcomePacket& welcome() const { return welcome_; }
  bool playing() const { return tick_ >= 0; }
  Tick tick() const { return tick_; }
  double time_scale() const { return clock_.scale(); }
  float fraction() const { return fraction_; }
  ClientScene& scene() { return scene_; }
  ClientStatistics statistics() const;

  // What the last update gave out.
  Bytes outgoing() const { return outgoing_; }
  std::span<const FiredRound> fired() const { return fired_; }
  std::span<const FiringEvent> firings() const { return firings_; }
  std::span<const Bytes> messages() const { return messages_; }
  std::span<const Message> received() const { return mailbox_.received(); }
  const PredictedEvents& events() const { return events_; }
  const CorrectionLog& corrections() const { return predicted_.corrections(); }
  std::span<const DrawnRound> draw_rounds();

  std::optional<Error> validate() const;

 private:
  bool is_paused() const { return time_scale() == 0; }
  const EntityView* find_drawn(EntityId id) const;
  void deliver_events();
  void set_clock_back();
  int run_due_ticks(const std::function<void()>& on_tick);
  void run_tick(Tick tick);
  void choose_view();
  void predict();
  void send(double now_s);
  bool hit(const Hit& hit, std::uint32_t part_index, const void* judged_state) override;

  const WelcomePacket welcome_;
  const MatchContext context_;
  OnceLog log_;
  Mailbox& mailbox_;
  ClientClock clock_;
  ServerConnection connection_;
  SnapshotBuffer snapshots_;
  EventInbox inbox_;
  InputHistory inputs_;
  InterpolationDelay delay_;
  ViewLog views_;
  Replicas replicas_;
  PredictedEntities predicted_;
  ClientScene scene_;
  HitReporter reporter_;
  PredictedEvents events_;
  ProjectileSystem own_rounds_, announced_rounds_;
  Tick tick_ = -1;
  float fraction_ = 0;
  bool is_posed_ = false;  ///< A tick has run since the clock last went back.
  ClientStatistics statistics_;

  Bytes outgoing_;
  Vector<FiredRound> fired_;
  Vector<FiringEvent> firings_;
  Vector<Bytes> messages_;
  Vector<KeyedEffect> new_effects_;
  Vector<DrawnRound> drawn_rounds_;
};

}  // namespace fairshot::detail
