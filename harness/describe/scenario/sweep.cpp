#include "describe/scenario/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "describe/scenario/assignment.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_swept_keys = 64;

/// A whole table goes in before a key inside it, and every group before one, so that the narrower key wins.
std::pair<std::ptrdiff_t, bool> narrowness(const TomlValue& value) {
  const std::string key = full_key(value.key);
  return {std::count(key.begin(), key.end(), '.'), !key.starts_with("clients.*")};
}

}  // namespace

Sweep::Sweep(TomlValue scenario, std::span<const TomlValue> sets, std::size_t max_size)
    : scenario_(std::move(scenario)) {
  if (const TomlValue* sweep = scenario_.find("sweep")) {
    if (!sweep->is_table()) refuse_value(*sweep, "a table of lists");
    for (const TomlValue& item : sweep->items) add_axes(item, item.key);
  }
  scenario_.erase("sweep");

  constexpr std::string_view sweep_prefix = "sweep.";
  for (const TomlValue& set : sets) {
    if (set.key.starts_with(sweep_prefix)) {
      add_axes(set, set.key.substr(sweep_prefix.size()));
    } else if (TomlValue* axis = axis_for(set.key)) {
      axis->items = {set};
    } else {
      sets_.push_back(set);
    }
  }
  for (const TomlValue& axis : axes_) {
    size_ *= axis.items.size();
    if (size_ > max_size) axis.refuse(fmt::format("the sweep has more than the limit of {} cases", max_size));
  }
}

TomlValue* Sweep::axis_for(std::string_view key) {
  const auto found = std::find_if(axes_.begin(), axes_.end(),
                                  [&](const TomlValue& axis) { return full_key(axis.key) == full_key(key); });
  return found == axes_.end() ? nullptr : &*found;
}

void Sweep::add_axes(const TomlValue& value, const std::string& key) {
  // A dotted key without quotes arrives as nested tables.
  if (value.is_table() && !value.items.empty()) {
    for (const TomlValue& item : value.items) add_axes(item, key + "." + item.key);
    return;
  }
  if (!value.is_list() || value.items.empty()) {
    value.refuse(fmt::format("the sweep of '{}' needs a list of one or more values, as [1, 2]", key));
  }
  if (TomlValue* axis = axis_for(key)) {
    axis->items = value.items;
  } else {
    if (axes_.size() == max_swept_keys) value.refuse(fmt::format("a sweep has at most {} keys", max_swept_keys));
    axes_.emplace_back(value).key = key;
  }
}

Sweep::Combination Sweep::at(std::size_t index) const {
  Combination combination{scenario_};
  std::vector<TomlValue> values;
  std::size_t stride = size_;
  for (const TomlValue& axis : axes_) {
    stride /= axis.items.size();
    TomlValue& value = values.emplace_back(axis.items[index / stride % axis.items.size()]);
    value.key = value.swept_as = axis.key;
    combination.parameters.push_back({axis.key, value.json()});
  }
  std::stable_sort(values.begin(), values.end(), [](auto& a, auto& b) { return narrowness(a) < narrowness(b); });
  for (const TomlValue& value : values) assign(combination.scenario, value);
  for (const TomlValue& set : sets_) assign(combination.scenario, set);
  std::sort(combination.parameters.begin(), combination.parameters.end(),
            [](auto& a, auto& b) { return a.key < b.key; });
  return combination;
}

}  // namespace fairshot::harness
