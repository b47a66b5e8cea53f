#include "inputs/input_counter.hpp"

#include "wire/bits.hpp"

namespace fairshot::detail {

double InputCounter::read(const void* input) const {
  const double amount =
      with_scalar_type(scalar, [&]<typename T>(T /*zero*/) { return static_cast<double>(load<T>(input, offset)); });
  return std::isfinite(amount) ? amount : 0;
}

void InputCounter::write(void* input, double amount) const {
  with_scalar_type(scalar, [&]<typename T>(T /*zero*/) {
    using Limits = std::numeric_limits<T>;
    store(
        input, offset,
        static_cast<T>(std::clamp(amount, static_cast<double>(Limits::lowest()), static_cast<double>(Limits::max()))));
  });
}

Lane InputCounter::advanced(Lane total, std::int64_t steps) const {
  return wrapping_add(total, steps) & (is_press ? 255 : -1);
}

std::vector<InputCounter> counters_of(const Record& input, const Quantiser& quantiser) {
  std::vector<InputCounter> counters;
  for (const Field& field : input.fields) {
    if (!adds_up(field.role)) continue;
    for_each_scalar(field, [&](std::uint32_t offset) {
      counters.push_back({offset, 0, field.scalar, field.role == Role::action, field.step, wire_range(field)});
    });
  }
  auto counter = counters.begin();
  for (const LaneGroup& group : quantiser.groups()) {
    for (std::size_t i = 0; adds_up(group.role) && i < group.count; ++i) (counter++)->lane = group.first + i;
  }
  return counters;
}

}  // namespace fairshot::detail
