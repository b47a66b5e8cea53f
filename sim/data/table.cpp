#include "data/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fairshot::sim {
namespace {

constexpr int data_format = 1;

}  // namespace

Table::Table(Readers& readers, const TomlValue& table, std::string name) : readers_(&readers) {
  const auto open = std::ranges::find(readers, &table, &Readers::value_type::first);
  reader_ =
      &(open != readers.end() ? *open : readers.emplace_back(&table, TableReader(&table, std::move(name)))).second;
}

template <typename Value, typename Given>
Value Table::required(std::string_view key, const std::optional<Given>& given, std::optional<Value> fallback) const {
  if (!given && !fallback) fail(key, "is missing");
  return given ? static_cast<Value>(*given) : *fallback;
}

void Table::require_count(std::string_view key, std::size_t count, std::size_t min_count, std::size_t max_count) const {
  if (count < min_count || count > max_count) {
    reader_->refuse(key, fmt::format("a list of {} to {} items", min_count, max_count));
  }
}

float Table::number(std::string_view key, double min, double max, std::optional<float> fallback) const {
  return required(key, reader_->number(key, min, max), fallback);
}

int Table::whole(std::string_view key, int min, int max, std::optional<int> fallback) const {
  return required(key, reader_->whole(key, min, max), fallback);
}

std::string Table::text(std::string_view key) const { return required<std::string>(key, reader_->text(key)); }

std::size_t Table::choice(std::string_view key, std::span<const std::string_view> choices) const {
  const std::vector<std::string> names(choices.begin(), choices.end());
  return required<std::size_t>(key, reader_->choice(key, names, LetterCase::any));
}

Vec3f Table::vector(std::string_view key, double min, double max, std::optional<Vec3f> fallback) const {
  return required(key, reader_->vector(key, min, max), fallback);
}

std::vector<Vec3f> Table::vectors(std::string_view key, double min, double max, std::size_t min_count,
                                  std::size_t max_count) const {
  const std::vector<Vec3d> found = reader_->vectors(key, min, max);
  require_count(key, found.size(), min_count, max_count);
  return {found.begin(), found.end()};
}

Table Table::table(std::string_view key) const {
  const TomlValue* inner = reader_->table(key);
  if (inner == nullptr) fail(key, "is missing");
  return {*readers_, *inner, std::string(key)};
}

std::vector<Table> Table::tables(std::string_view key, std::size_t min_count, std::size_t max_count) const {
  const std::span<const TomlValue> items = reader_->tables(key);
  require_count(key, items.size(), min_count, max_count);
  std::vector<Table> found;
  for (const TomlValue& item : items) found.push_back({*readers_, item, fmt::format("[[{}]]", key)});
  return found;
}

DataFile::DataFile(const DataSource& source, std::span<const std::string_view> kinds)
    : path_(source.path),
      name_(std::filesystem::path(source.path).stem().string()),
      root_(std::make_shared<const TomlValue>(parse_toml(source.text, source.path))) {
  Table::Readers readers;
  const Table root(readers, *root_, "a data file");
  if (root.whole("format", 1, 1000, data_format) > data_format) root.fail("format", "is newer than this release reads");
  kind_ = kinds.empty() ? root.text("kind") : kinds[root.choice("kind", kinds)];
}

void DataFile::read(const std::function<void(const Table&)>& reader) const {
  Table::Readers readers;
  const Table root(readers, *root_, fmt::format("a file of kind '{}'", kind_));
  // The constructor has read these.
  for (const std::string_view key : {"format", "kind"}) root.has(key);
  reader(root);
  for (const auto& [table, opened] : readers) opened.finish();
}

}  // namespace fairshot::sim
