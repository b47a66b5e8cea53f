#include "describe/scenario/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {
namespace {

constexpr std::ptrdiff_t max_key_parts = 12;

std::string_view trimmed_of_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// What follows the first `length` characters and their dot.
std::string_view rest_of_key(std::string_view key, std::size_t length) {
  return key.substr(std::min(key.size(), length + 1));
}

void refuse_if_swept(const TomlValue& old, const TomlValue& value) {
  if (!old.swept_as.empty()) {
    value.refuse(fmt::format("this would undo the sweep of '{0}'; set '{0}' itself to play one value", old.swept_as));
  }
  for (const TomlValue& item : old.items) refuse_if_swept(item, value);
}

void assign_below(TomlValue& node, std::string_view key, const TomlValue& value);

void assign_to_groups(TomlValue& groups, std::string_view key, const TomlValue& value) {
  const auto starts_with_part = [&](std::string_view name) {
    return key.starts_with(name) && (key.size() == name.size() || key[name.size()] == '.');
  };
  if (starts_with_part("*")) {
    for (TomlValue& group : groups.items) assign_below(group, rest_of_key(key, 1), value);
    return;
  }
  // A name may have dots of its own, so the longest that fits wins.
  std::vector<std::string> names;
  TomlValue* chosen = nullptr;
  std::size_t length = 0;
  for (TomlValue& group : groups.items) {
    const std::string& name = names.emplace_back(group_name(group, names.size()));
    if (starts_with_part(name) && name.size() > length) {
      chosen = &group;
      length = name.size();
    }
  }
  if (chosen == nullptr) {
    const std::string_view typed = key.substr(0, key.find('.'));
    names.emplace_back("*");
    value.refuse(fmt::format("there is no group of clients named '{}'{}", typed, suggestion(typed, names)));
  }
  assign_below(*chosen, rest_of_key(key, length), value);
}

TomlValue& item_for(TomlValue& node, std::string_view part, const TomlValue& value) {
  if (node.is_list()) {
    for (std::size_t index = 0; index < node.items.size(); ++index) {
      if (part == std::to_string(index)) return node.items[index];
    }
    value.refuse(
        fmt::format("'{}' is a list of {}, counted from 0, and has no '{}'", node.key, node.items.size(), part));
  }
  if (!node.is_table()) value.refuse(fmt::format("'{}' is one value, and has no key '{}'", node.key, part));
  if (TomlValue* item = node.find(part)) return *item;
  return node.items.emplace_back(TomlValue{.key = std::string(part), .place = value.place, .folder = value.folder});
}

void mark_swept(TomlValue& value, const std::string& key) {
  value.swept_as = key;
  for (TomlValue& item : value.items) mark_swept(item, key);
}

void assign_below(TomlValue& node, std::string_view key, const TomlValue& value) {
  if (key.empty()) {
    if (value.swept_as.empty()) refuse_if_swept(node, value);
    std::string own_key = std::move(node.key);
    node = value;
    node.key = std::move(own_key);
    mark_swept(node, value.swept_as);
  } else if (node.is_list() && node.key == "clients") {
    assign_to_groups(node, key, value);
  } else {
    const std::string_view part = key.substr(0, key.find('.'));
    assign_below(item_for(node, part, value), rest_of_key(key, part.size()), value);
  }
}

}  // namespace

void overlay(TomlValue& base, TomlValue over) {
  if (!base.is_table() || !over.is_table()) {
    base = std::move(over);
    return;
  }
  base.place = over.place;
  for (TomlValue& item : over.items) {
    if (TomlValue* old = base.find(item.key)) {
      overlay(*old, std::move(item));
    } else {
      base.items.push_back(std::move(item));
    }
  }
}

TomlValue parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view key = trimmed_of_spaces(text.substr(0, equals));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError(fmt::format("--set {}: write KEY=VALUE, as in netcode.policy=rewind", text));
  }
  TomlValue value = parse_typed_value(trimmed_of_spaces(text.substr(equals + 1)), fmt::format("--set {}", key));
  value.key = key;
  return value;
}

std::string full_key(std::string_view key) {
  return (key == "link" || key.starts_with("link.") ? "clients.*." : "") + std::string(key);
}

void assign(TomlValue& scenario, const TomlValue& value) {
  const std::string key = full_key(value.key);
  if (key.empty() || key.front() == '.' || key.back() == '.' || key.find("..") != std::string::npos) {
    value.refuse(fmt::format("the key '{}' has an empty part", value.key));
  }
  if (std::count(key.begin(), key.end(), '.') >= max_key_parts) {
    value.refuse(fmt::format("the key has more than {} parts", max_key_parts));
  }
  assign_below(scenario, key, value);
}

std::string group_name(const TomlValue& group, std::size_t index) {
  const TomlValue* name = group.find("name");
  return name != nullptr && name->text() != nullptr ? *name->text() : fmt::format("group{}", index + 1);
}

}  // namespace fairshot::harness
