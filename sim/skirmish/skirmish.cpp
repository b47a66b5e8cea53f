#include "skirmish/skirmish.hpp"

#include "skirmish/features/ball.hpp"
#include "skirmish/features/barriers.hpp"
#include "skirmish/features/grenade.hpp"
#include "skirmish/features/jeep.hpp"
#include "skirmish/features/kill_cam.hpp"
#include "skirmish/features/lift.hpp"
#include "skirmish/features/melee.hpp"
#include "skirmish/features/missile.hpp"
#include "skirmish/features/requests.hpp"
#include "skirmish/features/rocket.hpp"
#include "skirmish/features/seats.hpp"
#include "skirmish/features/shield.hpp"
#include "skirmish/features/standings.hpp"
#include "skirmish/features/timeouts.hpp"
#include "skirmish/features/wallbang.hpp"

namespace fairshot::sim {
namespace {

const SkirmishMap& skirmish_map_of(const SkirmishConfig& config) {
  const std::string& name = config.soldiers.map;
  return config.soldiers.catalogue->named<SkirmishMap>(name.empty() ? usual_map(config.feature) : name);
}

/// A rocket fires its own blast, so the round's key does not always name the trooper to credit.
EntityId attacker_of(const World& world, const Hit& hit) {
  for (const EntityView& entity : world.entities()) {
    if (entity.type == skirmish_type::trooper && entity.owner == hit.client && hit.client != no_client)
      return entity.id;
  }
  return hit.round.entity;
}

Trooper trooper_of(const SkirmishRules& rules, const Soldier& soldier) {
  Trooper trooper{soldier};
  if (rules.has(Extra::mouse)) trooper.look_rad = {soldier.pitch_rad, soldier.yaw_rad};
  return trooper;
}

}  // namespace

std::string usual_map(Feature feature) {
  constexpr std::array in_the_open = {Feature::jeep, Feature::lift, Feature::ball, Feature::brawl, Feature::melee};
  return std::ranges::count(in_the_open, feature) > 0 ? "field" : "yard";
}

Skirmish::Skirmish(const SkirmishConfig& config) : Skirmish(config, skirmish_map_of(config)) {}

Skirmish::Skirmish(const SkirmishConfig& config, const SkirmishMap& map)
    : Infantry(config.soldiers, map),
      rules_{config.feature, config.extra, config.soldiers.catalogue->only<SkirmishFigures>(), map, figures(),
             weapons(),      figures()} {
  rules_.airborne.acceleration_mps2 = rules_.figures.body.air_acceleration_mps2;
  description_.name =
      "skirmish/" + map.name + "/" + std::string(feature_names[static_cast<std::size_t>(config.feature)]);
  description_.input = trooper_input_record(rules_);
  description_.channels = {requests_channel(), chat_channel(), markers_channel(rules_), briefings_channel(),
                           kill_cam_channel()};
  if (rules_.has(Extra::kill_cam)) description_.playback_s = kill_cam_before_s + kill_cam_after_s;
  description_.types = {trooper_type(rules_), jeep_type(rules_), lift_type(rules_),      ball_type(rules_),
                        rocket_type(rules_),  door_type(rules_), barricade_type(rules_), standings_type()};
  std::vector<RoundKind>& rounds = description_.rounds;
  if (rules_.has(Feature::wallbang)) {
    for (RoundKind& bullet : rounds) let_penetrate(rules_, bullet);
  }
  rounds.insert(rounds.end(),
                {grenade_kind(rules_), missile_kind(rules_), rocket_blast_kind(rules_), swing_kind(rules_)});
  for (RoundKind& kind : rounds) kind.layers = skirmish_layer::body | skirmish_layer::shield;
}

const ExplosiveFigures* Skirmish::explosive_of(RoundKindId kind) const {
  if (kind == rules_.kind_of(Ordnance::grenade)) return &rules_.figures.grenade;
  if (kind == rules_.kind_of(Ordnance::missile)) return &rules_.figures.missile;
  return kind == rules_.kind_of(Ordnance::rocket_blast) ? &rules_.figures.rocket : nullptr;
}

bool Skirmish::strikes_flesh(const Hit& hit, TypeId type) {
  return type == skirmish_type::trooper && hit.part_id != trooper_shield;
}

bool Skirmish::has_line_of_fire(Vec3d eye, Vec3d point) const {
  if (!rules_.has(Feature::wallbang)) return Infantry::has_line_of_fire(eye, point);
  return wall_between_m(map(), eye, point) <= rules_.figures.wallbang.penetration_m;
}

void Skirmish::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  constexpr std::array steps = {step_trooper, step_jeep, step_lift, step_ball, step_rocket, step_door};
  if (type >= steps.size()) return;  // Only the server changes the rest.
  for (const StepItem& item : items) steps[type](rules_, step, item);
}

void Skirmish::pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const {
  if (type == skirmish_type::door) {
    parts[0] = door_leaf(rules_, *static_cast<const Door*>(state));
  } else if (type == skirmish_type::trooper) {
    Infantry::pose_hull(type, moment, state, parts);
    if (parts.size() > trooper_shield) parts[trooper_shield] = shield_part(rules_, *static_cast<const Trooper*>(state));
  }
}

void Skirmish::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  if (kind < weapons().size()) return Infantry::fly_rounds(kind, moment, rounds);
  if (kind == rules_.kind_of(Ordnance::grenade)) return fly_grenades(rules_, moment, rounds);
  Game::fly_rounds(kind, moment, rounds);  // NOLINT(bugprone-parent-virtual-call): a missile flies straight.
}

Surface Skirmish::surface_at(Vec3d point, Vec3d direction) const { return surface_of(map(), point, direction); }

void Skirmish::step_world(World& world) {
  if (!std::exchange(furnished_, true)) furnish(world);
  Infantry::step_world(world);
  if (rules_.has(Extra::timeouts)) call_timeouts(world);
  for (const EntityView& entity : world.entities()) {
    if (entity.type == skirmish_type::jeep) settle_seats(rules_, world, entity);
    if (entity.type == skirmish_type::lift) dispatch_lift(rules_, world, entity);
    if (entity.type == skirmish_type::ball) return_stray_ball(rules_, world, entity);
    if (entity.type == skirmish_type::door) work_door(rules_, world, entity);
    if (entity.type == skirmish_type::barricade) rebuild_barricade(rules_, world, entity);
    if (entity.type == skirmish_type::standings) post_standings(scoreboard(), world, entity);
  }
}

std::uint8_t Skirmish::apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) {
  const std::optional<EntityView> target = world.find(hit.target);
  Wound wound = Wound::none;
  if (target && strikes_flesh(hit, target->type)) {
    wound = harm(world, hit, attacker_of(world, hit), damage_of(hit, true));
    if (wound == Wound::fatal && rules_.has(Extra::kill_cam)) send_kill_cam(world, hit, target->owner);
  } else if (target && target->type == skirmish_type::barricade) {
    damage_barricade(rules_, world, hit.target, damage_of(hit, false));
  }
  return static_cast<std::uint8_t>(wound);
}

void Skirmish::receive_message(World& world, const Message& message) {
  if (message.channel == skirmish_channel::requests) {
    grant_request(rules_, world, message.sender, message.as<Request>());
  } else if (rules_.has(Extra::radio)) {
    switchboard_.relay(world, message);
  }
}

void Skirmish::while_paused(World& world, double paused_s) {
  if (rules_.has(Extra::timeouts)) end_timeout(world, paused_s);
}

int Skirmish::damage_of(const Hit& hit, bool is_flesh) const {
  const SkirmishFigures& figures = rules_.figures;
  if (hit.kind < weapons().size()) {
    const int damage = weapons()[hit.kind].damage[is_flesh ? hit.part_id : std::uint16_t{soldier_torso}];
    return hit.order > 0 || hit.wall_m > 0 ? static_cast<int>(damage * figures.wallbang.damage_share) : damage;
  }
  const ExplosiveFigures* explosive = explosive_of(hit.kind);
  if (explosive == nullptr) return figures.melee.damage;
  const double distance_m = hit.strike == StrikeKind::blast ? hit.distance_m() : 0;
  return static_cast<int>(explosive->damage * std::max(1 - distance_m / explosive->blast_radius_m, 0.0));
}

EntityId Skirmish::spawn_soldier(World& world, const Soldier& soldier, ClientId client) const {
  const Trooper trooper = trooper_of(rules_, soldier);
  const EntityId id = world.spawn(skirmish_type::trooper, &trooper, client);
  if (client != no_client) world.set_viewpoint(client, {id});
  return id;
}

void Skirmish::respawn_soldier(World& world, EntityId id, const Soldier& soldier) const {
  world.respawn(id, trooper_of(rules_, soldier));
}

void Skirmish::furnish(World& world) const {
  const Standings standings;
  world.spawn(skirmish_type::standings, &standings);
  const SkirmishMap& map = rules_.map;
  const auto place = [&](Feature feature, TypeId type, const auto& state) {
    if (rules_.has(feature)) world.spawn(type, &state);
  };
  for (const Pose& at : map.jeeps) place(Feature::jeep, skirmish_type::jeep, Jeep{at.position, at.orientation});
  for (const Pose& at : map.balls) place(Feature::ball, skirmish_type::ball, Ball{at.position});
  for (const Pose& at : map.doors) place(Feature::doors, skirmish_type::door, Door{at.position, at.orientation});
  for (const Pose& at : map.barricades)
    place(Feature::doors, skirmish_type::barricade, Barricade{at.position, at.orientation});
  for (std::size_t track = 0; track < map.lifts.size(); ++track) {
    place(Feature::lift, skirmish_type::lift,
          Lift{.position = map.lifts[track].bottom,
               .track = static_cast<std::uint8_t>(track),
               .wait_s = rules_.figures.lift.most_wait_s});
  }
}

}  // namespace fairshot::sim
