// The game: hovercraft with lasers. The server and each client run this same code.
#pragma once

#include <fairshot/client.hpp>

using namespace fairshot;

struct Controls {
  Vec3f thrust, aim;
  std::uint8_t fire = 0;  // presses
};

struct Craft {
  Vec3d position;
  Vec3f velocity;
  Vec3f thrust;  // the last controls, with which other clients carry it forward
  std::uint8_t reload_ticks = 0;
  std::int32_t hits_taken = 0;
};

class Duel : public Game {
 public:
  const Description& description() const override { return description_; }

  // Runs to simulate, to predict, to replay and to extrapolate, so it depends on its arguments alone.
  void step(TypeId /*type*/, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      Craft& craft = item.as<Craft>();
      const Controls* controls = item.input_as<Controls>();
      if (controls) craft.thrust = controls->thrust;
      if (craft.reload_ticks > 0) --craft.reload_ticks;
      if (controls && controls->fire > 0 && craft.reload_ticks == 0) {
        // The fraction names the very frame that was on the player's screen.
        step.fire(item, {.fraction = item.press_fraction - 1, .origin = craft.position, .velocity_mps = controls->aim});
        craft.reload_ticks = 6;
      }
      craft.velocity += (craft.thrust * 12 - craft.velocity) * step.dt_s;
      craft.position += Vec3d(craft.velocity * step.dt_s);
    }
  }

  // Runs on the server only, once for each hit.
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) override {
    if (Craft* victim = world.edit_as<Craft>(hit.target)) ++victim->hits_taken;
    return 0;
  }

 private:
  Description description_{
      .name = "duel",
      .input = record<Controls>({field("thrust", &Controls::thrust).range(-1, 1),
                                 field("aim", &Controls::aim).range(-1, 1).precision(1e-4),
                                 field("fire", &Controls::fire).as(Role::action)}),
      .types = {entity_type<Craft>("craft",
                                   {field("position", &Craft::position).as(Role::position),
                                    field("velocity", &Craft::velocity).as(Role::velocity),
                                    field("thrust", &Craft::thrust).range(-1, 1).snapped(),
                                    field("reload_ticks", &Craft::reload_ticks).only_for(Audience::owner),
                                    field("hits_taken", &Craft::hits_taken).range(0, 1e6).counted()},
                                   {Part::sphere(/*id=*/0, /*centre=*/{}, /*radius_m=*/0.5f)})},
      .rounds = {{.name = "laser", .instant_range_m = 500}}};
};

// Stands in for a person: weaves, aims at the other craft as it is drawn, and now and then fires.
inline Controls play(const Client& client, int frame) {
  Controls controls{.thrust = {0, (frame + 40 * client.id()) % 200 < 100 ? 1.0f : -1.0f, 0}};
  for (const Drawn& craft : client.frame()) {
    controls.aim += Vec3f(craft.pose.position) * (craft.owner == client.id() ? -1.0f : 1.0f);
  }
  controls.aim = normalised(controls.aim);
  controls.fire = client.frame().size() == 2 && frame % 25 == 0;
  return controls;
}
