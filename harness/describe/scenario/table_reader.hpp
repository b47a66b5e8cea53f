#pragma once

#include <optional>
#include <span>

#include "describe/scenario/document.hpp"
#include "fairshot/math.hpp"

namespace fairshot::harness {

/// Takes typed values from a table. Asking for a key declares it, and `finish` refuses the keys that nobody asked for.
/// An absent key gives nothing, and a bad value throws `InputError`.
class TableReader {
 public:
  /// Null reads as an empty table. `name` is for messages: "[netcode]".
  TableReader(const TomlValue* table, std::string name);

  const TomlValue* any(std::string_view key);
  const TomlValue* table(std::string_view key);
  /// The items of a list of tables, each still to be checked by a reader of its own.
  std::span<const TomlValue> tables(std::string_view key);

  std::optional<double> number(std::string_view key, double min, double max);
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t min, std::int64_t max);
  std::optional<bool> flag(std::string_view key);
  /// One short line of text.
  std::optional<std::string> name(std::string_view key);
  /// A place in `choices`.
  std::optional<std::size_t> choice(std::string_view key, std::span<const std::string> choices);
  std::optional<Vec3d> vector(std::string_view key, double max_part);

  /// `hint` is added to the complaint about a key that is not this table's.
  void finish(std::string (*hint)(std::string_view key) = nullptr) const;

 private:
  const TomlValue* table_;
  std::string name_;
  std::vector<std::string> asked_;
};

/// A whole or real number's value.
std::optional<double> number_in(const TomlValue& value);
/// Throws `InputError`: "KEY must be `wanted`, not VALUE".
[[noreturn]] void refuse_value(const TomlValue& value, std::string_view wanted);

}  // namespace fairshot::harness
