#pragma once

#include <list>

#include "judging/projectile_system.hpp"
#include "server/fairness/hit_ledger.hpp"
#include "server/judge/defences.hpp"
#include "server/judge/findings.hpp"
#include "server/tick/live_world.hpp"
#include "server/tick/stepper.hpp"
#include "server/tick/tick_output.hpp"

namespace fairshot::detail {

/// Hit registration. It flies each client's rounds against that client's view, and awards their hits.
class Judge final : private ImpactListener {
 public:
  Judge(const MatchContext& context, Game& game, LiveWorld& world, const EntityStore& store,
        const Connections& connections, EventLog& events, TickOutput& output, HitLedger& ledger, const Workers& workers,
        decltype(ServerConfig::on_hit) on_hit);
  virtual ~Judge() = default;

  /// After a connection is opened, restarted or closed. The rounds of the client that had its id fly on, against the
  /// truth.
  void reset_client(ClientId client);
  /// Takes the rounds of the steps that have just become final, unless they come too late.
  void admit(const Stepper& stepper);
  /// Flies all rounds as far as their shooters' inputs are settled.
  void judge();

  std::optional<Error> validate() const;

 private:
  /// Rounds that are judged together, step by step, against one view.
  struct Timeline {
    ProjectileSystem rounds;
    ClientId client;   ///< `no_client` for the truth.
    Tick judged_tick;  ///< Meaningless while it is idle.
  };
  struct Shooter {
    Timeline timeline;
    GuessLog guesses;
    /// A hit that waited for this client's input killed this entity, which so lived through these ticks on credit.
    EntityId reprieved{};
    Tick reprieved_after = 0, reprieved_through = 0;
  };

  bool comes_too_late(const Connection& controller, const Entity& shooter, Tick fired) const;
  Launch launch_of(const Entity& spawned, const Entity& source) const;
  Timeline& timeline_for(const FiredRound& round);
  /// How far it can be judged now.
  Tick horizon(const Timeline& timeline) const;
  bool is_due(const Timeline& timeline, Tick step) const {
    return !timeline.rounds.idle() && timeline.judged_tick + 1 == step && horizon(timeline) >= step;
  }
  void fly(Timeline& timeline, Tick step, CompensatedScene& scene, ImpactListener& listener,
           Vector<NotedClamp>& clamps);
  void advance(Timeline& timeline, Tick step);
  void advance_clients(Tick step);
  /// Counts them against their shooters, and empties the list.
  void count_clamps(Vector<NotedClamp>& clamps);
  bool hit(const Hit& found, std::uint32_t part_index, const void* judged_state) override;
  /// False if the hit does not count because of its shooter's death.
  bool shooter_may_score(const Hit& hit);
  void release_waiting_hits();
  void end_flight(const Hit& shielded);
  void award(const Hit& hit, std::uint32_t part_index, const void* judged_state);
  /// `target` is the one that the clamp names.
  void refuse(const Hit& hit, EntityId target, Clamp::Cause cause);
  void stopped(const Key& round, RoundKindId kind, Vec3d point) override;
  bool suppose_shielded(const Hit& hit) override { return defences_.suppose_shielded(hit); }
  void end_supposition() override { defences_.end_supposition(); }

  const MatchContext& context_;
  Game& game_;
  LiveWorld& world_;
  const EntityStore& store_;
  const Connections& connections_;
  EventLog& events_;
  TickOutput& output_;
  HitLedger& ledger_;
  decltype(ServerConfig::on_hit) on_hit_;
  const Workers& workers_;
  bool has_only_plain_rounds_;
  JumpLog jumps_;
  std::pmr::deque<CompensatedScene> scenes_;  ///< By worker.
  std::pmr::deque<Findings> findings_;        ///< By share.
  Vector<NotedClamp> clamps_;
  Defences defences_;
  std::pmr::deque<std::optional<Shooter>> shooters_;  ///< By client id.
  Vector<EntityId> last_targets_;                     ///< By client id.
  SlotSet busy_;                                      ///< The clients that may have rounds.
  Vector<Timeline*> due_;
  Timeline uncontrolled_;
  /// Rounds that are behind their own timeline, as after a handover, or whose client has gone.
  std::pmr::list<Timeline> stragglers_;
  ClientId judged_client_ = no_client;
  std::pair<Key, Tick> last_scoring_step_;  ///< The round and the step of the last hit whose shooter could score.
};

}  // namespace fairshot::detail
