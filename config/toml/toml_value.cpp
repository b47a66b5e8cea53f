#include "toml/toml_value.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "messages/errors.hpp"

namespace fairshot {
namespace {

constexpr int max_toml_depth = 12;
constexpr std::size_t max_table_keys = 2000;
/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::ptrdiff_t max_toml_dots = 10'000;

struct TomlSource {
  std::string name;
  bool has_lines;
  std::shared_ptr<const std::filesystem::path> folder;

  std::string place(const toml::source_region& region) const {
    return has_lines ? fmt::format("{}:{}", name, std::max(region.begin.line, 1U)) : name;
  }
};

TomlValue converted(const toml::node& node, const TomlSource& source, int depth) {
  TomlValue value{.place = source.place(node.source()), .folder = source.folder};
  if (depth > max_toml_depth) value.refuse(fmt::format("values are nested more than {} deep", max_toml_depth));
  if (const toml::table* table = node.as_table()) {
    if (table->size() > max_table_keys) value.refuse(fmt::format("a table has more than {} keys", max_table_keys));
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, item] : *table) entries.emplace_back(&key, &item);
    std::stable_sort(entries.begin(), entries.end(),
                     [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
    for (const auto& [key, item] : entries) {
      value.items.push_back(converted(*item, source, depth + 1));
      value.items.back().key = key->str();
    }
  } else if (const toml::array* list = node.as_array()) {
    value.content = TomlValue::List{};
    for (const toml::node& item : *list) value.items.push_back(converted(item, source, depth + 1));
  } else if (node.is_boolean()) {
    value.content = node.as_boolean()->get();
  } else if (node.is_integer()) {
    value.content = node.as_integer()->get();
  } else if (node.is_floating_point()) {
    value.content = node.as_floating_point()->get();
  } else if (node.is_string()) {
    value.content = node.as_string()->get();
  } else {
    value.refuse("no key takes a date or a time; put it in quotes if it is a name");
  }
  return value;
}

TomlValue parsed(std::string_view text, const TomlSource& source) {
  if (std::count(text.begin(), text.end(), '.') > max_toml_dots) {
    throw InputError(fmt::format("{}: it has more than the limit of {} dots", source.name, max_toml_dots));
  }
  try {
    return converted(toml::parse(text), source, 0);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: not valid TOML: {}", source.place(error.source()), error.description()));
  }
}

nlohmann::json as_json(const TomlValue& value) {
  return std::visit(
      [&]<class Content>(const Content& content) {
        if constexpr (std::is_same_v<Content, TomlValue::Table>) {
          nlohmann::json json = nlohmann::json::object();
          for (const TomlValue& item : value.items) json[item.key] = as_json(item);
          return json;
        } else if constexpr (std::is_same_v<Content, TomlValue::List>) {
          nlohmann::json json = nlohmann::json::array();
          for (const TomlValue& item : value.items) json.push_back(as_json(item));
          return json;
        } else {
          return nlohmann::json(content);
        }
      },
      value.content);
}

}  // namespace

const TomlValue* TomlValue::find(std::string_view name) const {
  const auto found = std::find_if(items.begin(), items.end(), [&](const TomlValue& item) { return item.key == name; });
  return is_table() && found != items.end() ? &*found : nullptr;
}

TomlValue* TomlValue::find(std::string_view name) { return const_cast<TomlValue*>(std::as_const(*this).find(name)); }

void TomlValue::erase(std::string_view name) {
  std::erase_if(items, [&](const TomlValue& item) { return item.key == name; });
}

std::string TomlValue::json() const {
  return as_json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void TomlValue::refuse(std::string_view complaint) const { throw InputError(fmt::format("{}: {}", place, complaint)); }

TomlValue parse_toml(std::string_view text, const std::filesystem::path& file) {
  return parsed(text, {file.string(), true, std::make_shared<const std::filesystem::path>(file.parent_path())});
}

TomlValue parse_typed_value(std::string_view text, const std::string& place) {
  const TomlSource source{place, false, nullptr};
  TomlValue value{.content = std::string(text), .place = place};
  const char* const end = text.data() + text.size();
  if (text.empty() || text.find('\n') != std::string_view::npos) value.refuse("the value must be one line, not empty");
  if (std::string_view("[{\"'").find(text.front()) != std::string_view::npos || text == "true" || text == "false") {
    value = parsed(fmt::format("value = {}", text), source).items.at(0);
  } else if (std::int64_t whole = 0; std::from_chars(text.data(), end, whole) == std::from_chars_result{end, {}}) {
    value.content = whole;
  } else if (double real = 0; std::from_chars(text.data(), end, real) == std::from_chars_result{end, {}}) {
    value.content = real;
  }
  return value;
}

}  // namespace fairshot
