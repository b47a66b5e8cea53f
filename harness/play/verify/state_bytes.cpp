#include "play/verify/state_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace fairshot::harness {
namespace {

const std::byte* byte_in(const void* state, std::size_t offset) {
  return static_cast<const std::byte*>(state) + offset;
}

template <typename Use>
auto with_value(const Field& field, const void* state, std::size_t index, Use use) {
  return with_scalar_type(field.scalar, [&](auto value) {
    std::memcpy(&value, byte_in(state, field.offset + index * sizeof value), sizeof value);
    return use(value);
  });
}

/// A double would round a 64-bit integer.
long double value_in(const Field& field, const void* state, std::size_t index) {
  return with_value(field, state, index, [](auto value) { return static_cast<long double>(value); });
}

std::string value_text(const Field& field, const void* state, std::size_t index) {
  return with_value(field, state, index, [](auto value) { return fmt::format("{}", +value); });
}

std::string stated_value(const Field& field, const void* state, std::size_t index) {
  return fmt::format("{}{} is {}", field.name, field.count > 1 ? fmt::format("[{}]", index) : "",
                     value_text(field, state, index));
}

std::optional<std::pair<std::string, const char*>> fault_in(const Field& field, const void* state) {
  double squares = 0;
  for (std::size_t i = 0; i < field.count; ++i) {
    long double value = value_in(field, state, i);
    if (!std::isfinite(value)) return {{stated_value(field, state, i) + ", which no peer can be sent", "not-finite"}};
    if (field.blend == Blend::rotation) {
      squares += static_cast<double>(value * value);
      if (i % 4 < 3) continue;
      const double size = std::sqrt(std::exchange(squares, 0));
      if (std::abs(size - 1) < 0.01) continue;
      return {{fmt::format("{} has the length {:.3f}; a rotation must be normalised", field.name, size), "range"}};
    }
    const double middle = (field.min + field.max) / 2;
    if (field.blend == Blend::angle) value = middle + std::remainder(value - middle, 2 * std::numbers::pi);
    // Rounding to the field's precision moves any real number this far.
    const double slack = field.scalar == Scalar::f32 || field.scalar == Scalar::f64 ? field.step / 2 : 0;
    if (value < field.min - slack || value > field.max + slack) {
      return {{fmt::format("{}, outside its range of {} to {}; widen the range or clamp the value",
                           stated_value(field, state, i), field.min, field.max),
               "range"}};
    }
  }
  return std::nullopt;
}

}  // namespace

StateCopy copy_state(const Record& record, const void* state) {
  return {byte_in(state, 0), byte_in(state, record.initial_state.size())};
}

bool Gap::differs(const void* a, const void* b) const {
  return std::memcmp(byte_in(a, begin), byte_in(b, begin), end - begin) != 0;
}

void Gap::copy(const void* from, void* to) const {
  std::memcpy(static_cast<std::byte*>(to) + begin, byte_in(from, begin), end - begin);
}

std::string Gap::text(const Record& record) const {
  const Field* before = nullptr;
  for (const Field& field : record.fields) {
    if (field.offset < begin && (before == nullptr || field.offset > before->offset)) before = &field;
  }
  return (end - begin == 1 ? fmt::format("byte {}", begin) : fmt::format("bytes {} to {}", begin, end - 1)) +
         (before != nullptr ? fmt::format(", after the field '{}'", before->name) : ", before every field");
}

Gap extent_of(const Field& field) {
  const std::size_t size = with_scalar_type(field.scalar, [](auto value) { return sizeof value; });
  return {field.offset, field.offset + field.count * size};
}

std::vector<Gap> gaps_in(const Record& record) {
  std::vector<bool> described(record.initial_state.size());
  for (const Field& field : record.fields) {
    for (std::size_t at = field.offset, end = extent_of(field).end; at < end; ++at) described[at] = true;
  }
  std::vector<Gap> gaps;
  for (std::size_t at = 0; at < described.size(); ++at) {
    if (described[at]) continue;
    if (gaps.empty() || gaps.back().end != at || at % 4 == 0) gaps.push_back({at, at});
    ++gaps.back().end;
  }
  return gaps;
}

std::optional<FieldRemark> state_difference(const Record& record, const void* a, const void* b, Audience narrowest) {
  if (std::memcmp(a, b, record.initial_state.size()) == 0) return std::nullopt;
  for (const Field& field : record.fields) {
    const Gap extent = extent_of(field);
    if (field.audience > narrowest || !extent.differs(a, b)) continue;
    const std::byte* first =
        std::mismatch(byte_in(a, extent.begin), byte_in(a, extent.end), byte_in(b, extent.begin)).first;
    const std::size_t index = (first - byte_in(a, extent.begin)) * field.count / (extent.end - extent.begin);
    return {{field.name, fmt::format("{} instead of {}", stated_value(field, b, index), value_text(field, a, index))}};
  }
  return std::nullopt;
}

std::vector<std::pair<FieldRemark, const char*>> bad_values(const Record& record, const void* state) {
  std::vector<std::pair<FieldRemark, const char*>> faults;
  for (const Field& field : record.fields) {
    if (auto fault = fault_in(field, state)) faults.push_back({{field.name, std::move(fault->first)}, fault->second});
  }
  return faults;
}

}  // namespace fairshot::harness
