#include "play/match/option_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/files.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {

std::vector<OptionFile> read_option_files(const std::filesystem::path& path) {
  constexpr std::size_t max_files = 200, max_entries = 10'000, max_file_bytes = 1 << 18;
  std::error_code error;
  if (!is_directory(path, error)) return {{path.string(), read_file(path, max_file_bytes)}};
  std::vector<OptionFile> files;
  std::size_t entries = 0;
  for (std::filesystem::recursive_directory_iterator entry(path, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (++entries > max_entries || files.size() > max_files) break;
    std::string extension = entry->path().extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    // Editors and archivers leave hidden companions with the same extension.
    if (extension != ".toml" || entry->path().filename().string().starts_with('.')) continue;
    files.push_back({entry->path().string(), read_file(entry->path(), max_file_bytes)});
  }
  if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
  if (files.empty() || files.size() > max_files || entries > max_entries) {
    throw InputError(fmt::format("{}: must hold 1 to {} .toml files, among at most {} entries", path.string(),
                                 max_files, max_entries));
  }
  std::ranges::sort(files, {}, &OptionFile::path);
  return files;
}

void OptionTable::set(std::string key, TomlValue value) {
  values.erase(key);
  value.key = std::move(key);
  const auto place = std::ranges::lower_bound(values.items, value.key, {}, &TomlValue::key);
  values.items.insert(place, std::move(value));
}

TableOptions::TableOptions(const OptionTable& table, const std::string& table_name)
    : table_(table), reader_(&table.values, table_name, table_name + ".") {}

template <typename Value, typename Read>
Value TableOptions::answer(Value fallback, Read read) {
  try {
    return read().value_or(fallback);
  } catch (const InputError&) {
    if (!fault_) fault_ = std::current_exception();
    return fallback;
  }
}

double TableOptions::number(std::string_view key, double fallback, double min, double max) {
  return answer(fallback, [&] { return reader_.number(key, min, max); });
}

std::int64_t TableOptions::whole(std::string_view key, std::int64_t fallback, std::int64_t min, std::int64_t max) {
  return answer(fallback, [&] { return reader_.whole(key, min, max); });
}

bool TableOptions::flag(std::string_view key, bool fallback) {
  return answer(fallback, [&] { return reader_.flag(key); });
}

Vec3d TableOptions::vector(std::string_view key, Vec3d fallback, double max_length) {
  return answer(fallback, [&] {
    const std::optional<Vec3d> value = reader_.vector(key, -max_length, max_length);
    if (value && length(*value) > max_length) {
      reader_.refuse(key, fmt::format("a vector [x, y, z] no longer than {}", max_length));
    }
    return value;
  });
}

std::size_t TableOptions::choice(std::string_view key, std::span<const std::string> choices) {
  return answer(std::size_t{0}, [&] { return reader_.choice(key, choices); });
}

std::vector<OptionFile> TableOptions::files(std::string_view key) {
  return answer(std::vector<OptionFile>{}, [&]() -> std::optional<std::vector<OptionFile>> {
    if (reader_.any(key) == nullptr) return std::nullopt;
    if (key != files_key || table_.files.empty()) reader_.refuse(key, "the path of a file or folder, in quotes");
    return table_.files;
  });
}

std::shared_ptr<const std::vector<MotionClip>> TableOptions::motion() {
  return answer(table_.motion.clips, [&] {
    reader_.any(motion_key);
    if (!table_.motion.clips) reader_.refuse(motion_key, "the path of a CSV file of clips, in quotes");
    return std::optional(table_.motion.clips);
  });
}

void TableOptions::finish() const {
  if (fault_) std::rethrow_exception(fault_);
  reader_.finish();
}

}  // namespace fairshot::harness
