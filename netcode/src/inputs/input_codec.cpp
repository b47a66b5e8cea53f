#include "inputs/input_codec.hpp"

namespace fairshot::detail {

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
