// Checked reading of a data file. Asking for a key declares it: `DataFile::read` refuses keys that nobody asked for.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fairshot/playable.hpp"

namespace fairshot::sim {

/// A data file is wrong. The message names the file, the line and the cause.
class DataError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A table of a file, valid within `DataFile::read`. A key is required unless it has a fallback or is a list.
class Table {
 public:
  bool has(std::string_view key) const;
  float number(std::string_view key, double min, double max, std::optional<float> fallback = {}) const;
  int whole(std::string_view key, int min, int max, std::optional<int> fallback = {}) const;
  bool flag(std::string_view key, bool fallback) const;
  std::string text(std::string_view key) const;
  /// A place in `choices`, whatever the letter case.
  std::size_t choice(std::string_view key, std::span<const std::string_view> choices) const;
  /// Three numbers, each within the range.
  Vec3f vector(std::string_view key, double min, double max, std::optional<Vec3f> fallback = {}) const;
  std::vector<Vec3f> vectors(std::string_view key, double min, double max, std::size_t min_count,
                             std::size_t max_count) const;
  Table table(std::string_view key) const;
  std::vector<Table> tables(std::string_view key, std::size_t min_count, std::size_t max_count) const;

  /// Throws a `DataError` at the key's line, or at the table's if it is absent.
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const;

 private:
  friend class DataFile;
  struct Reading;
  Table(Reading& reading, const void* table) : reading_(&reading), table_(table) {}

  Reading* reading_;
  const void* table_;  ///< A `toml::table`, whose header is too slow to include here.
};

/// A parsed TOML file, which any thread may read.
class DataFile {
 public:
  static constexpr std::size_t max_bytes = 1 << 20;

  /// `kinds` are those that it may be; if there are none, any.
  explicit DataFile(const OptionFile& file, std::span<const std::string_view> kinds = {});

  const std::string& path() const { return path_; }
  const std::string& kind() const { return kind_; }
  /// The file's own name, without its extension.
  const std::string& name() const { return name_; }

  void read(const std::function<void(const Table&)>& reader) const;

 private:
  std::string path_, kind_, name_;
  std::shared_ptr<const void> root_;
};

/// Whether two names differ in letter case at most.
bool same_name(std::string_view a, std::string_view b);

}  // namespace fairshot::sim
