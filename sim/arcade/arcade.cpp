// What both sides run, and hits. The server's rules for a room are in room.cpp.
#include "arcade/arcade.hpp"

namespace fairshot::sim {

Arcade::Arcade(ArcadeConfig config)
    : config_(std::move(config)),
      figures_(config_.catalogue->named<ArcadeFigures>(config_.name)),
      asteroids_(figures_, figures_.asteroids.sizes.empty() ? 0 : config_.asteroids.value_or(figures_.asteroids.count)),
      description_(describe_arcade(figures_)) {
  description_.version = config_.catalogue->version();
  request_settings(config_.room);
}

void Arcade::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  if (type != craft_type) return;
  for (const StepItem& item : items) {
    auto& craft = item.as<Craft>();
    if (!craft.alive) continue;
    const auto* input = item.input_as<CraftInput>();
    if (input != nullptr) hold_controls(craft, *input);
    if (craft.reload_ticks > 0) --craft.reload_ticks;
    if (craft.reload_ticks == 0 && (input != nullptr ? input->fire > 0 : craft.bot_fires)) {
      const Vec3f nose = rotate(craft.orientation, forward_axis);
      step.fire(item, {0, 0, craft.position + Vec3d(nose * figures_.radius_m), nose * figures_.shot_speed_mps});
      craft.reload_ticks = static_cast<std::uint16_t>(ticks_in(figures_.reload_s, step));
    }
    move_craft(craft, figures_, step.dt_s);
    if (step.reason == Reason::extrapolate) {
      // A turn is seldom held for long, so the best guess is that it eases.
      constexpr float turn_lasts_s = 0.45F;
      const float kept = turn_lasts_s / (turn_lasts_s + step.dt_s);
      craft.yaw *= kept;
      craft.pitch *= kept;
    }
  }
}

float Arcade::cast_world(Vec3d from, Vec3d to) const {
  const auto share_inside = [](double start, double end, double half_m) {
    if (std::abs(end) <= half_m) return 1.0;
    return std::abs(start) >= half_m ? 0.0 : (std::copysign(half_m, end) - start) / (end - start);
  };
  const Vec3d half = figures_.half_size_m;
  return static_cast<float>(std::min({share_inside(from.x, to.x, half.x), share_inside(from.y, to.y, half.y),
                                      figures_.flat() ? 1 : share_inside(from.z, to.z, half.z)}));
}

Arcade::Outcome Arcade::outcome_for(TypeId type, const void* state) const {
  if (type >= first_asteroid_type) return static_cast<const Prop*>(state)->hits_left > 1 ? chipped : destroyed;
  return config_.lethal && static_cast<const Craft*>(state)->alive ? destroyed : harmless;
}

std::uint8_t Arcade::apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) {
  const std::optional<EntityView> target = world.find(hit.target);
  if (!target) return harmless;
  if (target->type >= first_asteroid_type) return asteroids_.hit(world, *target) ? destroyed : chipped;

  const auto victim = std::find_if(contenders_.begin(), contenders_.end(), [&](auto& c) { return c.id == hit.target; });
  const std::optional<EntityView> room = world.find(room_);
  const std::optional<EntityView> shooter = world.find(hit.round.entity);
  const bool friendly = shooter && !are_enemies(shooter->as<Craft>().team, target->as<Craft>().team);
  // A late round may have struck the craft in its last life.
  if (outcome_for(target->type, target->state) == harmless || friendly || victim == contenders_.end() ||
      hit.tick <= victim->changed_at || !room || room->as<Room>().phase != Room::Phase::playing) {
    return harmless;
  }
  take_life(world, *victim, hit.round.entity);
  return destroyed;
}

}  // namespace fairshot::sim
