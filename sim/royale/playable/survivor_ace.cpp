#include "royale/playable/survivor_ace.hpp"

namespace fairshot::sim {
namespace {

constexpr double close_fight_m = 25;
/// How far it goes out of its way for an item: in a close fight or a flight, and at other times.
constexpr double short_detour_m = 4, long_detour_m = 15;

}  // namespace

SurvivorAce::SurvivorAce(const Royale& game, std::unique_ptr<SoldierBot> soldier, Random random)
    : game_(game),
      soldier_(std::move(soldier)),
      random_(random),
      favourite_weapon_(static_cast<std::uint8_t>(random_.below(game.weapons().size()))) {}

void SurvivorAce::act(const Sight& sight, void* controls) {
  auto& input = *static_cast<SurvivorInput*>(controls);
  const auto& self = sight.self.as<Survivor>();
  soldier_->act(sight, static_cast<SoldierInput*>(&input));
  if (!self.alive) return;
  if (sight.now_s >= next_plan_s_ || sight.self.teleported) plan(sight);

  if (item_ && length(*item_ - self.position) < game_.item_rules().figures.reach_m / 2) {
    input.pick_up = 1;
    item_.reset();
    // By then the server has answered.
    next_plan_s_ = sight.now_s + game_.item_rules().figures.pick_up_s;
  }
  const std::optional<Vec3f> run = item_ ? normalised(Vec3f(*item_ - self.position)) : way_;
  if (!run) return;
  input.run_x = run->x;
  input.run_y = run->y;
  input.crouch = false;
  input.sights = input.trigger;
}

void SurvivorAce::plan(const Sight& sight) {
  next_plan_s_ = sight.now_s + random_.uniform(0.2, 0.8);
  const auto& self = sight.self.as<Survivor>();
  const auto drawn_zone = std::ranges::find(sight.frame, royale_type::zone, &Drawn::type);
  const Zone* zone = drawn_zone != sight.frame.end() ? &drawn_zone->as<Zone>() : nullptr;
  const bool flees = zone != nullptr && must_flee(*zone, sight);
  const Drawn* enemy = sight.find(soldier_->target());
  const bool is_close = enemy != nullptr && length(sight.offset_to(*enemy)) < close_fight_m;

  const bool is_dry = self.magazines == 0;
  const double detour_m = flees ? short_detour_m : is_dry ? HUGE_VAL : is_close ? short_detour_m : long_detour_m;
  const Drawn* item = best_item(sight, detour_m);
  item_ = item != nullptr ? std::optional(item->pose.position) : std::nullopt;
  way_.reset();
  if (flees || (enemy == nullptr && zone != nullptr)) {
    way_ = way_toward(zone->to_centre, self);
  } else if (enemy != nullptr && !is_close) {
    way_ = way_toward(enemy->pose.position, self);
  }
}

/// It sets out with time to spare for walls and fights, and goes on until it is well inside.
bool SurvivorAce::must_flee(const Zone& zone, const Sight& sight) {
  constexpr double inner_share = 0.9, spare_s = 10;
  const double distance_m = length(sight.self.pose.position - zone.to_centre);
  const double needed_s = spare_s + 2 * (distance_m - zone.to_radius_m) / game_.figures().run_mps;
  const double left_s = static_cast<double>(zone.closed_at - sight.moment.tick) * sight.moment.dt_s;
  fleeing_ =
      fleeing_ ? distance_m > inner_share * zone.to_radius_m : distance_m > zone.to_radius_m && left_s < needed_s;
  return fleeing_;
}

bool SurvivorAce::wants(const Item& item, const Survivor& self) const {
  const ItemRules& rules = game_.item_rules();
  if (!rules.is_useful(item, self)) return false;
  if (item.kind == ItemKind::ammunition)
    return self.magazines + rules.figures.box_magazines <= rules.figures.most_magazines;
  const bool is_empty = self.magazines == 0 && self.rounds_spent >= game_.weapons()[self.weapon].magazine;
  if (item.kind == ItemKind::weapon)
    return is_empty || (item.weapon == favourite_weapon_ && item.weapon != self.weapon);
  return true;
}

const Drawn* SurvivorAce::best_item(const Sight& sight, double range_m) const {
  const auto& self = sight.self.as<Survivor>();
  const Drawn* best = nullptr;
  for (const Drawn& other : sight.frame) {
    if (other.type != royale_type::item) continue;
    const Vec3f offset = sight.offset_to(other);
    const auto& item = other.as<Item>();
    if (dot(offset, offset) >= range_m * range_m || !wants(item, self) || !game_.item_rules().is_in_view(item, self))
      continue;
    range_m = length(offset);
    best = &other;
  }
  return best;
}

// A long free run counts for as much as the right bearing, which is what leads it out through a doorway.
Vec3f SurvivorAce::way_toward(Vec3d goal, const Survivor& self) {
  constexpr int bearings = 12;
  constexpr double look_ahead_m = 8;
  const Vec3d knee = self.position + Vec3d{0, 0, 0.5}, ahead = normalised(goal - self.position);
  const double first_rad = random_.uniform(0, 2 * pi);
  Vec3f best;
  double most = std::numeric_limits<double>::lowest();
  for (int bearing = 0; bearing < bearings; ++bearing) {
    const Vec3f run = direction_of({0, static_cast<float>(first_rad + bearing * 2 * pi / bearings)});
    const double free_share = game_.cast_world(knee, knee + Vec3d(run) * look_ahead_m);
    const double worth = 2.5 * free_share + dot(Vec3d(run), ahead) + 0.3 * dot(run, normalised(self.velocity_mps)) +
                         random_.uniform(0, 0.3);
    if (worth > most) most = worth, best = run;
  }
  return best;
}

}  // namespace fairshot::sim
