#include "rooms/model_folder.hpp"

#include <fmt/format.h>

#include "common/decode_text.hpp"
#include "common/files.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::playground {
namespace {

constexpr std::size_t max_table_bytes = 4 << 20, max_table_entries = 1000;

Json entries_json(const std::map<std::string, ModelEntry>& table) {
  Json json = Json::object();
  for (const auto& [key, entry] : table) json[key] = model_entry_json(entry);
  return json;
}

Json file_json(const std::map<std::string, ModelEntry>& table) {
  return {{"format", model_table_format}, {"models", entries_json(table)}};
}

/// Saving writes the whole table again, which would lose a misspelt key without a word.
void refuse_keys_not_in(const Json& known, const Json& given) {
  std::vector<std::string> names;
  for (const auto& item : known.items()) names.push_back(item.key());
  for (const auto& item : given.items()) {
    if (!known.contains(item.key()))
      throw InputError(fmt::format("'{}' is not a key{}", item.key(), suggestion(item.key(), names)));
  }
}

}  // namespace

ModelFolder::ModelFolder(std::filesystem::path folder) : folder_(std::move(folder)), table_(read_table()) {}

ModelFolder::Table ModelFolder::read_table() const {
  Table table;
  if (std::error_code ignored; !exists(table_path(), ignored)) return table;
  std::string place = table_path().string();
  const std::string text = harness::decode_text(harness::read_file(table_path(), max_table_bytes), place);
  try {
    const Json json = Json::parse(text);
    if (!json.contains("format") || !json.contains("models") || !json["models"].is_object()) {
      throw InputError("it is not a table of models, which has the keys 'format' and 'models'");
    }
    if (json["format"] != model_table_format) {
      throw InputError(fmt::format("its format must be {}, which is all that this release reads", model_table_format));
    }
    refuse_keys_not_in(file_json({}), json);
    for (const auto& item : json["models"].items()) {
      place = fmt::format("{}: '{}'", table_path().string(), item.key());
      table[item.key()] = read_model_entry(item.value());
      refuse_keys_not_in(model_entry_json({}), item.value());
    }
  } catch (const std::exception& error) {
    throw InputError(place + ": " + error.what());
  }
  return table;
}

std::vector<std::string> ModelFolder::files() const {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::filesystem::path& path = entry.path();
    if (same_name(path.extension().string(), ".glb") && harness::is_plain_file(path)) names.push_back(path.filename());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<std::filesystem::path> ModelFolder::find(std::string_view name) const {
  return std::ranges::count(files(), name) > 0 ? std::optional(folder_ / name) : std::nullopt;
}

Json ModelFolder::table_json() const { return entries_json(table_); }

void ModelFolder::save(const SaveModelRequest& request) {
  if (request.key.empty()) throw InputError("'key' must name a model");
  if (request.entry && !request.entry->file.empty() && !find(request.entry->file)) {
    throw InputError(fmt::format("{} has no such .glb file", folder_.string()));
  }
  Table table = read_table();
  table.erase(request.key);
  if (request.entry) table[request.key] = *request.entry;
  if (table.size() > max_table_entries)
    throw InputError(fmt::format("the table has {} entries already", max_table_entries));
  std::error_code ignored;
  create_directories(folder_, ignored);
  harness::write_named_file(table_path(), file_json(table).dump(2) + '\n');
  table_ = std::move(table);
}

}  // namespace fairshot::playground
