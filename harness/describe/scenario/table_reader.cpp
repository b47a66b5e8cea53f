#include "describe/scenario/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_name_bytes = 200;

}  // namespace

std::optional<double> number_in(const TomlValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value.content)) return *real;
  return std::nullopt;
}

void refuse_value(const TomlValue& value, std::string_view wanted) {
  // JSON has no words for infinity and NaN.
  const auto* real = std::get_if<double>(&value.content);
  value.refuse(fmt::format("{} must be {}, not {:.80}", value.key.empty() ? "each item" : value.key, wanted,
                           real != nullptr ? fmt::format("{}", *real) : value.json()));
}

TableReader::TableReader(const TomlValue* table, std::string name) : table_(table), name_(std::move(name)) {
  if (table_ != nullptr && !table_->is_table()) refuse_value(*table_, "a table");
}

const TomlValue* TableReader::any(std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.emplace_back(key);
  return table_ == nullptr ? nullptr : table_->find(key);
}

const TomlValue* TableReader::table(std::string_view key) {
  const TomlValue* value = any(key);
  if (value != nullptr && !value->is_table()) refuse_value(*value, "a table, as { key = value }");
  return value;
}

std::span<const TomlValue> TableReader::tables(std::string_view key) {
  const TomlValue* value = any(key);
  if (value == nullptr) return {};
  if (!value->is_list()) refuse_value(*value, fmt::format("a list of tables, each headed [[{}]] or in braces", key));
  return value->items;
}

std::optional<double> TableReader::number(std::string_view key, double min, double max) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  const std::optional<double> number = number_in(*value);
  if (!number || !(*number >= min && *number <= max))
    refuse_value(*value, fmt::format("a number from {} to {}", min, max));
  return number;
}

std::optional<std::int64_t> TableReader::whole(std::string_view key, std::int64_t min, std::int64_t max) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  const std::optional<double> number = number_in(*value);
  if (!number || !(*number >= min && *number <= max) || *number != std::floor(*number)) {
    refuse_value(*value, fmt::format("a whole number from {} to {}", min, max));
  }
  return static_cast<std::int64_t>(*number);
}

std::optional<bool> TableReader::flag(std::string_view key) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  if (!std::holds_alternative<bool>(value->content)) refuse_value(*value, "true or false");
  return std::get<bool>(value->content);
}

std::optional<std::string> TableReader::name(std::string_view key) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  const std::string* text = value->text();
  if (text == nullptr || text->empty() || text->size() > max_name_bytes || text->find('\n') != std::string::npos ||
      printable(*text) != *text) {
    refuse_value(*value, fmt::format("text in quotes, of 1 to {} bytes with no control characters", max_name_bytes));
  }
  return *text;
}

std::optional<std::size_t> TableReader::choice(std::string_view key, std::span<const std::string> choices) {
  const std::optional<std::string> typed = name(key);
  if (!typed) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), *typed);
  if (found == choices.end()) {
    table_->find(key)->refuse(fmt::format("unknown {} '{}'{}", key, *typed, suggestion(*typed, choices)));
  }
  return found - choices.begin();
}

std::optional<Vec3d> TableReader::vector(std::string_view key, double max_part) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  const auto fits = [&](const TomlValue& part) { return std::abs(number_in(part).value_or(NAN)) <= max_part; };
  const std::vector<TomlValue>& parts = value->items;
  if (!value->is_list() || parts.size() != 3 || !std::all_of(parts.begin(), parts.end(), fits)) {
    refuse_value(*value, fmt::format("[x, y, z], each from -{0} to {0}", max_part));
  }
  return Vec3d{*number_in(parts[0]), *number_in(parts[1]), *number_in(parts[2])};
}

void TableReader::finish(std::string (*hint)(std::string_view key)) const {
  if (table_ == nullptr) return;
  for (const TomlValue& item : table_->items) {
    if (std::find(asked_.begin(), asked_.end(), item.key) != asked_.end()) continue;
    std::string advice = hint == nullptr ? "" : hint(item.key);
    if (advice.empty()) advice = suggestion(item.key, asked_);
    item.refuse(fmt::format("unknown key '{}' in {}{}", item.key, name_, advice));
  }
}

}  // namespace fairshot::harness
