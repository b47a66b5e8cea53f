// The air battle: fighters over level ground at z = 0.
#pragma once

#include "sim/dogfight/aircraft.hpp"
#include "sim/rules/sides.hpp"

namespace fairshot::sim {

/// Entity type `i` is `airframes()[i]`, and fires round kind `i`.
class Dogfight final : public Playable {
 public:
  /// What `apply_hit` returns.
  enum Outcome : std::uint8_t { harmless, damaged, destroyed };
  /// `Effect::code`. The source is the aircraft, and `other` whoever shot it down.
  enum EffectCode : std::uint16_t { shot_down = 1, crashed };

  Dogfight(const MatchSetup& setup, Options& world);

  const std::vector<Airframe>& airframes() const { return airframes_; }
  const Surroundings& surroundings() const { return surroundings_; }
  /// Where the fight starts, and where aces bring it back to.
  Vec3d centre() const { return centre_; }

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;

  std::vector<std::string> vehicles() const override;
  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void seat(World& world, const Player& player) override;
  PlayerRecord player_record(ClientId client) const override { return scoreboard_.record(client); }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override;

 private:
  /// What the server keeps about each aircraft, by slot.
  struct Sortie {
    Player player;
    Tick started = 0;
    Tick ended = 0;
    EntityId last_attacker;
  };

  Aircraft launched(const Player& player, Vec3f bearing) const;
  void relaunch(World& world, EntityId id);
  void bring_down(World& world, const EntityView& victim, EffectCode how);
  int damage_of(const Hit& hit, TypeId type, const Aircraft& target) const;

  bool lethal_;
  std::shared_ptr<const Catalogue> catalogue_;
  const std::vector<Airframe>& airframes_;
  Surroundings surroundings_;
  Vec3d centre_;
  double start_radius_m_;
  float start_speed_mps_;
  double respawn_s_;
  bool friendly_fire_;
  Description description_;
  std::vector<Sortie> sorties_;
  Scoreboard scoreboard_;
};

}  // namespace fairshot::sim
