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

std::optional<std::pair<std::string, const char*>> number_fault_in(const Field& field, const void* state) {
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

std::string_view text_in(const Field& field, const void* state) {
  return {reinterpret_cast<const char*>(byte_in(state, field.item_offset(0))), field.item_count(state)};
}

std::size_t stated_length(const Field& field, const void* state) {
  return static_cast<std::size_t>(value_in({.scalar = Scalar::u16, .offset = field.offset}, state, 0));
}

/// The fields of a list's items that are in use, as fields of the whole struct, with names such as `rows[2].kills`.
std::vector<Field> used_item_fields(const Field& list, const void* state) {
  std::vector<Field> used;
  for (std::size_t i = 0; i < list.item_count(state); ++i) {
    for (Field member : list.item_fields) {
      member.name = fmt::format("{}[{}]{}{}", list.name, i, member.name.empty() ? "" : ".", member.name);
      member.offset += static_cast<std::uint32_t>(list.item_offset(i));
      used.push_back(std::move(member));
    }
  }
  return used;
}

using Fault = std::pair<std::string, const char*>;

std::optional<Fault> text_fault_in(const Field& field, const void* state) {
  const std::string_view text = text_in(field, state);
  for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
    size = utf8_character_bytes(text.substr(at));
    if (size == 0) return {{fmt::format("byte {} of {} is not UTF-8, and arrives as '?'", at, field.name), "range"}};
  }
  return std::nullopt;
}

std::optional<Fault> undescribed_item_member(const Field& list, const void* state) {
  const Record item{std::vector<std::byte>(list.items.bytes), list.item_fields};
  for (const Gap& gap : gaps_in(item)) {
    // The items' offset is a multiple of their alignment, at which no padding starts.
    for (std::size_t i = 0; i < list.item_count(state) && gap.begin % list.items.offset == 0; ++i) {
      if (!gap.differs(byte_in(state, list.item_offset(i)), item.initial_state.data())) continue;
      return {{fmt::format("no field describes the member in {} of each item of {}, so it arrives as zero",
                           gap.text(item), list.name),
               "undescribed"}};
    }
  }
  return std::nullopt;
}

std::optional<Fault> fault_in(const Field& field, const void* state) {
  if (!field.has_items()) return number_fault_in(field, state);
  if (const std::size_t length = stated_length(field, state); length > field.items.capacity) {
    return {{fmt::format("{} has the length {}, beyond its capacity of {}", field.name, length, field.items.capacity),
             "range"}};
  }
  if (field.items.is_text) return text_fault_in(field, state);
  for (const Field& member : used_item_fields(field, state)) {
    if (auto fault = fault_in(member, state)) return fault;
  }
  return undescribed_item_member(field, state);
}

std::optional<std::string> difference_in(const Field& field, const void* a, const void* b) {
  const Gap extent = extent_of(field);
  if (!extent.differs(a, b)) return std::nullopt;
  if (!field.has_items()) {
    const std::byte* first =
        std::mismatch(byte_in(a, extent.begin), byte_in(a, extent.end), byte_in(b, extent.begin)).first;
    const std::size_t index = (first - byte_in(a, extent.begin)) * field.count / (extent.end - extent.begin);
    return fmt::format("{} instead of {}", stated_value(field, b, index), value_text(field, a, index));
  }
  if (field.item_count(a) != field.item_count(b))
    return fmt::format("{} has the length {} instead of {}", field.name, field.item_count(b), field.item_count(a));
  // A player may have written the text, so it is not printed.
  if (field.items.is_text && text_in(field, a) != text_in(field, b)) return field.name + " is another text";
  for (const Field& member : used_item_fields(field, a)) {
    if (auto difference = difference_in(member, a, b)) return difference;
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
    if (field.audience > narrowest) continue;
    if (auto difference = difference_in(field, a, b)) return {{field.name, std::move(*difference)}};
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
