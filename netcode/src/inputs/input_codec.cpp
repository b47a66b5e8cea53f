#include "inputs/input_codec.hpp"

namespace fairshot::detail {
namespace {

/// The mask that follows from the previous one, if nothing between the two newest snapshots arrived.
std::uint32_t expected_mask(const ViewClaim& previous, std::int32_t advance) {
  if (advance >= view_mask_bits) return 1;
  return advance >= 0 ? previous.mask << advance | 1 : previous.mask;
}

}  // namespace

void InputCodec::write(BitWriter& out, const WireInput& input, const WireInput& previous) const {
  out.flag(true);
  const auto advance = static_cast<std::int32_t>(input.view.newest - previous.view.newest);
  const bool new_view = advance != 0 || input.view.mask != previous.view.mask;
  out.flag(new_view);
  if (new_view) {
    out.small(zigzag(wrapping_add(advance, -1)));
    const std::uint32_t surprises = (input.view.mask ^ expected_mask(previous.view, advance)) >> 1;
    const bool many = BitWriter::small_bits(surprises) >= view_mask_bits;
    out.flag(many);
    many ? out.bits(surprises, view_mask_bits - 1) : out.small(surprises);
  }
  if (context_.has_delayed_views) out.differences(&input.view.delay, &previous.view.delay, 1);
  out.differences(&input.press_fraction, &previous.press_fraction, 1);
  for (const LaneGroup& group : context_.input.groups()) {
    out.differences(&input.lanes[group.first], &previous.lanes[group.first], group.count);
  }
  write_containers(out, context_.input, input.lanes.data(), previous.lanes.data());
}

bool InputCodec::read(BitReader& in, WireInput& input) const {
  if (!in.flag()) return false;
  if (in.flag()) {
    const std::int32_t advance = wrapping_add(unzigzag(in.small()), 1);
    const std::uint32_t surprises = in.flag() ? in.bits(view_mask_bits - 1) : in.small();
    input.view.mask = expected_mask(input.view, advance) ^ surprises << 1;
    input.view.newest += advance;
  }
  if (context_.has_delayed_views) in.differences(&input.view.delay, 1);
  in.differences(&input.press_fraction, 1);
  for (const LaneGroup& group : context_.input.groups()) in.differences(&input.lanes[group.first], group.count);
  read_containers(in, context_.input, input.lanes.data());
  return !in.failed();
}

void InputCodec::capture(const void* controls, Amounts& pending, WireInput& input) const {
  const WireInput previous = input;
  context_.input.quantise(controls, input.lanes.data());
  double* amount = pending.data();
  for (const InputCounter& counter : context_.input_counters) {
    const double taken =
        std::clamp(std::round(*amount), static_cast<double>(counter.range.min), static_cast<double>(counter.range.max));
    input.lanes[counter.lane] = counter.advanced(previous.lanes[counter.lane], static_cast<std::int64_t>(taken));
    *amount = counter.is_press ? 0 : *amount - taken;
    ++amount;
  }
}

void InputCodec::release(const WireInput& input, const WireInput& previous, void* controls) const {
  auto lanes = input.lanes;
  for (const InputCounter& counter : context_.input_counters)
    lanes[counter.lane] = counter.since(lanes[counter.lane], previous.lanes[counter.lane]);
  context_.input.dequantise(lanes.data(), controls);
}

WireInput InputCodec::released(WireInput input, const WireInput& previous) const {
  for (const InputCounter& counter : context_.input_counters) {
    Lane& total = input.lanes[counter.lane];
    const Lane before = previous.lanes[counter.lane];
    if (!counter.is_press) total = counter.advanced(before, counter.range.clamp(counter.since(total, before)));
  }
  return input;
}

}  // namespace fairshot::detail
