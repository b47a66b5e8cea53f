#pragma once

#include <list>

#include "match/keyed_step.hpp"
#include "server/judge/compensated_scene.hpp"

namespace fairshot::detail {

/// What the ticks since the last `clear` gave out.
struct TickOutput {
  explicit TickOutput(Memory memory)
      : fired(memory), hits(with_room<Hit>(256, memory)), settled(memory), clamps(with_room<Clamp>(256, memory)) {}
  void clear() { fired.clear(), hits.clear(), settled.clear(), clamps.clear(); }

  Vector<FiredRound> fired;
  Vector<Hit> hits;
  Vector<SettledInput> settled;
  Vector<Clamp> clamps;
};

/// The server's tick: late inputs, the live step, the game's rules, and then every client's rounds.
class Simulation final : public EntityStore, private ImpactListener {
 public:
  /// `seats` has a null for each seat that is free.
  Simulation(const MatchContext& context, Game& game, Tick first_tick, const Vector<Seat*>& seats);

  void run_tick();
  /// Brings each seat's `owned` up to date.
  void list_owned();
  /// Takes over the rounds of a seat that is about to end. With no view to go by, they meet the truth.
  void adopt_rounds(Seat& seat);
  TickOutput& output() { return output_; }
  Seat* seat(ClientId client) const { return client < seats_.size() ? seats_[client] : nullptr; }

  const void* input(ClientId client) const override;
  void emit(EntityId source, const Effect& effect) override;
  std::span<const QueryHit> query(const Ray& ray, ClientId viewer, Tick tick, float fraction,
                                  EntityId ignored) override;

  decltype(ServerConfig::on_hit) on_hit;

 private:
  struct AdoptedRounds {
    ProjectileSystem arsenal;
    Tick judged_tick;
  };

  void settle_inputs(Seat& seat);
  void replay_owned(Seat& seat, Tick tick);
  void step_live();
  void publish_steps();
  bool comes_too_late(const Seat& seat, const Key& round) const;
  void broadcast(EntityId source, const Event& event, ClientId except = no_client);
  void judge_rounds();
  void hit(const Hit& hit, const void* judged_state) override;
  void stopped(const Key& round, RoundKindId kind, Vec3d point) override;

  const MatchContext& context_;
  Game& game_;
  const Vector<Seat*>& seats_;
  TickOutput output_;
  Vector<StepItem> items_;
  Vector<FiredRound> new_rounds_;
  Vector<KeyedEffect> new_effects_;
  std::uint8_t world_effects_ = 0;
  ProjectileSystem unowned_rounds_;
  std::pmr::list<AdoptedRounds> adopted_rounds_;
  InputState no_input_;
  CompensatedScene judged_, queried_;
  ClientId judged_client_ = no_client;
};

}  // namespace fairshot::detail
