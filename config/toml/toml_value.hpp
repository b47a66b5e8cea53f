// TOML as a tree that remembers where each value was written, even after base files, sweeps and `--set` are merged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace fairshot {

struct TomlValue {
  struct Table {};
  struct List {};

  std::variant<Table, List, bool, std::int64_t, double, std::string> content;
  std::string key;                                      ///< In the table that holds it.
  std::vector<TomlValue> items;                         ///< Of a table or a list, in the order written.
  std::string place;                                    ///< Starts a message: "far.toml:12" or "--set seed".
  std::shared_ptr<const std::filesystem::path> folder;  ///< What a path in it is relative to.
  std::string swept_as;                                 ///< The key of the sweep that put it here, if one did.

  bool is_table() const { return std::holds_alternative<Table>(content); }
  bool is_list() const { return std::holds_alternative<List>(content); }
  const std::string* text() const { return std::get_if<std::string>(&content); }

  /// Null if it is not there.
  const TomlValue* find(std::string_view name) const;
  TomlValue* find(std::string_view name);
  void erase(std::string_view name);

  /// With tables' keys sorted, so that equal values give equal text.
  std::string json() const;
  /// Throws `InputError` with the place.
  [[noreturn]] void refuse(std::string_view complaint) const;
};

/// `file` names the text in places and errors. Throws `InputError`.
TomlValue parse_toml(std::string_view text, const std::filesystem::path& file);

/// A value from a command line: TOML, or else bare text. Throws `InputError`.
TomlValue parse_typed_value(std::string_view text, const std::string& place);

}  // namespace fairshot
