// Two games under one set of rules: `arena`, with tanks on a flat field, and `space`, with ships among asteroids.
#pragma once

#include "arcade/asteroids.hpp"
#include "bots/sight.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {

struct ArcadeConfig {
  std::string name;  ///< That of an "arcade" data file.
  std::shared_ptr<const Catalogue> catalogue = Catalogue::with();
  RoomSettings room;
  std::uint8_t lives = 5;
  double match_s = 300;
  std::optional<int> asteroids;  ///< In place of the data file's count.
  bool lethal = true;            ///< When false, hits register and harm no craft.
};

class Arcade final : public Game {
 public:
  /// What `apply_hit` returns.
  enum Outcome : std::uint8_t { harmless, chipped, destroyed };
  /// `Effect::code`.
  enum EffectCode : std::uint16_t {
    life_lost = 1,  ///< By the source. `other` shot it, or is no entity after a crash.
    life_gained,    ///< By the source.
    match_ended,    ///< `other` won, or is no entity after a draw.
  };

  /// Throws `InputError` for a bad data file or an unknown name.
  explicit Arcade(ArcadeConfig config);

  const ArcadeFigures& figures() const { return figures_; }
  /// What a hit would do to a target in `state`, with nothing changed.
  Outcome outcome_for(TypeId type, const void* state) const;

  // On the server.
  /// Spawns a craft, whose loadout is a place among the figures' models. Gives no entity when the world is full.
  EntityId add_player(World& world, const PlayerStart& player);
  const Scoreboard& scoreboard() const { return scoreboard_; }
  /// A running match keeps its settings: these hold from the next.
  void request_settings(RoomSettings settings);
  const RoomSettings& requested_settings() const { return next_settings_; }

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  float cast_world(Vec3d from, Vec3d to) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;

 private:
  /// What the server keeps about each craft.
  struct Contender {
    EntityId id;
    PlayerStart player;
    Tick changed_at = 0;               ///< When it last died or came back.
    std::unique_ptr<Driver> room_bot;  ///< Null for a player.
  };

  EntityId enter(World& world, const PlayerStart& player, std::unique_ptr<Driver> room_bot);
  void place(World& world, Contender& contender, std::uint64_t ring_seed);
  void take_life(World& world, Contender& victim, EntityId killer);
  void start_match(World& world);
  void judge_match(World& world);
  void play_lives(World& world);
  void offer_extra_lives(World& world);
  void drive_room_bots(World& world);

  ArcadeConfig config_;
  const ArcadeFigures& figures_;
  RoomSettings next_settings_;
  AsteroidField asteroids_;
  Description description_;

  EntityId room_;
  Tick phase_began_ = 0;
  bool contested_ = false;  ///< Two sides have been in this match, so the last one left wins.
  std::vector<Contender> contenders_;
  std::vector<EntityId> extra_lives_;
  Tick next_extra_life_ = 0;
  std::vector<Drawn> bots_frame_;
  Scoreboard scoreboard_;
};

}  // namespace fairshot::sim
