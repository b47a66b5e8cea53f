#include "data/table.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>

namespace fairshot::sim {
namespace {

constexpr int data_format = 1;

const toml::table& as_toml(const void* table) { return *static_cast<const toml::table*>(table); }

template <typename Names>
std::string listed(const Names& names) {
  std::string list;
  for (const auto& name : names) list += fmt::format("{}{}", list.empty() ? "" : ", ", name);
  return list;
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

struct Table::Reading {
  const std::string& path;
  std::map<const void*, std::set<std::string, std::less<>>> asked;

  [[noreturn]] void fail(const toml::node& node, std::string_view key, std::string_view cause) const {
    throw DataError(fmt::format("{}:{}: '{}' {}", path, std::max(node.source().begin.line, 1U), key, cause));
  }

  const toml::node* find(const void* table, std::string_view key) {
    asked[table].emplace(key);
    return as_toml(table).get(key);
  }

  const toml::node& need(const void* table, std::string_view key) {
    const toml::node* node = find(table, key);
    if (node == nullptr) fail(as_toml(table), key, "is missing");
    return *node;
  }

  float number(const toml::node& node, std::string_view key, double min, double max) const {
    const std::optional<double> value = node.value<double>();
    if (!value || !(*value >= min && *value <= max)) {
      fail(node, key, fmt::format("must be a number from {:g} to {:g}", min, max));
    }
    return static_cast<float>(*value);
  }

  Vec3f vector(const toml::node& node, std::string_view key, double min, double max) const {
    const toml::array* list = node.as_array();
    if (list == nullptr || list->size() != 3) fail(node, key, "needs three numbers: [x, y, z]");
    return {number((*list)[0], key, min, max), number((*list)[1], key, min, max), number((*list)[2], key, min, max)};
  }

  const toml::array& list(const void* table, std::string_view key, std::size_t min_count, std::size_t max_count) {
    static const toml::array none;
    if (find(table, key) == nullptr && min_count == 0) return none;
    const toml::node& node = need(table, key);
    const toml::array* items = node.as_array();
    if (items == nullptr || items->size() < min_count || items->size() > max_count) {
      fail(node, key, fmt::format("must be a list of {} to {} items", min_count, max_count));
    }
    return *items;
  }

  void refuse_unasked(const toml::node& node) {
    if (const toml::array* items = node.as_array()) {
      for (const toml::node& item : *items) refuse_unasked(item);
    } else if (const toml::table* table = node.as_table()) {
      const auto& known = asked[table];
      for (const auto& [key, value] : *table) {
        if (!known.contains(key.str())) fail(value, key.str(), "is not a key here; the keys are " + listed(known));
        refuse_unasked(value);
      }
    }
  }
};

bool Table::has(std::string_view key) const { return reading_->find(table_, key) != nullptr; }

void Table::fail(std::string_view key, std::string_view cause) const {
  const toml::node* node = as_toml(table_).get(key);
  reading_->fail(node != nullptr ? *node : as_toml(table_), key, cause);
}

float Table::number(std::string_view key, double min, double max, std::optional<float> fallback) const {
  if (fallback && !has(key)) return *fallback;
  return reading_->number(reading_->need(table_, key), key, min, max);
}

int Table::whole(std::string_view key, int min, int max, std::optional<int> fallback) const {
  if (fallback && !has(key)) return *fallback;
  const toml::node& node = reading_->need(table_, key);
  const std::optional<int> value = node.is_number() ? node.value<int>() : std::nullopt;
  if (!value || *value < min || *value > max) fail(key, fmt::format("must be a whole number from {} to {}", min, max));
  return *value;
}

bool Table::flag(std::string_view key, bool fallback) const {
  if (!has(key)) return fallback;
  const std::optional<bool> value = reading_->need(table_, key).value_exact<bool>();
  if (!value) fail(key, "must be true or false");
  return *value;
}

std::string Table::text(std::string_view key) const {
  const std::optional<std::string> value = reading_->need(table_, key).value_exact<std::string>();
  if (!value || value->empty()) fail(key, "must be text in quotes");
  return *value;
}

std::size_t Table::choice(std::string_view key, std::span<const std::string_view> choices) const {
  const std::string given = text(key);
  const auto found = std::find_if(choices.begin(), choices.end(), [&](auto name) { return same_name(name, given); });
  if (found == choices.end()) fail(key, fmt::format("is '{}', which is none of {}", given, listed(choices)));
  return found - choices.begin();
}

Vec3f Table::vector(std::string_view key, double min, double max, std::optional<Vec3f> fallback) const {
  if (fallback && !has(key)) return *fallback;
  return reading_->vector(reading_->need(table_, key), key, min, max);
}

std::vector<Vec3f> Table::vectors(std::string_view key, double min, double max, std::size_t min_count,
                                  std::size_t max_count) const {
  std::vector<Vec3f> found;
  for (const toml::node& item : reading_->list(table_, key, min_count, max_count)) {
    found.push_back(reading_->vector(item, key, min, max));
  }
  return found;
}

Table Table::table(std::string_view key) const {
  const toml::table* inner = reading_->need(table_, key).as_table();
  if (inner == nullptr) fail(key, "must be a table");
  return {*reading_, inner};
}

std::vector<Table> Table::tables(std::string_view key, std::size_t min_count, std::size_t max_count) const {
  std::vector<Table> found;
  for (const toml::node& item : reading_->list(table_, key, min_count, max_count)) {
    if (!item.is_table()) reading_->fail(item, key, "must hold only tables");
    found.push_back({*reading_, item.as_table()});
  }
  return found;
}

DataFile::DataFile(const OptionFile& file, std::span<const std::string_view> kinds)
    : path_(file.path), name_(std::filesystem::path(file.path).stem().string()) {
  if (file.text.size() > max_bytes) throw DataError(fmt::format("{}: is longer than {} bytes", path_, max_bytes));
  try {
    root_ = std::make_shared<toml::table>(toml::parse(file.text));
  } catch (const toml::parse_error& error) {
    throw DataError(fmt::format("{}:{}: {}", path_, error.source().begin.line, error.description()));
  }
  Table::Reading reading{path_};
  const Table root(reading, root_.get());
  if (root.whole("format", 1, 1000, data_format) > data_format) root.fail("format", "is newer than this release reads");
  kind_ = kinds.empty() ? root.text("kind") : kinds[root.choice("kind", kinds)];
}

void DataFile::read(const std::function<void(const Table&)>& reader) const {
  Table::Reading reading{path_, {{root_.get(), {"format", "kind"}}}};
  reader(Table(reading, root_.get()));
  reading.refuse_unasked(as_toml(root_.get()));
}

}  // namespace fairshot::sim
