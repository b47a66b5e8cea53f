// The shooting range again, through the C API alone, and what tests need to hold C handles.
#pragma once

#include <memory>
#include <stdexcept>

#include "fairshot/fairshot.h"
#include "support/shooting_range.hpp"

namespace fairshot::testing {

template <typename Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Calls a C function, and throws its error.
template <typename Function, typename... Arguments>
void must(Function function, Arguments... arguments) {
  fairshot_error error;
  if (function(arguments..., &error) != FAIRSHOT_OK) throw std::runtime_error(error.message);
}

template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> made(Create create, void (*destroy)(Handle*), Arguments... arguments) {
  Handle* handle = nullptr;
  must(create, arguments..., &handle);
  return {handle, destroy};
}

template <typename Get, typename... Arguments>
auto listed(Get get, Arguments... arguments) {
  std::size_t count = 0;
  const auto* values = get(arguments..., &count);
  return std::span(values, count);
}

inline Bytes bytes_of(fairshot_bytes bytes) { return {static_cast<const std::byte*>(bytes.data), bytes.size}; }
inline fairshot_vec3d plain(Vec3d v) { return {v.x, v.y, v.z}; }
inline fairshot_vec3f plain(Vec3f v) { return {v.x, v.y, v.z}; }
inline fairshot_entity plain(EntityId id) { return {id.slot, id.generation}; }

/// Its definitions point at each other. Change any of them before the first call of `game`.
struct CRange {
  CRange() {
    input_fields = {
        ranged(field("push", FAIRSHOT_MEMBER_F32, offsetof(PawnInput, push)), -50, 50, 0.25),
        ranged(field("turret", FAIRSHOT_MEMBER_F32, offsetof(PawnInput, turret_radps)), -4, 4, 0.125),
        ranged(field("aim", FAIRSHOT_MEMBER_VEC3F, offsetof(PawnInput, aim)), -1, 1, 1.0 / (1 << 20)),
        ranged(field("weapon", FAIRSHOT_MEMBER_U8, offsetof(PawnInput, weapon)), 0, 2, 1),
        field("crouch", FAIRSHOT_MEMBER_BOOL, offsetof(PawnInput, crouch)),
        field("trigger", FAIRSHOT_MEMBER_BOOL, offsetof(PawnInput, trigger)),
        ranged(field("fire", FAIRSHOT_MEMBER_U8, offsetof(PawnInput, fire), FAIRSHOT_ROLE_ACTION), 0, 4, 1)};
    fields = {field("position", FAIRSHOT_MEMBER_VEC3D, offsetof(Pawn, position), FAIRSHOT_ROLE_POSITION),
              field("orientation", FAIRSHOT_MEMBER_QUAT, offsetof(Pawn, orientation), FAIRSHOT_ROLE_ORIENTATION),
              field("velocity", FAIRSHOT_MEMBER_VEC3F, offsetof(Pawn, velocity), FAIRSHOT_ROLE_VELOCITY),
              field("push", FAIRSHOT_MEMBER_F32, offsetof(Pawn, push)),
              ranged(field("turret", FAIRSHOT_MEMBER_F32, offsetof(Pawn, turret_rad)), -3.2, 3.2, 1.0 / 1024),
              field("turret_rate", FAIRSHOT_MEMBER_F32, offsetof(Pawn, turret_radps)),
              field("crouched", FAIRSHOT_MEMBER_BOOL, offsetof(Pawn, crouched)),
              field("alive", FAIRSHOT_MEMBER_BOOL, offsetof(Pawn, alive), FAIRSHOT_ROLE_ALIVE),
              field("health", FAIRSHOT_MEMBER_I32, offsetof(Pawn, health)),
              field("ammunition", FAIRSHOT_MEMBER_I32, offsetof(Pawn, ammunition)),
              field("steps", FAIRSHOT_MEMBER_I32, offsetof(Pawn, steps)),
              field("secret", FAIRSHOT_MEMBER_I32, offsetof(Pawn, secret))};
    fields[3].blend = fields[5].blend = FAIRSHOT_BLEND_SNAP;
    fields[4].blend = FAIRSHOT_BLEND_ANGLE;
    fields[8].blend = fields[9].blend = FAIRSHOT_BLEND_COUNT;
    fields[9].audience = FAIRSHOT_AUDIENCE_OWNER;
    fields[10].audience = fields[11].audience = FAIRSHOT_AUDIENCE_SERVER;
    hull = {fairshot_box(body_part, {}, {1, 1, 1}), fairshot_sphere(head_part, {0, 0, 1.5F}, 0.4F),
            fairshot_sphere(gun_part, {3, 0, 3}, 0.3F)};
    type.state = {sizeof(Pawn), &initial_pawn, fields.data(), fields.size()};
    type.hull = hull.data();
    type.part_count = hull.size();
    type.articulated_radius_m = 5;
    type.step = step;
    type.pose_hull = pose_hull;
    rounds[bullet].lifetime_s = 1;
    rounds[shell].lifetime_s = 4;
    rounds[shell].announced = 1;
    rounds[beam].instant_range_m = 1000;
    def.input = {sizeof(PawnInput), &initial_input, input_fields.data(), input_fields.size()};
    def.types = &type;
    def.type_count = 1;
    def.rounds = rounds.data();
    def.round_count = rounds.size();
    def.user = this;
    def.cast_world = cast_world;
    def.step_world = [](void* user, fairshot_world* world) {
      if (of(user).on_world_step) of(user).on_world_step(world);
    };
    def.apply_hit = apply_hit;
  }
  CRange(const CRange&) = delete;
  CRange& operator=(const CRange&) = delete;

  static CRange& of(void* user) { return *static_cast<CRange*>(user); }

  const fairshot_game* game() {
    if (!handle) handle = made(fairshot_game_create, fairshot_game_destroy, &def);
    return handle.get();
  }
  Owned<fairshot_server> server(const fairshot_server_def* server_def = nullptr) {
    return made(fairshot_server_create, fairshot_server_destroy, game(), server_def);
  }
  Owned<fairshot_client> client(const fairshot_client_def* client_def = nullptr) {
    return made(fairshot_client_create, fairshot_client_destroy, game(), client_def);
  }

  static void step(void* /*user*/, fairshot_type_id /*type*/, const fairshot_moment* moment, fairshot_step* step,
                   const fairshot_step_item* items, std::size_t count) {
    for (const fairshot_step_item& item : std::span(items, count)) {
      auto& pawn = *static_cast<Pawn*>(item.state);
      ++pawn.steps;
      if (const auto* input = static_cast<const PawnInput*>(item.input); input != nullptr && pawn.alive) {
        pawn.push = input->push;
        pawn.turret_radps = input->turret_radps;
        pawn.crouched = input->crouch;
        for (int round = 0; round < input->fire + (input->trigger ? 1 : 0); ++round) shoot(step, item, *input);
      }
      pawn.velocity.y += pawn.push * moment->dt_s;
      pawn.position += Vec3d(pawn.velocity * moment->dt_s);
      pawn.turret_rad += pawn.turret_radps * moment->dt_s;
    }
  }

  ShootingRange range;  ///< Only for its wall and damage.
  std::function<void(fairshot_world*)> on_world_step;
  Pawn initial_pawn;
  PawnInput initial_input;
  std::vector<fairshot_field_def> input_fields, fields;
  std::vector<fairshot_part> hull;
  fairshot_type_def type = fairshot_default_type_def("pawn");
  std::array<fairshot_round_def, 3> rounds = {fairshot_default_round_def("bullet"), fairshot_default_round_def("shell"),
                                              fairshot_default_round_def("beam")};
  fairshot_game_def def = fairshot_default_game_def("range");
  Owned<fairshot_game> handle{nullptr, fairshot_game_destroy};

 private:
  static fairshot_field_def field(const char* name, fairshot_member member, std::uint32_t offset,
                                  fairshot_role role = FAIRSHOT_ROLE_NONE) {
    return fairshot_default_field_def(name, member, offset, role);
  }
  static fairshot_field_def ranged(fairshot_field_def described, double min, double max, double precision) {
    described.min = min, described.max = max, described.precision = precision;
    return described;
  }

  static void shoot(fairshot_step* step, const fairshot_step_item& item, const PawnInput& input) {
    auto& pawn = *static_cast<Pawn*>(item.state);
    --pawn.ammunition;
    const float fraction = input.fire > 0 ? item.press_fraction : 0;
    const fairshot_shot shot{input.weapon, input.weapon == beam ? fraction - 1 : fraction, plain(pawn.position),
                             plain(input.aim * weapon_speed_mps[input.weapon])};
    fairshot_step_fire(step, &item, &shot, nullptr);
    const fairshot_effect flash{.code = muzzle_flash, .value = -pawn.ammunition};
    fairshot_step_emit(step, &item, &flash, nullptr);
  }

  static void pose_hull(void* /*user*/, fairshot_type_id /*type*/, const fairshot_moment* /*moment*/, const void* state,
                        fairshot_part* parts, std::size_t /*count*/) {
    const auto& pawn = *static_cast<const Pawn*>(state);
    parts[1].enabled = pawn.crouched ? 0 : 1;
    parts[2].centre = {3 * std::cos(pawn.turret_rad), 3 * std::sin(pawn.turret_rad), 3};
  }

  static float cast_world(void* user, const fairshot_vec3d* from, const fairshot_vec3d* to) {
    return of(user).range.ShootingRange::cast_world({from->x, from->y, from->z}, {to->x, to->y, to->z});
  }

  static std::uint8_t apply_hit(void* user, fairshot_world* world, const fairshot_hit* hit, const void* /*judged*/) {
    void* state = nullptr;
    if (fairshot_world_edit(world, hit->target, &state, nullptr) != FAIRSHOT_OK) return 0;
    Pawn& pawn = *static_cast<Pawn*>(state);
    pawn.health -= of(user).range.damage;
    pawn.alive = pawn.health > 0;
    return pawn.alive ? 1 : 2;
  }
};

}  // namespace fairshot::testing
