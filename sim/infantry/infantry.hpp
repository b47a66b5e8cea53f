// Soldiers among walls: next to no inertia, small targets, and rounds that arrive at once.
#pragma once

#include "infantry/hit_marker.hpp"
#include "infantry/soldier.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {

class Infantry final : public Playable {
 public:
  /// `Effect::code`: the source died, and `other` shot it.
  static constexpr std::uint16_t soldier_killed = 1;

  Infantry(const MatchSetup& setup, Options& world);

  const SoldierFigures& figures() const { return figures_; }
  const InfantryMap& map() const { return map_; }
  std::span<const InfantryWeapon> weapons() const { return weapons_; }

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override { return map_.cast(from, to); }
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;

  /// A "vehicle" is a weapon. The first, "mixed", hands them out in turn.
  std::vector<std::string> vehicles() const override;
  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void seat(World& world, const Player& player) override;
  PlayerRecord player_record(ClientId client) const override { return scoreboard_.record(client); }
  /// Never `Wound::fatal`: a shooter is not told how much its target has left.
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override;
  void describe_round(RoundKindId kind, RoundSheet& sheet) const override;
  void describe_scenery(Scenery& scenery) const override;

 private:
  struct Life {
    Player player;
    Tick changed_at = 0;  ///< When it last died or came back.
  };

  Soldier deployed(const Player& player, std::uint64_t ring_seed) const;

  bool lethal_;
  std::shared_ptr<const Catalogue> catalogue_;
  const SoldierFigures& figures_;
  const std::vector<InfantryWeapon>& weapons_;
  const InfantryMap& map_;
  double respawn_s_;
  Description description_;
  std::vector<Life> lives_;  ///< By slot.
  Scoreboard scoreboard_;
};

}  // namespace fairshot::sim
