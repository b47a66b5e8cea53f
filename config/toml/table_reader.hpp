// The one reader of declared keys. Scenarios, thresholds, the options of games and bots, and data files all use it.
#pragma once

#include <optional>
#include <span>

#include "fairshot/math.hpp"
#include "toml/toml_value.hpp"

namespace fairshot {

enum class LetterCase : std::uint8_t { exact, any };

/// Takes typed values from a table. Asking for a key declares it, and `finish` refuses the keys that nobody asked for.
/// An absent key gives nothing, and a bad value throws `InputError`.
class TableReader {
 public:
  /// Null reads as an empty table. The others are for messages: `name` is the table's, as in "[netcode]", and
  /// `key_prefix` goes before the key of a bad value.
  TableReader(const TomlValue* table, std::string name, std::string key_prefix = {});

  const TomlValue* any(std::string_view key);
  const TomlValue* table(std::string_view key);
  /// The items of a list of tables, each still to be checked by a reader of its own.
  std::span<const TomlValue> tables(std::string_view key);

  std::optional<double> number(std::string_view key, double min, double max);
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t min, std::int64_t max);
  std::optional<bool> flag(std::string_view key);
  /// Any text that is not empty.
  std::optional<std::string> text(std::string_view key);
  /// One short line of text.
  std::optional<std::string> name(std::string_view key);
  /// A place in `choices`.
  std::optional<std::size_t> choice(std::string_view key, std::span<const std::string> choices,
                                    LetterCase letter_case = LetterCase::exact);
  /// Three numbers, each within the range.
  std::optional<Vec3d> vector(std::string_view key, double min, double max);
  /// A list of such vectors.
  std::vector<Vec3d> vectors(std::string_view key, double min, double max);

  /// Throws `InputError` for the value of `key`: "KEY must be `wanted`, not VALUE", or that it is missing.
  [[noreturn]] void refuse(std::string_view key, std::string_view wanted) const;
  /// Throws `InputError`: "KEY `complaint`", at the key's place, or at the table's if the key is absent.
  [[noreturn]] void fail(std::string_view key, std::string_view complaint) const;
  /// `hint` is added to the complaint about a key that is not this table's.
  void finish(std::string (*hint)(std::string_view key) = nullptr) const;

 private:
  const TomlValue* table_;
  std::string name_, key_prefix_;
  std::vector<std::string> asked_;
};

/// A whole or real number's value.
std::optional<double> number_in(const TomlValue& value);
/// Throws `InputError`: "KEY must be `wanted`, not VALUE".
[[noreturn]] void refuse_value(const TomlValue& value, std::string_view wanted);

}  // namespace fairshot
