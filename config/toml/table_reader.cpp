#include "toml/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "messages/text.hpp"

namespace fairshot {
namespace {

constexpr std::size_t max_name_bytes = 200;

/// A limit that came from a float would otherwise show its rounding error.
std::string range_text(double min, double max) {
  const auto text = [](double limit) {
    return limit == std::floor(limit) ? fmt::format("{}", limit) : fmt::format("{:g}", limit);
  };
  return fmt::format("from {} to {}", text(min), text(max));
}

bool is_number_within(const TomlValue& value, double min, double max) {
  const double number = number_in(value).value_or(NAN);
  return number >= min && number <= max;
}

std::optional<std::int64_t> whole_in(const TomlValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return *whole;
  const double real = number_in(value).value_or(NAN);
  if (std::abs(real) <= 0x1p53 && real == std::floor(real)) return static_cast<std::int64_t>(real);
  return std::nullopt;
}

[[noreturn]] void refuse_labelled(const TomlValue& value, std::string_view label, std::string_view wanted) {
  // JSON has no words for infinity and NaN.
  const auto* real = std::get_if<double>(&value.content);
  value.refuse(fmt::format("{} must be {}, not {:.80}", label, wanted,
                           real != nullptr ? fmt::format("{}", *real) : value.json()));
}

Vec3d vector_in(const TomlValue& value, std::string_view label, double min, double max) {
  const std::vector<TomlValue>& parts = value.items;
  const auto fits = [&](const TomlValue& part) { return is_number_within(part, min, max); };
  if (!value.is_list() || parts.size() != 3 || !std::ranges::all_of(parts, fits)) {
    refuse_labelled(value, label, "[x, y, z], each " + range_text(min, max));
  }
  return {*number_in(parts[0]), *number_in(parts[1]), *number_in(parts[2])};
}

}  // namespace

std::optional<double> number_in(const TomlValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value.content)) return *real;
  return std::nullopt;
}

void refuse_value(const TomlValue& value, std::string_view wanted) {
  refuse_labelled(value, value.key.empty() ? "each item" : value.key, wanted);
}

TableReader::TableReader(const TomlValue* table, std::string name, std::string key_prefix)
    : table_(table), name_(std::move(name)), key_prefix_(std::move(key_prefix)) {
  static const TomlValue empty;
  if (table_ == nullptr) table_ = &empty;
  if (!table_->is_table()) refuse_value(*table_, "a table");
}

const TomlValue* TableReader::any(std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.emplace_back(key);
  return table_->find(key);
}

const TomlValue* TableReader::table(std::string_view key) {
  const TomlValue* value = any(key);
  if (value != nullptr && !value->is_table()) refuse(key, "a table, as { key = value }");
  return value;
}

std::span<const TomlValue> TableReader::tables(std::string_view key) {
  const TomlValue* value = any(key);
  if (value == nullptr) return {};
  if (!value->is_list()) refuse(key, fmt::format("a list of tables, each headed [[{}]] or in braces", key));
  return value->items;
}

std::optional<double> TableReader::number(std::string_view key, double min, double max) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  if (!is_number_within(*value, min, max)) refuse(key, "a number " + range_text(min, max));
  return number_in(*value);
}

std::optional<std::int64_t> TableReader::whole(std::string_view key, std::int64_t min, std::int64_t max) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  const std::optional<std::int64_t> whole = whole_in(*value);
  if (!whole || *whole < min || *whole > max) refuse(key, fmt::format("a whole number from {} to {}", min, max));
  return whole;
}

std::optional<bool> TableReader::flag(std::string_view key) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  if (!std::holds_alternative<bool>(value->content)) refuse(key, "true or false");
  return std::get<bool>(value->content);
}

std::optional<std::string> TableReader::text(std::string_view key) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  if (value->text() == nullptr || value->text()->empty()) refuse(key, "text in quotes");
  return *value->text();
}

std::optional<std::string> TableReader::name(std::string_view key) {
  std::optional<std::string> name = text(key);
  if (name && (name->size() > max_name_bytes || name->find('\n') != std::string::npos || printable(*name) != *name)) {
    refuse(key, fmt::format("text in quotes, of 1 to {} bytes with no control characters", max_name_bytes));
  }
  return name;
}

std::optional<std::size_t> TableReader::choice(std::string_view key, std::span<const std::string> choices,
                                               LetterCase letter_case) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  const std::string* typed = value->text();
  if (typed == nullptr) fail(key, "must be a name in quotes" + suggestion(value->json(), choices));
  const auto found = std::ranges::find_if(choices, [&](const std::string& each) {
    return letter_case == LetterCase::any ? same_name(each, *typed) : each == *typed;
  });
  if (found == choices.end()) {
    value->refuse(fmt::format("unknown {}{} '{:.200}'{}", key_prefix_, key, *typed, suggestion(*typed, choices)));
  }
  return found - choices.begin();
}

std::optional<Vec3d> TableReader::vector(std::string_view key, double min, double max) {
  const TomlValue* value = any(key);
  if (value == nullptr) return std::nullopt;
  return vector_in(*value, key_prefix_ + value->key, min, max);
}

std::vector<Vec3d> TableReader::vectors(std::string_view key, double min, double max) {
  const TomlValue* value = any(key);
  if (value == nullptr) return {};
  if (!value->is_list()) refuse(key, "a list, as [[x, y, z], [x, y, z]]");
  std::vector<Vec3d> found;
  found.reserve(value->items.size());
  for (const TomlValue& item : value->items) {
    found.push_back(vector_in(item, fmt::format("each of {}{}", key_prefix_, key), min, max));
  }
  return found;
}

void TableReader::refuse(std::string_view key, std::string_view wanted) const {
  if (const TomlValue* value = table_->find(key)) refuse_labelled(*value, key_prefix_ + value->key, wanted);
  fail(key, fmt::format("must be {}, and is missing", wanted));
}

void TableReader::fail(std::string_view key, std::string_view complaint) const {
  const TomlValue* value = table_->find(key);
  (value != nullptr ? value : table_)->refuse(fmt::format("{}{} {}", key_prefix_, key, complaint));
}

void TableReader::finish(std::string (*hint)(std::string_view key)) const {
  for (const TomlValue& item : table_->items) {
    if (std::ranges::find(asked_, item.key) != asked_.end()) continue;
    std::string advice = hint == nullptr ? "" : hint(item.key);
    if (advice.empty()) advice = asked_.empty() ? ", which takes none here" : suggestion(item.key, asked_);
    item.refuse(fmt::format("unknown key '{}' in {}{}", item.key, name_, advice));
  }
}

}  // namespace fairshot
