#include "arcade/playable/playable_arcade.hpp"

#include <fmt/format.h>

#include "arcade/craft_bots.hpp"
#include "playable/data_option.hpp"
#include "playable/sighted_bot.hpp"

namespace fairshot::sim {
namespace {

ArcadeConfig read_arcade_config(const MatchSetup& setup, Options& world, std::string name) {
  ArcadeConfig config{.name = std::move(name), .catalogue = read_catalogue(world), .lethal = setup.lethal};
  const auto read_byte = [&](std::string_view key, std::uint8_t& value, int min, int max) {
    value = static_cast<std::uint8_t>(world.whole(key, value, min, max));
  };
  read_byte("room_bots", config.room.bots, 0, max_room_bots);
  read_byte("room_bot_speed_percent", config.room.bot_speed_percent, 1, 100);
  read_byte("lives", config.lives, 1, 99);
  config.match_s = world.number("match_s", config.match_s, 1, 1e6);
  const AsteroidFigures& asteroids = config.catalogue->named<ArcadeFigures>(config.name).asteroids;
  if (!asteroids.sizes.empty()) config.asteroids = static_cast<int>(world.whole("asteroids", asteroids.count, 0, 100));
  return config;
}

class IdleCraft final : public SightedBot {
 public:
  void act(const Sight& /*sight*/, void* input) override {
    *static_cast<CraftInput*>(input) = {.name = player_name("idle")};
  }
};

/// Plays from a client with the driver that the server gives its room bots.
class CraftAceBot final : public SightedBot {
 public:
  explicit CraftAceBot(std::unique_ptr<Driver> driver) : driver_(std::move(driver)) {}
  void act(const Sight& sight, void* input) override { driver_->act(sight, input); }

 private:
  std::unique_ptr<Driver> driver_;
};

}  // namespace

PlayableArcade::PlayableArcade(const MatchSetup& setup, Options& world, std::string name)
    : PlayableSim(std::make_unique<Arcade>(read_arcade_config(setup, world, std::move(name)))) {}

std::unique_ptr<Bot> PlayableArcade::make_bot(std::size_t bot, Options& options, Random random) const {
  if (bot != 0) return std::make_unique<IdleCraft>();
  return std::make_unique<CraftAceBot>(
      make_craft_ace(game().figures(), read_skill(options, usual_craft_aim_error_mrad), random));
}

void PlayableArcade::describe_round(RoundKindId /*kind*/, RoundSheet& sheet) const {
  const ArcadeFigures& figures = game().figures();
  sheet.facts = {{"speed", fmt::format("{:.4g} m/s", figures.shot_speed_mps)},
                 {"flies for", fmt::format("{:.3g} s", figures.shot_life_s)},
                 {"reload", fmt::format("{:.3g} s", figures.reload_s)}};
  sheet.icons = {{"kinetic", 3, "one hit takes a life"}};
}

void PlayableArcade::describe_scenery(Scenery& scenery) const {
  const ArcadeFigures& figures = game().figures();
  scenery.field_half_size_m = figures.half_size_m;
  scenery.looks[extra_life_type].marker_radius_m = figures.radius_m / 2;
  scenery.outcome_names = {"harmless", "chipped", "destroyed"};
  if (!figures.flat()) {
    scenery.looks[craft_type].canopy = 0;
    return;
  }
  // Below the hulls, which are whole spheres about z = 0.
  scenery.ground = {400, 1, {-static_cast<float>(figures.radius_m)}};
  // A tank's heading is no part of its pose.
  scenery.looks[craft_type].eye = [height_m = figures.radius_m / 2](const void* state) {
    return Pose{{0, 0, height_m}, static_cast<const Craft*>(state)->orientation};
  };
}

}  // namespace fairshot::sim
