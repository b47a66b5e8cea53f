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

void quantise_items(const ItemLanes& container, const void* state, Lane* lanes) {
  const Field& field = *container.field;
  const std::size_t count = field.item_count(state);
  std::fill_n(lanes + container.first, container.count(), 0);
  lanes[container.first] = static_cast<Lane>(count);
  if (field.items.is_text) {
    std::memcpy(lanes + container.item_at(0), item_in(state, field, 0), count);
    return;
  }
  for (std::size_t i = 0; i < count; ++i)
    container.item.quantise(item_in(state, field, i), lanes + container.item_at(i));
}

void dequantise_items(const ItemLanes& container, const Lane* lanes, void* state) {
  const Field& field = *container.field;
  const std::size_t count = reset_items(field, static_cast<std::uint32_t>(lanes[container.first]), state);
  if (field.items.is_text) return fill_text(field, lanes + container.item_at(0), state);
  for (std::size_t i = 0; i < count; ++i)
    container.item.dequantise(lanes + container.item_at(i), item_in(state, field, i));
}

bool items_in_range(const ItemLanes& container, const Lane* lanes) {
  const auto count = static_cast<std::uint32_t>(lanes[container.first]);
  if (count > container.field->items.capacity) return false;
  for (std::size_t i = 0; i < count; ++i) {
    if (!container.item.in_range(lanes + container.item_at(i))) return false;
  }
  return true;
}

/// A lane that is not in use, or has no baseline, is 0.
int difference_bits_of(const Field& field, WireRange range) {
  if (takes_two_lanes(field.scalar)) return 32;
  const std::int64_t widest = std::max<std::int64_t>(range.max, 0) - std::min<std::int64_t>(range.min, 0);
  return std::min(32, 1 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(widest))));
}

}  // namespace

Quantiser::Quantiser(const Record& record) : Quantiser(record.fields) {}

Quantiser::Quantiser(std::span<const Field> fields) {
  for (const bool predicted : {false, true}) {
    for (const Field& field : fields) {
      const bool is_pose = field.role == Role::position || field.role == Role::orientation;
      if (field.audience == Audience::everyone && is_pose == predicted && !field.has_items()) add(field);
    }
  }
  for (const Field& field : fields) {
    if (field.audience != Audience::everyone || !field.has_items()) continue;
    containers_.push_back({&field, lane_count_, Quantiser(field.item_fields)});
    lane_count_ += containers_.back().count();
  }
}

void Quantiser::add(const Field& field) {
  const WireRange range = wire_range(field);
  assert(range.min <= range.max);
  for_each_scalar(field, [&](std::uint32_t offset) {
    formats_.push_back({offset, field.scalar, field.blend == Blend::angle, adds_up(field.role), range,
                        static_cast<double>(range.min), static_cast<double>(range.max), field.step, 1 / field.step,
                        middle_of_turn(field)});
  });
  const int lanes = field.count * (takes_two_lanes(field.scalar) ? 2 : 1);
  for (int first = 0; first < lanes; first += 4) {
    groups_.push_back({static_cast<std::uint16_t>(lane_count_ + first),
                       static_cast<std::uint16_t>(std::min(lanes - first, 4)), field.role, field.step,
                       is_real(field.scalar), difference_bits_of(field, range)});
  }
  lane_count_ += lanes;
  if (field.blend == Blend::rotation) {
    for_each_value(field, [&](std::uint32_t offset) { rotation_offsets_.push_back(offset); });
  }
}

void Quantiser::quantise(const void* state, Lane* lanes) const {
  for (const ItemLanes& container : containers_) quantise_items(container, state, lanes);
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
  for (const ItemLanes& container : containers_) dequantise_items(container, lanes, state);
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
  if (!std::ranges::all_of(containers_, [&](const ItemLanes& each) { return items_in_range(each, lanes); }))
    return false;
  return std::all_of(formats_.begin(), formats_.end(), [&](const Format& format) {
    const std::int64_t value = take_lanes(lanes, format.scalar);
    return format.is_counter || value == format.range.clamp(value);
  });
}

}  // namespace fairshot::detail
