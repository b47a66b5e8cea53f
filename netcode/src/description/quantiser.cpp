#include "description/quantiser.hpp"

namespace fairshot::detail {
namespace {

constexpr bool takes_two_lanes(Scalar scalar) { return scalar == Scalar::i64 || scalar == Scalar::u64; }

/// Reads one scalar's lanes, and moves past them.
std::int64_t take_lanes(const Lane*& lanes, Scalar scalar) {
  const Lane low = *lanes++;
  if (scalar == Scalar::u32) return static_cast<std::uint32_t>(low);
  if (!takes_two_lanes(scalar)) return low;
  return flip_ordinal(std::int64_t{*lanes++} << 32 | static_cast<std::uint32_t>(low), scalar);
}

/// The middle of the turn that covers most of an angle's range. Of several, it takes the nearest to zero.
double middle_of_turn(const Field& field) {
  const double lowest = field.min + std::numbers::pi, highest = field.max - std::numbers::pi;
  return lowest <= highest ? std::clamp(0.0, lowest, highest) : (field.min + field.max) / 2;
}

}  // namespace

Quantiser::Quantiser(const Record& record) {
  for (const bool predicted : {false, true}) {
    for (const Field& field : record.fields) {
      const bool is_pose = field.role == Role::position || field.role == Role::orientation;
      if (field.audience == Audience::everyone && is_pose == predicted) add(field);
    }
  }
}

void Quantiser::add(const Field& field) {
  const WireRange range = wire_range(field);
  assert(range.min <= range.max);
  for_each_scalar(field, [&](std::uint32_t offset) {
    formats_.push_back({offset, field.scalar, field.blend == Blend::angle, field.role == Role::action, range,
                        static_cast<double>(range.min), static_cast<double>(range.max), field.step, 1 / field.step,
                        middle_of_turn(field)});
  });
  const int lanes = field.count * (takes_two_lanes(field.scalar) ? 2 : 1);
  for (int first = 0; first < lanes; first += 4) {
    groups_.push_back({static_cast<std::uint16_t>(lane_count_ + first),
                       static_cast<std::uint16_t>(std::min(lanes - first, 4)), field.role, field.step,
                       is_real(field.scalar)});
  }
  lane_count_ += lanes;
  if (field.blend == Blend::rotation) {
    for_each_value(field, [&](std::uint32_t offset) { rotation_offsets_.push_back(offset); });
  }
}

void Quantiser::quantise(const void* state, Lane* lanes) const {
  for (const Format& format : formats_) {
    if (is_real(format.scalar)) {
      double value = read_real(state, format.offset, format.scalar);
      if (format.angle) value = format.middle_rad + wrapped_angle(value - format.middle_rad);
      const double steps =
          std::clamp(std::isnan(value) ? 0 : value * format.steps_per_unit, format.min_steps, format.max_steps);
      *lanes++ = static_cast<Lane>(steps + std::copysign(0.5, steps));
    } else {
      const std::int64_t bits =
          flip_ordinal(format.range.clamp(read_integer(state, format.offset, format.scalar)), format.scalar);
      *lanes++ = static_cast<Lane>(bits);
      if (takes_two_lanes(format.scalar)) *lanes++ = static_cast<Lane>(bits >> 32);
    }
  }
}

void Quantiser::dequantise(const Lane* lanes, void* state) const {
  for (const Format& format : formats_) {
    if (is_real(format.scalar)) {
      const double steps = std::min(std::max<double>(*lanes++, format.min_steps), format.max_steps);
      write_real(state, format.offset, format.scalar, steps * format.step);
    } else {
      write_integer(state, format.offset, format.scalar, format.range.clamp(take_lanes(lanes, format.scalar)));
    }
  }
  for (const std::uint32_t offset : rotation_offsets_) store(state, offset, normalised(load<Quat>(state, offset)));
}

bool Quantiser::in_range(const Lane* lanes) const {
  return std::all_of(formats_.begin(), formats_.end(), [&](const Format& format) {
    const std::int64_t value = take_lanes(lanes, format.scalar);
    return format.action || value == format.range.clamp(value);
  });
}

}  // namespace fairshot::detail
