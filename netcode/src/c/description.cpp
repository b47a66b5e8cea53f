// Turns a C game's definition into a `Description`.
#include "c/game.hpp"
#include "description/scalars.hpp"

namespace fairshot::detail::c {
namespace {

/// With the C++ API's defaults.
std::optional<Field> field_for(fairshot_member member) {
  // In the order of the FAIRSHOT_MEMBER constants.
  constexpr std::array formats = {
      member_format<bool>,          member_format<std::uint8_t>, member_format<std::uint16_t>,
      member_format<std::int32_t>,  member_format<float>,        member_format<double>,
      member_format<EntityId>,      member_format<Vec3f>,        member_format<Vec3d>,
      member_format<Quat>,          member_format<std::int8_t>,  member_format<std::int16_t>,
      member_format<std::uint32_t>, member_format<std::int64_t>, member_format<std::uint64_t>};
  static_assert(formats.size() == FAIRSHOT_MEMBER_U64 + 1);
  if (member >= formats.size()) return std::nullopt;
  return default_field(formats[member]);
}

Field described_field(const fairshot_field_def& def, const std::string& place) {
  const std::string name(given_text(def.name, (place + "a field's name").c_str()));
  const auto expect = [&](bool holds, const char* cause) {
    if (!holds) refuse(place + "field " + name + ": " + cause);
  };
  const std::optional<Field> plain = field_for(def.member);
  expect(plain && def.blend <= FAIRSHOT_BLEND_ROTATION && def.audience <= FAIRSHOT_AUDIENCE_SERVER &&
             def.role <= FAIRSHOT_ROLE_ACTION,
         "its member, blend, audience or role is unknown");
  expect(def.length >= 1 && def.length <= max_state_bytes, "its length must be from 1 to 4096");
  return {.name = name,
          .scalar = plain->scalar,
          .offset = def.offset,
          .count = static_cast<std::uint16_t>(plain->count * def.length),
          .min = def.min,
          .max = def.max,
          .step = def.precision,
          .blend = static_cast<Blend>(def.blend),
          .audience = static_cast<Audience>(def.audience),
          .role = static_cast<Role>(def.role)};
}

/// Zeros would be no rotation at all, and an entity that cannot be hit.
void set_neutral_values(Record& record) {
  for (const Field& field : record.fields) {
    const auto fill = [&](auto value, std::size_t count) {
      // `check` names a field that lies outside.
      if (field.offset + std::uint64_t{count} * sizeof value > record.initial_state.size()) return;
      for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&record.initial_state[field.offset + i * sizeof value], &value, sizeof value);
      }
    };
    if (field.blend == Blend::rotation) fill(Quat{}, field.count / 4);
    if (field.role == Role::alive) fill(true, 1);
  }
}

Record described_record(const fairshot_record& def, const std::string& place) {
  if (def.size < 1 || def.size > max_state_bytes) refuse(place + "its struct must have 1 to 4096 bytes");
  if (def.field_count > def.size) refuse(place + "it has more fields than bytes");
  Record record{std::vector<std::byte>(def.size)};
  for (const fairshot_field_def& field : given(def.fields, def.field_count, (place + "fields").c_str())) {
    record.fields.push_back(described_field(field, place));
  }
  if (def.initial != nullptr) {
    std::memcpy(record.initial_state.data(), def.initial, def.size);
  } else {
    set_neutral_values(record);
  }
  return record;
}

EntityType described_type(const fairshot_type_def& def, const std::string& game) {
  const std::string name(given_text(def.name, (game + "a type's name").c_str()));
  const std::string place = game + "type " + name + ": ";
  if (def.pose_hull != nullptr && !(def.articulated_radius_m > 0)) {
    refuse(place + "pose_hull needs an articulated_radius_m above 0");
  }
  if (!well_formed(given(def.hull, def.part_count, (place + "hull").c_str()))) refuse(place + malformed_part);
  EntityType type{described_record(def.state, place), name};
  for (const fairshot_part& part : std::span(def.hull, def.part_count)) type.hull.push_back(twin(part));
  type.articulated_radius_m = def.articulated_radius_m;
  type.view_bound_m = def.view_bound_m;
  type.view_delay_ms = def.view_delay_ms;
  type.view_lead_ms = def.view_lead_ms;
  type.correction_mps = def.correction_mps;
  type.priority = def.priority;
  return type;
}

GameDefinition defined_game(const fairshot_game_def& def) {
  GameDefinition game{.game = def};
  Description& description = game.description;
  description.name = given_text(def.name, "the game's name");
  description.version = def.version;
  const std::string place = "game " + description.name + ": ";
  if (def.type_count > 256 || def.round_count > 256) refuse(place + "it has more than 256 types, or kinds of round");
  description.input = described_record(def.input, place + "input: ");
  for (const fairshot_type_def& type : given(def.types, def.type_count, "types")) {
    description.types.push_back(described_type(type, place));
    game.types.push_back(type);
  }
  for (const fairshot_round_def& kind : given(def.rounds, def.round_count, "rounds")) {
    description.rounds.push_back({std::string(given_text(kind.name, "a round's name")), kind.lifetime_s,
                                  kind.instant_range_m, kind.layers, kind.announced != 0});
    game.rounds.push_back(kind);
  }
  accepted(check(description));
  game.fingerprint = fingerprint(description);
  return game;
}

}  // namespace

void refuse_size(const void* state, std::size_t size, const Record& record) {
  if (state == nullptr) refuse("the struct is NULL, so its size must be 0");
  refuse("the struct has " + std::to_string(size) + " bytes, and the game describes " +
         std::to_string(record.initial_state.size()));
}

}  // namespace fairshot::detail::c

using namespace fairshot;
using namespace fairshot::detail::c;

fairshot_field_def fairshot_default_field_def(const char* name, fairshot_member member, uint32_t offset,
                                              fairshot_role role) {
  const Field plain = field_for(member).value_or(Field{});
  return {.name = name,
          .min = plain.min,
          .max = plain.max,
          .precision = plain.step,
          .offset = offset,
          .length = 1,
          .member = member,
          .blend = static_cast<fairshot_blend>(plain.blend),
          .audience = static_cast<fairshot_audience>(plain.audience),
          .role = role};
}

fairshot_type_def fairshot_default_type_def(const char* name) {
  const EntityType plain;
  return {.name = name,
          .articulated_radius_m = plain.articulated_radius_m,
          .view_bound_m = plain.view_bound_m,
          .view_delay_ms = plain.view_delay_ms,
          .priority = plain.priority,
          .view_lead_ms = plain.view_lead_ms,
          .correction_mps = plain.correction_mps};
}

fairshot_round_def fairshot_default_round_def(const char* name) {
  const RoundKind plain;
  return {.name = name,
          .lifetime_s = plain.lifetime_s,
          .instant_range_m = plain.instant_range_m,
          .layers = plain.layers,
          .announced = plain.announced};
}

fairshot_game_def fairshot_default_game_def(const char* name) {
  return {.name = name, .version = Description{}.version};
}

fairshot_result fairshot_game_create(const fairshot_game_def* def, fairshot_game** game, fairshot_error* error) {
  return create(game, {error, __func__}, [&] {
    return new fairshot_game{std::make_shared<const GameDefinition>(defined_game(given(def, "def")))};
  });
}

void fairshot_game_destroy(fairshot_game* game) { delete game; }

uint64_t fairshot_game_get_fingerprint(const fairshot_game* game) {
  return game != nullptr ? game->definition->fingerprint : 0;
}
