// The meaning of a scenario's keys.
#pragma once

#include "describe/scenario/scenario.hpp"
#include "toml/toml_value.hpp"

namespace fairshot::harness {

class CaseReader {
 public:
  explicit CaseReader(std::span<const GameMaker> games) : games_(games) {}

  /// `scenario` has its base, sweep and `--set` applied. Leaves the case's id, parameters and command empty.
  Case read(const TomlValue& scenario, const std::filesystem::path& file);

 private:
  ClientGroup read_group(const TomlValue& table, std::span<const ClientGroup> earlier);
  LinkSpec read_link(const TomlValue& table);
  void read_motion(const TomlValue* bot_options, OptionTable& options);

  std::span<const GameMaker> games_;
  std::filesystem::path folder_;  ///< Of the scenario being read.
  /// By their settings, so that a sweep reads and holds each trace once for each different link.
  std::map<std::string, LinkSpec> links_;
  std::map<std::filesystem::path, RecordedMotion> motions_;  ///< Likewise.
};

/// A `[limits]` table, or null for none. Throws `InputError`.
std::vector<Limit> read_limits(const TomlValue* table, std::span<const ClientGroup> groups);

}  // namespace fairshot::harness
