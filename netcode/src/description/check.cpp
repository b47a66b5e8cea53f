// Finds what is wrong with a game's description. Whatever passes must reach a peer as the description says.
#include "description/check_rounds.hpp"
#include "description/exact_fields.hpp"
#include "description/interpolator.hpp"
#include "snapshots/state_codec.hpp"
#include "support/errors.hpp"
#include "sweep/check_parts.hpp"

namespace fairshot {
namespace detail {
namespace {

constexpr std::size_t max_channels = 32;

std::optional<Error> check_role(const Field& field, bool is_input) {
  const auto is = [&](Scalar scalar, int count) { return field.scalar == scalar && field.count == count; };
  if (field.role == Role::none) return std::nullopt;
  if (is_input != adds_up(field.role)) return Error{"inputs take only the roles action and sum, and states never do"};
  if (field.audience != Audience::everyone) return Error{"a field with a role must be for everyone"};
  switch (field.role) {
    case Role::position:
    case Role::local_position:
      return error_unless(is(Scalar::f64, 3), "a position must be a Vec3d");
    case Role::orientation:
    case Role::local_orientation:
      return error_unless(is(Scalar::f32, 4) && field.blend == Blend::rotation, "an orientation must be a Quat");
    case Role::parent:
      return error_unless(is(Scalar::entity, 1), "a parent must be an EntityId");
    case Role::alive:
      return error_unless(is(Scalar::boolean, 1), "alive must be a bool");
    case Role::sum:
      if (field.blend == Blend::angle || field.blend == Blend::rotation)
        return Error{"a sum must not wrap, as an angle or a rotation does"};
      if (!(field.min <= 0 && field.max >= 0)) return Error{"a sum's range must include 0"};
      return error_unless(is_real(field.scalar) || field.scalar == Scalar::i32 ||
                              (scalar_bytes(field.scalar) <= 2 && field.scalar != Scalar::boolean),
                          "a sum must be of real numbers, or of integers that fit an int32_t");
    case Role::action:
      return error_unless(is(Scalar::u8, 1) && field.min == 0, "an action must be a std::uint8_t from 0");
    default:
      return error_unless(is(Scalar::f32, 3) && field.blend != Blend::angle,
                          "a velocity must be a Vec3f, and not an angle");
  }
}

std::optional<Error> check_integer(const Field& field) {
  if (field.blend != Blend::snap && field.blend != Blend::count) return Error{"only real numbers can be blended"};
  if (field.step != 1) return Error{"a whole number's precision must be 1"};
  const Field widest = default_field({field.scalar, 1});
  if (field.min < widest.min || field.max > widest.max) return Error{"its range does not fit its type"};
  if (field.scalar == Scalar::entity) {
    return error_unless(field.min == widest.min && field.max == widest.max && field.blend == Blend::snap,
                        "an EntityId takes no range, and cannot be counted");
  }
  const WireRange range = wire_range(field);
  return error_unless(range.min <= range.max, "its range holds no whole number");
}

std::optional<Error> check_real(const Field& field) {
  if (!(field.step > 0) || !std::isnormal(field.step)) return Error{"its precision must be above 0"};
  if (!(field.min / field.step >= -0x1p31 && field.max / field.step <= 0x1p31 - 1)) {
    return Error{"its range holds more than 31 bits of steps: narrow the range or coarsen the precision"};
  }
  // The interpolator keeps the difference between two values in a float.
  const bool meets_floats = field.scalar == Scalar::f32 || field.blend == Blend::linear;
  if (meets_floats && std::max(-field.min, field.max) > 1e38) return Error{"its range must lie within 1e38 of zero"};
  if (field.audience != Audience::everyone) return std::nullopt;  // It is never quantised.
  if (field.blend == Blend::rotation && !(field.min <= -1 && field.max >= 1 && field.step <= 1)) {
    return Error{"a rotation's range must include -1 to 1, and its precision must be at most 1"};
  }
  const WireRange range = wire_range(field);
  return error_unless(field.min < field.max ? range.min < range.max : range.min == range.max,
                      "its precision is too coarse for its range");
}

std::optional<Error> check_fields(std::span<const Field> fields, std::size_t struct_bytes, bool is_input);

std::optional<Error> check_items(const Field& field) {
  if (field.role != Role::none) return Error{"a text or a list takes no role"};
  if (field.scalar != Scalar::u8 || field.blend != Blend::snap || field.min != 0 || field.max != 255 || field.step != 1)
    return Error{"a text or a list cannot be counted, and takes a range or a precision only if its items are numbers"};
  if (field.items.is_text)
    return error_unless(field.items.bytes == 1 && field.item_fields.empty(), "a text holds bytes");
  if (field.item_fields.empty()) return Error{"its items have no fields"};
  for (const Field& member : field.item_fields) {
    if (member.role != Role::none || member.audience != Audience::everyone)
      return error_in("field " + member.name, {"an item's field takes no role and no audience"});
  }
  return check_fields(field.item_fields, field.items.bytes, false);
}

std::optional<Error> check_field(const Field& field, std::size_t struct_bytes, bool is_input) {
  if (field.scalar > Scalar::u64 || field.blend > Blend::rotation || field.audience > Audience::server ||
      field.role > last_role) {
    return Error{"its scalar, blend, audience or role is unknown"};
  }
  if (field.count == 0 || !lies_inside(field, struct_bytes)) return Error{"it does not lie inside the struct"};
  if (field.blend == Blend::angle && field.scalar != Scalar::f32) return Error{"an angle must be a float"};
  if (field.blend == Blend::rotation && (field.scalar != Scalar::f32 || field.count % 4 != 0)) {
    return Error{"a rotation must be a Quat"};
  }
  if (is_input && field.audience != Audience::everyone) return Error{"an input has no audience"};
  if (field.has_items()) return check_items(field);
  if (!(field.min <= field.max)) return Error{"its range is empty"};
  if (auto error = is_real(field.scalar) ? check_real(field) : check_integer(field)) return error;
  return check_role(field, is_input);
}

std::optional<Error> check_fields(std::span<const Field> fields, std::size_t struct_bytes, bool is_input) {
  std::vector<bool> described(struct_bytes);
  for (const Field& field : fields) {
    const std::string place = field.name.empty() ? "each item" : "field " + field.name;
    if (const auto error = check_field(field, struct_bytes, is_input)) return error_in(place, *error);
    const auto first = described.begin() + field.offset;
    const auto last = first + static_cast<std::ptrdiff_t>(field_bytes(field));
    if (std::find(first, last, true) != last) return error_in(place, {"it overlaps another field"});
    std::fill(first, last, true);
    if (!is_input && field.role != Role::none && std::ranges::count(fields, field.role, &Field::role) > 1) {
      return error_in(place, {"another field has the same role"});
    }
  }
  return std::nullopt;
}

std::optional<Error> check_record(const Record& record, bool is_input) {
  const std::size_t state_bytes = record.initial_state.size();
  if (state_bytes == 0 || state_bytes > max_state_bytes) {
    return Error{"its struct must have 1 to " + std::to_string(max_state_bytes) + " bytes"};
  }
  if (auto error = check_fields(record.fields, state_bytes, is_input)) return error;
  const Quantiser quantiser(record);
  const std::size_t max_lanes = is_input ? max_input_lanes : max_state_lanes;
  if ((is_input ? quantiser.lane_count() : quantiser.number_count()) > max_lanes) {
    return Error{"it shares more than " + std::to_string(max_lanes) + " numbers, where a 64-bit integer counts as two"};
  }
  if (quantiser.lane_count() - quantiser.number_count() > max_item_lanes) {
    return Error{"its texts and lists hold more than " + std::to_string(max_item_lanes) + " numbers"};
  }
  if (const std::size_t bytes = StateCodec::max_bytes(quantiser); bytes > max_record_bytes) {
    return Error{"with its texts and lists full it could take " + std::to_string(bytes) +
                 " bytes, and a snapshot has " + std::to_string(max_record_bytes) +
                 ": lower a capacity, or narrow the items' ranges"};
  }
  return std::nullopt;
}

std::optional<Error> check_positionless(const EntityType& type) {
  if (!type.hull.empty()) return Error{"no field has the role position, which its hull needs"};
  if (type.relevance_m != 0) return Error{"no field has the role position, which its relevance_m needs"};
  for (const Field& field : type.fields) {
    if (field.role != Role::none && field.role != Role::alive)
      return error_in("field " + field.name, {"its role needs a field with the role position"});
  }
  return error_unless(type.interaction != Interaction::shared, "a shared body needs a field with the role position");
}

std::optional<Error> check_interaction(const EntityType& type) {
  const auto has = [&](Role role) { return std::ranges::count(type.fields, role, &Field::role) > 0; };
  if (has(Role::parent) != has(Role::local_position)) return Error{"the roles parent and local_position go together"};
  if (has(Role::local_orientation) && !(has(Role::parent) && has(Role::orientation)))
    return Error{"the role local_orientation needs the roles parent and orientation"};
  if (type.interaction > Interaction::shared) return Error{"its interaction is unknown"};
  if (!(type.spacing_m >= 0 && type.spacing_m <= type.view_bound_m) ||
      (type.spacing_m > 0 && type.interaction == Interaction::none))
    return Error{"spacing_m must be from 0 to view_bound_m, and needs a type that interacts"};
  if (!(type.reach_m >= 0) || std::isinf(type.reach_m)) return Error{"reach_m must be finite, and not negative"};
  if (type.interaction != Interaction::shared) return std::nullopt;
  return error_unless(type.reach_m > 0 && type.reach_m <= type.predict_within_m && std::isfinite(type.predict_within_m),
                      "a shared body's reach_m must be above 0, and at most its predict_within_m");
}

std::optional<Error> check_type(const EntityType& type) {
  if (auto error = check_record(type, false)) return error;
  if (!RoleReader(type).has_position()) {
    if (auto error = check_positionless(type)) return error;
  }
  if (ExactFields(type).max_packed_bytes() > max_record_bytes) {
    return Error{"its owner would be sent more than " + std::to_string(max_record_bytes) + " bytes"};
  }
  if (Interpolator(type).offset_count(Interpolator::Scope::everything) > max_blended_scalars) {
    return Error{"it blends more than " + std::to_string(max_blended_scalars) + " numbers"};
  }
  if (!(type.view_bound_m >= 0 && type.articulated_radius_m >= 0)) return Error{"a radius or bound is negative"};
  if (std::isinf(type.articulated_radius_m)) return Error{"articulated_radius_m must be finite"};
  if (!(type.view_delay_ms >= 0 && type.view_delay_ms <= 1000)) return Error{"view_delay_ms must be from 0 to 1000"};
  if (!(type.view_lead_ms >= 0 && type.view_lead_ms <= 1000)) return Error{"view_lead_ms must be from 0 to 1000"};
  if (!(type.correction_mps >= 0 && type.correction_mps <= 1e6))
    return Error{"correction_mps must be from 0 to 1000000"};
  if (!(type.priority > 0) || std::isinf(type.priority)) return Error{"priority must be finite and above 0"};
  if (!(type.relevance_m >= 0) || std::isinf(type.relevance_m))
    return Error{"relevance_m must be finite, and not negative. Use 0 for any distance"};
  if (auto error = check_interaction(type)) return error;
  if (auto error = check_barriers(type)) return error;
  return check_parts(type.hull);
}

std::optional<Error> check_channel(const Channel& channel) {
  if (channel.senders > Senders::clients) return Error{"its senders are unknown"};
  if (!(channel.share > 0 && channel.share <= 1)) return Error{"share must be above 0 and at most 1"};
  if (channel.message.initial_state.empty() && channel.message.fields.empty()) {
    return error_unless(channel.max_bytes >= 1 && channel.max_bytes <= max_channel_message_bytes,
                        "max_bytes must be from 1 to 1048576");
  }
  for (const Field& field : channel.message.fields) {
    if (field.role != Role::none || field.audience != Audience::everyone)
      return error_in("field " + field.name, {"a message's field has no role and no audience"});
  }
  const std::size_t struct_bytes = channel.message.initial_state.size();
  if (struct_bytes > max_state_bytes) return Error{"its struct has over " + std::to_string(max_state_bytes) + " bytes"};
  return check_fields(channel.message.fields, struct_bytes, false);
}

std::optional<Error> check_game(const Description& game) {
  if (game.types.empty() || game.types.size() > 256) return Error{"it must have 1 to 256 entity types"};
  if (game.rounds.size() > 256) return Error{"it has more than 256 kinds of round"};
  if (!(game.playback_s >= 0 && game.playback_s <= 10)) return Error{"playback_s must be from 0 to 10"};
  if (const auto error = check_record(game.input, true)) return error_in("input", *error);
  for (const EntityType& type : game.types) {
    if (const auto error = check_type(type)) return error_in("type " + type.name, *error);
  }
  for (const RoundKind& kind : game.rounds) {
    if (const auto error = check_round(kind)) return error_in("round " + kind.name, *error);
  }
  if (game.channels.size() > max_channels) return Error{"it has more than 32 channels"};
  if (!(game.channel_kbps >= 16 && game.channel_kbps <= 6000)) return Error{"channel_kbps must be from 16 to 6000"};
  for (const Channel& channel : game.channels) {
    if (const auto error = check_channel(channel)) return error_in("channel " + channel.name, *error);
  }
  return std::nullopt;
}

}  // namespace
}  // namespace detail

std::optional<Error> check(const Description& description) {
  if (const auto error = detail::check_game(description)) return detail::error_in("game " + description.name, *error);
  return std::nullopt;
}

}  // namespace fairshot
