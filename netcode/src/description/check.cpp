// Checks and fingerprints a game's description.
#include <algorithm>

#include "description/scalars.hpp"
#include "match/context.hpp"

namespace fairshot {
namespace {

using Complaint = std::optional<std::string>;

Complaint check_role(const Field& field, bool is_input) {
  const auto is = [&](Scalar scalar, int count) { return field.scalar == scalar && field.count == count; };
  if (field.role == Role::none) return std::nullopt;
  if (is_input != (field.role == Role::action)) return "inputs take the role action only, and states never do";
  if (field.audience != Audience::everyone) return "a field with a role must be for everyone";
  switch (field.role) {
    case Role::position:
      return is(Scalar::f64, 3) ? Complaint{} : "a position must be a Vec3d";
    case Role::orientation:
      return is(Scalar::f32, 4) && field.blend == Blend::rotation ? Complaint{} : "an orientation must be a Quat";
    case Role::alive:
      return is(Scalar::boolean, 1) ? Complaint{} : "alive must be a bool";
    case Role::action:
      return is(Scalar::u8, 1) && field.min == 0 && field.step == 1 ? Complaint{}
                                                                    : "an action must be a std::uint8_t from 0";
    default:
      return is(Scalar::f32, 3) ? Complaint{} : "a velocity must be a Vec3f";
  }
}

Complaint check_range(const Field& field) {
  if (!(field.step > 0) || !std::isfinite(field.step)) return "its precision must be above 0";
  if (!(field.min <= field.max)) return "its range is empty";
  if (!(field.min / field.step >= -0x1p31 && field.max / field.step <= 0x1p31 - 1)) {
    return "its range holds more than 31 bits of steps: narrow the range or coarsen the precision";
  }
  if (detail::is_real(field.scalar)) return std::nullopt;
  const bool is_signed = field.scalar == Scalar::i32 || field.scalar == Scalar::entity;
  const double type_max =
      field.scalar == Scalar::boolean ? 1 : std::ldexp(1, 8 * static_cast<int>(detail::scalar_bytes(field.scalar))) - 1;
  if (field.step != 1) return "a whole number's precision must be 1";
  if (!is_signed && (field.min < 0 || field.max > type_max)) return "its range does not fit its type";
  return std::nullopt;
}

Complaint check_field(const Field& field, std::size_t state_bytes, bool is_input) {
  if (field.count == 0 || field.offset + std::size_t{field.count} * detail::scalar_bytes(field.scalar) > state_bytes) {
    return "it does not lie inside the struct";
  }
  if (field.blend == Blend::linear && !detail::is_real(field.scalar)) return "only real numbers can be blended";
  if (field.blend == Blend::angle && field.scalar != Scalar::f32) return "an angle must be a float";
  if (field.blend == Blend::rotation && (field.scalar != Scalar::f32 || field.count % 4 != 0)) {
    return "a rotation must be a Quat";
  }
  if (is_input && field.audience != Audience::everyone) return "an input has no audience";
  if (Complaint complaint = check_range(field)) return complaint;
  return check_role(field, is_input);
}

Complaint check_record(const Record& record, bool is_input) {
  const std::size_t state_bytes = record.initial_state.size();
  if (state_bytes == 0 || state_bytes > detail::max_state_bytes) {
    return "its struct must have 1 to " + std::to_string(detail::max_state_bytes) + " bytes";
  }
  std::vector<bool> described(state_bytes);
  for (const Field& field : record.fields) {
    const std::string place = "field " + field.name + ": ";
    if (const Complaint complaint = check_field(field, state_bytes, is_input)) return place + *complaint;
    const auto first = described.begin() + field.offset;
    const auto last = first + field.count * detail::scalar_bytes(field.scalar);
    if (std::find(first, last, true) != last) return place + "it overlaps another field";
    std::fill(first, last, true);
    const auto same_role = [&](const Field& other) { return other.role == field.role; };
    if (!is_input && field.role != Role::none &&
        std::count_if(record.fields.begin(), record.fields.end(), same_role) > 1) {
      return place + "another field has the same role";
    }
  }
  const std::size_t max_lanes = is_input ? detail::max_input_lanes : detail::max_state_lanes;
  if (detail::Quantiser(record).lane_count() > max_lanes) {
    return "it shares more than " + std::to_string(max_lanes) + " numbers";
  }
  return std::nullopt;
}

Complaint check_type(const EntityType& type) {
  if (Complaint complaint = check_record(type, false)) return complaint;
  if (std::none_of(type.fields.begin(), type.fields.end(), [](const Field& f) { return f.role == Role::position; })) {
    return "no field has the role position";
  }
  if (detail::ExactFields(type).packed_bytes() > detail::max_exact_bytes) {
    return "its owner would be sent more than " + std::to_string(detail::max_exact_bytes) + " bytes";
  }
  if (detail::Interpolator(type).offset_count(detail::Interpolator::Scope::everything) > detail::max_blended_scalars) {
    return "it blends more than " + std::to_string(detail::max_blended_scalars) + " numbers";
  }
  if (!(type.view_bound_m >= 0 && type.articulated_radius_m >= 0)) return "a radius or bound is negative";
  if (!(type.view_delay_ms >= 0 && type.view_delay_ms <= 1000)) return "view_delay_ms must be from 0 to 1000";
  if (!(type.view_lead_ms >= 0 && type.view_lead_ms <= 1000)) return "view_lead_ms must be from 0 to 1000";
  if (!(type.correction_mps >= 0 && type.correction_mps <= 1e6)) return "correction_mps must be from 0 to 1000000";
  if (!(type.priority > 0) || std::isinf(type.priority)) return "priority must be finite and above 0";
  for (const Part& part : type.hull) {
    if (!(part.radius_m() > 0) || !std::isfinite(part.radius_m() + length(part.centre))) {
      return "part " + std::to_string(part.id) + " has no finite size and place";
    }
  }
  return std::nullopt;
}

/// FNV-1a over little-endian 64-bit values.
class Fingerprint {
 public:
  void whole(std::uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) hash_ = (hash_ ^ ((value >> shift) & 0xff)) * 0x100000001b3;
  }
  void real(double value) { whole(std::bit_cast<std::uint64_t>(value + 0.0)); }
  /// To a millimetre, because a hull built with another platform's trigonometry is still the same hull.
  void rounded(std::initializer_list<float> values) {
    for (const float value : values) real(std::round(double{value} * 1024));
  }
  void text(std::string_view value) {
    whole(value.size());
    for (const char letter : value) whole(static_cast<unsigned char>(letter));
  }
  void fields(const Record& record) {
    whole(record.fields.size());
    for (const Field& field : record.fields) {
      text(field.name);
      for (const int value :
           {static_cast<int>(field.scalar), static_cast<int>(field.count), static_cast<int>(field.blend),
            static_cast<int>(field.audience), static_cast<int>(field.role)}) {
        whole(value);
      }
      for (const double value : {field.min, field.max, field.step}) real(value);
    }
  }
  std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

}  // namespace

std::optional<Error> check(const Description& description) {
  const auto error = [&](const std::string& what) { return Error{"game " + description.name + ": " + what}; };
  if (description.types.empty() || description.types.size() > 256) return error("it must have 1 to 256 entity types");
  if (description.rounds.size() > 256) return error("it has more than 256 kinds of round");
  if (const Complaint complaint = check_record(description.input, true)) return error("input: " + *complaint);
  for (const EntityType& type : description.types) {
    if (const Complaint complaint = check_type(type)) return error("type " + type.name + ": " + *complaint);
  }
  for (const RoundKind& kind : description.rounds) {
    if (!(kind.lifetime_s > 0 && kind.lifetime_s <= 600 && kind.instant_range_m >= 0)) {
      return error("round " + kind.name + ": lifetime_s must be above 0 and at most 600, and its range not negative");
    }
  }
  return std::nullopt;
}

std::uint64_t fingerprint(const Description& description) {
  Fingerprint print;
  print.text(description.name);
  print.whole(description.version);
  print.fields(description.input);
  print.whole(description.types.size());
  for (const EntityType& type : description.types) {
    print.text(type.name);
    print.fields(type);
    print.rounded({type.view_delay_ms, type.view_bound_m, type.view_lead_ms, type.correction_mps});
    print.whole(type.hull.size());
    for (const Part& part : type.hull) {
      for (const std::uint32_t value : {std::uint32_t{part.id}, static_cast<std::uint32_t>(part.shape), part.layers})
        print.whole(value);
      const Quat turn = part.orientation;
      print.rounded({part.centre.x, part.centre.y, part.centre.z, part.size_m.x, part.size_m.y, part.size_m.z, turn.x,
                     turn.y, turn.z, turn.w});
    }
  }
  for (const RoundKind& kind : description.rounds) {
    print.text(kind.name);
    print.rounded({kind.lifetime_s, kind.instant_range_m});
    print.whole(kind.layers);
    print.whole(kind.announced ? 1 : 0);
  }
  return print.value();
}

}  // namespace fairshot
