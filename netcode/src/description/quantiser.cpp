#include "description/quantiser.hpp"

#include <algorithm>

#include "description/scalars.hpp"

namespace fairshot::detail {

Quantiser::Quantiser(const Record& record) {
  for (const bool predicted : {false, true}) {
    for (const Field& field : record.fields) {
      const bool is_pose = field.role == Role::position || field.role == Role::orientation;
      if (field.audience == Audience::everyone && is_pose == predicted) add(field);
    }
  }
}

void Quantiser::add(const Field& field) {
  // So that an end of the range which is a whole number of steps stays inside it, whatever the division rounds to.
  constexpr double slack_steps = 1e-4;
  const auto min = static_cast<Lane>(std::ceil(field.min / field.step - slack_steps));
  const auto max = std::max(min, static_cast<Lane>(std::floor(field.max / field.step + slack_steps)));
  for (std::uint32_t i = 0; i < field.count; ++i) {
    if (i % 4 == 0)
      groups_.push_back({static_cast<std::uint16_t>(lanes_.size()), 0, field.role, field.step, is_real(field.scalar)});
    ++groups_.back().count;
    lanes_.push_back({field.offset + i * scalar_bytes(field.scalar), field.scalar, field.blend == Blend::angle,
                      field.role == Role::action, min, max, field.step, 1 / field.step});
  }
  if (field.blend == Blend::rotation) {
    for_each_value(field, [&](std::uint32_t offset) { rotation_offsets_.push_back(offset); });
  }
}

void Quantiser::quantise(const void* state, Lane* lanes) const {
  for (const Format& format : lanes_) {
    double value = read_scalar(state, format.offset, format.scalar);
    if (format.angle) value = wrapped_angle(value);
    const double steps =
        std::clamp<double>(std::isnan(value) ? 0 : value * format.steps_per_unit, format.min, format.max);
    *lanes++ = static_cast<Lane>(steps + std::copysign(0.5, steps));
  }
}

void Quantiser::dequantise(const Lane* lanes, void* state) const {
  for (const Format& format : lanes_) {
    write_scalar(state, format.offset, format.scalar, std::clamp(*lanes++, format.min, format.max) * format.step);
  }
  for (const std::uint32_t offset : rotation_offsets_) store(state, offset, normalised(load<Quat>(state, offset)));
}

bool Quantiser::in_range(const Lane* lanes) const {
  return std::all_of(lanes_.begin(), lanes_.end(), [&](const Format& format) {
    const Lane value = *lanes++;
    return format.action || (value >= format.min && value <= format.max);
  });
}

}  // namespace fairshot::detail
