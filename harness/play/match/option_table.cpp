#include "play/match/option_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/files.hpp"
#include "common/input_error.hpp"
#include "common/text.hpp"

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

TableOptions::TableOptions(const OptionTable& table, std::string table_name, std::string place)
    : table_(table), table_name_(std::move(table_name)), place_(std::move(place)) {}

double TableOptions::number(std::string_view key, double fallback, double min, double max) {
  const OptionValue* given = ask(key);
  if (given == nullptr) return fallback;
  std::optional<double> value;
  if (const auto* real = std::get_if<double>(&given->value)) value = *real;
  if (const auto* integer = std::get_if<std::int64_t>(&given->value)) value = static_cast<double>(*integer);
  if (value && *value >= min && *value <= max) return *value;
  refuse(key, *given, fmt::format("a number from {} to {}", min, max));
  return fallback;
}

std::int64_t TableOptions::whole(std::string_view key, std::int64_t fallback, std::int64_t min, std::int64_t max) {
  const OptionValue* given = ask(key);
  if (given == nullptr) return fallback;
  std::optional<std::int64_t> value;
  if (const auto* integer = std::get_if<std::int64_t>(&given->value)) value = *integer;
  const auto* real = std::get_if<double>(&given->value);
  if (real != nullptr && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
    value = static_cast<std::int64_t>(*real);
  }
  if (value && *value >= min && *value <= max) return *value;
  refuse(key, *given, fmt::format("a whole number from {} to {}", min, max));
  return fallback;
}

bool TableOptions::flag(std::string_view key, bool fallback) {
  const OptionValue* given = ask(key);
  if (given == nullptr) return fallback;
  if (const auto* value = std::get_if<bool>(&given->value)) return *value;
  refuse(key, *given, "true or false");
  return fallback;
}

Vec3d TableOptions::vector(std::string_view key, Vec3d fallback, double max_length) {
  const OptionValue* given = ask(key);
  if (given == nullptr) return fallback;
  if (const auto* list = std::get_if<std::vector<double>>(&given->value); list != nullptr && list->size() == 3) {
    const Vec3d value{(*list)[0], (*list)[1], (*list)[2]};
    if (length(value) <= max_length) return value;
  }
  refuse(key, *given, fmt::format("a vector [x, y, z] no longer than {}", max_length));
  return fallback;
}

std::size_t TableOptions::choice(std::string_view key, std::span<const std::string> choices) {
  const OptionValue* given = ask(key);
  if (given == nullptr) return 0;
  const auto* name = std::get_if<std::string>(&given->value);
  if (name == nullptr) {
    refuse(key, *given, "a name in quotes" + suggestion("", choices));
    return 0;
  }
  const auto found = std::ranges::find(choices, *name);
  if (found != choices.end()) return found - choices.begin();
  refuse(key, *given, fmt::format("a known name, not '{}'{}", *name, suggestion(*name, choices)));
  return 0;
}

std::vector<OptionFile> TableOptions::files(std::string_view key) {
  const OptionValue* given = ask(key);
  if (given == nullptr) return {};
  if (given->files.empty()) refuse(key, *given, "the path of a file or folder, in quotes");
  return given->files;
}

std::shared_ptr<const std::vector<MotionClip>> TableOptions::motion() {
  const OptionValue missing{.place = place_};
  const OptionValue* given = ask(motion_key);
  if (given == nullptr) given = &missing;
  if (!given->motion) refuse(motion_key, *given, "the path of a CSV file of clips, in quotes");
  return given->motion;
}

void TableOptions::finish() const {
  if (!fault_.empty()) throw InputError(fault_);
  for (const auto& [key, given] : table_) {
    if (std::ranges::find(asked_, key) != asked_.end()) continue;
    throw InputError(fmt::format("{}: unknown key '{}' in {}{}", given.place, key, table_name_,
                                 asked_.empty() ? ", which takes none here" : suggestion(key, asked_)));
  }
}

const OptionValue* TableOptions::ask(std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.emplace_back(key);
  const auto found = table_.find(key);
  return found == table_.end() ? nullptr : &found->second;
}

void TableOptions::refuse(std::string_view key, const OptionValue& given, std::string_view wanted) {
  if (fault_.empty()) fault_ = fmt::format("{}: {}.{} must be {}", given.place, table_name_, key, wanted);
}

}  // namespace fairshot::harness
