// A scenario's `[sweep]` and the command line's `--set`, as one tree for each combination.
#pragma once

#include <span>

#include "compare/results/summary.hpp"
#include "toml/toml_value.hpp"

namespace fairshot::harness {

class Sweep {
 public:
  /// Setting a swept key leaves the sweep that one value, and setting "sweep.KEY" gives it a list. Throws `InputError`,
  /// also for more than `max_size` combinations.
  Sweep(TomlValue scenario, std::span<const TomlValue> sets, std::size_t max_size);

  struct Combination {
    TomlValue scenario;
    std::vector<CaseParameter> parameters;  ///< In the order of their keys.
  };

  std::size_t size() const { return size_; }
  /// The last key written changes fastest.
  Combination at(std::size_t index) const;

 private:
  void add_axes(const TomlValue& value, const std::string& key);
  TomlValue* axis_for(std::string_view key);

  TomlValue scenario_;
  std::vector<TomlValue> axes_;  ///< Lists, each under its whole dotted key.
  std::vector<TomlValue> sets_;
  std::size_t size_ = 1;
};

}  // namespace fairshot::harness
