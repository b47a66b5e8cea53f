// Two games under one set of rules: `arena`, with tanks on a flat field, and `space`, with ships among asteroids.
#pragma once

#include "arcade/asteroids.hpp"
#include "bots/sighted_bot.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {

class Arcade final : public Playable {
 public:
  /// What `apply_hit` returns.
  enum Outcome : std::uint8_t { harmless, chipped, destroyed };
  /// `Effect::code`.
  enum EffectCode : std::uint16_t {
    life_lost = 1,  ///< By the source. `other` shot it, or is no entity after a crash.
    life_gained,    ///< By the source.
    match_ended,    ///< `other` won, or is no entity after a draw.
  };

  /// `name` is that of an "arcade" data file.
  Arcade(const MatchSetup& setup, Options& world, std::string_view name);

  const ArcadeFigures& figures() const { return figures_; }
  /// On the server. A running match keeps its settings: these hold from the next.
  void request_settings(RoomSettings settings);

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  float cast_world(Vec3d from, Vec3d to) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;

  std::vector<std::string> vehicles() const override { return figures_.models; }
  std::vector<std::string> bots() const override { return {"ace", "idle"}; }
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void seat(World& world, const Player& player) override;
  PlayerRecord player_record(ClientId client) const override { return scoreboard_.record(client); }
  double fair_distance_m() const override { return figures_.radius_m; }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override;
  void describe_round(RoundKindId kind, RoundSheet& sheet) const override;
  void describe_scenery(Scenery& scenery) const override;

 private:
  /// What the server keeps about each craft.
  struct Contender {
    EntityId id;
    Player player;
    Tick changed_at = 0;                   ///< When it last died or came back.
    std::unique_ptr<SightedBot> room_bot;  ///< Null for a player.
  };

  void enter(World& world, const Player& player, std::unique_ptr<SightedBot> room_bot);
  void place(World& world, Contender& contender, std::uint64_t ring_seed);
  void take_life(World& world, Contender& victim, EntityId killer);
  void start_match(World& world);
  void judge_match(World& world);
  void play_lives(World& world);
  void offer_extra_lives(World& world);
  void drive_room_bots(World& world);

  bool lethal_;
  std::shared_ptr<const Catalogue> catalogue_;
  const ArcadeFigures& figures_;
  RoomSettings next_settings_;
  std::uint8_t lives_;
  double match_s_;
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
