// What both sides run, and hits. The server's rules for a room are in room.cpp.
#include "arcade/arcade.hpp"

#include <fmt/format.h>

#include "arcade/craft_bots.hpp"
#include "fairshot/exhibits.hpp"
#include "playable/data_option.hpp"

namespace fairshot::sim {
namespace {

const ArcadeFigures& arcade_named(const Catalogue& catalogue, std::string_view name) {
  const auto* figures = catalogue.find<ArcadeFigures>(name);
  if (figures == nullptr) throw InputError("there is no arcade game named " + std::string(name));
  return *figures;
}

int asteroid_count(const AsteroidFigures& figures, Options& world) {
  return figures.sizes.empty() ? 0 : static_cast<int>(world.whole("asteroids", figures.count, 0, 100));
}

}  // namespace

Arcade::Arcade(const MatchSetup& setup, Options& world, std::string_view name)
    : lethal_(setup.lethal),
      catalogue_(read_catalogue(world)),
      figures_(arcade_named(*catalogue_, name)),
      next_settings_{
          static_cast<std::uint8_t>(world.whole("room_bots", RoomSettings{}.bots, 0, max_room_bots)),
          static_cast<std::uint8_t>(world.whole("room_bot_speed_percent", RoomSettings{}.bot_speed_percent, 1, 100))},
      lives_(static_cast<std::uint8_t>(world.whole("lives", 5, 1, 99))),
      match_s_(world.number("match_s", 300, 1, 1e6)),
      asteroids_(figures_, asteroid_count(figures_.asteroids, world)),
      description_(describe_arcade(figures_)) {
  description_.version = catalogue_->version();
}

void Arcade::describe_round(RoundKindId /*kind*/, RoundSheet& sheet) const {
  sheet.facts = {{"speed", fmt::format("{:.4g} m/s", figures_.shot_speed_mps)},
                 {"flies for", fmt::format("{:.3g} s", figures_.shot_life_s)},
                 {"reload", fmt::format("{:.3g} s", figures_.reload_s)}};
  sheet.icons = {{"kinetic", 3, "one hit takes a life"}};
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

std::uint8_t Arcade::outcome(const Hit& /*hit*/, TypeId type, const void* state) const {
  if (type >= first_asteroid_type) return static_cast<const Prop*>(state)->hits_left > 1 ? chipped : destroyed;
  return lethal_ && static_cast<const Craft*>(state)->alive ? destroyed : harmless;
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
  if (outcome(hit, target->type, target->state) == harmless || friendly || victim == contenders_.end() ||
      hit.tick <= victim->changed_at || !room || room->as<Room>().phase != Room::Phase::playing) {
    return harmless;
  }
  take_life(world, *victim, hit.round.entity);
  return destroyed;
}

std::unique_ptr<Bot> Arcade::make_bot(std::size_t bot, Options& options, Random random) const {
  return bot == 0 ? make_craft_ace(figures_, options, random) : make_idle_craft();
}

}  // namespace fairshot::sim
