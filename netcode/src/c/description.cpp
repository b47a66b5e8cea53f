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

std::vector<Field> described_fields(const fairshot_field_def* defs, std::size_t count, std::size_t struct_bytes,
                                    const std::string& place);

Field described_field(const fairshot_field_def& def, std::size_t struct_bytes, const std::string& outer) {
  Field field = to_cpp(def);
  field.name = given_text(def.name, (outer + "a field's name").c_str());
  const std::string place = outer + "field " + field.name + ": ";
  const std::optional<Field> plain = field_for(def.member);
  if (!plain) refuse(place + "its member is unknown");
  if (def.length < 1 || def.length > max_state_bytes) refuse(place + "its length must be from 1 to 4096");
  field.scalar = plain->scalar;
  field.count = static_cast<std::uint16_t>(plain->count * def.length);
  if (!field.has_items()) return field;

  // The first item's offset is also the alignment of the whole.
  const std::size_t alignment = std::max<std::size_t>(field.items.offset, 1);
  const std::size_t bytes =
      (field.item_offset(field.items.capacity) - field.offset + alignment - 1) / alignment * alignment;
  // Items must be smaller than what holds them, which also ends a list that contains itself.
  if (bytes > struct_bytes || field.items.bytes >= bytes) refuse(place + "it does not lie inside the struct");
  if (def.length != 1) refuse(place + "a text or a list cannot be an array: make it the item of a list");
  field.count = static_cast<std::uint16_t>(bytes);
  field.items.is_text = def.items.is_text != 0;
  field.item_fields = described_fields(def.item_fields, def.item_field_count, field.items.bytes, place);
  return field;
}

std::vector<Field> described_fields(const fairshot_field_def* defs, std::size_t count, std::size_t struct_bytes,
                                    const std::string& place) {
  if (count > struct_bytes) refuse(place + "it has more fields than bytes");
  std::vector<Field> fields;
  for (const fairshot_field_def& def : given_definitions(defs, count, place + "fields")) {
    fields.push_back(described_field(def, struct_bytes, place));
  }
  return fields;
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
  Record record{std::vector<std::byte>(def.size), described_fields(def.fields, def.field_count, def.size, place)};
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
  EntityType type = to_cpp(def, EntityType{described_record(def.state, place), name});
  for (const fairshot_part& part : std::span(def.hull, def.part_count)) type.hull.push_back(twin(part));
  return type;
}

Channel described_channel(const fairshot_channel_def& def, const std::string& game) {
  Channel channel = to_cpp(def);
  channel.name = given_text(def.name, (game + "a channel's name").c_str());
  if (def.message.size != 0 || def.message.field_count != 0) {
    channel.message = described_record(def.message, game + "channel " + channel.name + ": ");
  }
  return channel;
}

GameDefinition defined_game(const fairshot_game_def& def) {
  GameDefinition game{.description = to_cpp(def), .game = def};
  Description& description = game.description;
  description.name = given_text(def.name, "the game's name");
  const std::string place = "game " + description.name + ": ";
  if (std::max({def.type_count, def.round_count, def.channel_count}) > 256) {
    refuse(place + "it has more than 256 types, kinds of round or channels");
  }
  description.input = described_record(def.input, place + "input: ");
  game.types = given_definitions(def.types, def.type_count, place + "types");
  for (const fairshot_type_def& type : game.types) description.types.push_back(described_type(type, place));
  game.rounds = given_definitions(def.rounds, def.round_count, place + "rounds");
  for (const fairshot_round_def& kind : game.rounds) {
    description.rounds.push_back(to_cpp(kind, RoundKind{std::string(given_text(kind.name, "a round's name"))}));
  }
  for (const fairshot_channel_def& channel : given_definitions(def.channels, def.channel_count, place + "channels")) {
    description.channels.push_back(described_channel(channel, place));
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

void fairshot_init_field_def(fairshot_field_def* def, size_t size, fairshot_member member) {
  auto defaults = to_c<fairshot_field_def>(field_for(member).value_or(Field{}));
  defaults.member = member;
  defaults.length = 1;
  give_definition(def, size, defaults);
}

fairshot_result fairshot_game_create(const fairshot_game_def* def, fairshot_game** game, fairshot_error* error) {
  return create(game, {error, __func__}, [&] {
    return new fairshot_game{std::make_shared<const GameDefinition>(defined_game(given_definition(def)))};
  });
}

void fairshot_game_destroy(fairshot_game* game) { delete game; }

uint64_t fairshot_game_get_fingerprint(const fairshot_game* game) {
  return game != nullptr ? game->definition->fingerprint : 0;
}
