// Checked reading of a data file. Asking for a key declares it: `DataFile::read` refuses keys that nobody asked for.
#pragma once

#include <deque>
#include <functional>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::sim {

/// A `TableReader` as data files use it: a key is required unless it has a fallback or is a list, numbers are floats,
/// and names may be in any letter case. It is valid within `DataFile::read`, and throws `InputError`.
class Table {
 public:
  bool has(std::string_view key) const { return reader_->any(key) != nullptr; }
  float number(std::string_view key, double min, double max, std::optional<float> fallback = {}) const;
  int whole(std::string_view key, int min, int max, std::optional<int> fallback = {}) const;
  bool flag(std::string_view key, bool fallback) const { return reader_->flag(key).value_or(fallback); }
  std::string text(std::string_view key) const;
  /// A place in `choices`.
  std::size_t choice(std::string_view key, std::span<const std::string_view> choices) const;
  /// Three numbers, each within the range.
  Vec3f vector(std::string_view key, double min, double max, std::optional<Vec3f> fallback = {}) const;
  std::vector<Vec3f> vectors(std::string_view key, double min, double max, std::size_t min_count,
                             std::size_t max_count) const;
  Table table(std::string_view key) const;
  std::vector<Table> tables(std::string_view key, std::size_t min_count, std::size_t max_count) const;

  [[noreturn]] void fail(std::string_view key, std::string_view cause) const { reader_->fail(key, cause); }

 private:
  friend class DataFile;
  /// One for each table of the file that has been opened.
  using Readers = std::deque<std::pair<const TomlValue*, TableReader>>;

  Table(Readers& readers, const TomlValue& table, std::string name);
  template <typename Value, typename Given>
  Value required(std::string_view key, const std::optional<Given>& given, std::optional<Value> fallback = {}) const;
  void require_count(std::string_view key, std::size_t count, std::size_t min_count, std::size_t max_count) const;

  Readers* readers_;
  TableReader* reader_;
};

/// A data file that has not been parsed yet.
struct DataSource {
  std::string path, text;
  friend bool operator==(const DataSource&, const DataSource&) = default;
};

/// A parsed TOML file, which any thread may read.
class DataFile {
 public:
  /// `kinds` are those that it may be; if there are none, any.
  explicit DataFile(const DataSource& source, std::span<const std::string_view> kinds = {});

  const std::string& path() const { return path_; }
  const std::string& kind() const { return kind_; }
  /// The file's own name, without its extension.
  const std::string& name() const { return name_; }

  void read(const std::function<void(const Table&)>& reader) const;

 private:
  std::string path_, kind_, name_;
  std::shared_ptr<const TomlValue> root_;
};

}  // namespace fairshot::sim
