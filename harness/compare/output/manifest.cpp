#include "compare/output/manifest.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "common/files.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

namespace fs = std::filesystem;

constexpr int manifest_format = 1;
constexpr std::size_t max_manifest_bytes = std::size_t{1} << 28;

/// Empty for anything but a plain file.
std::string opening_of(const fs::path& file) {
  if (!is_plain_file(file)) return "";
  std::string text(1 << 20, '\0');
  std::ifstream stream(file, std::ios::binary);
  text.resize(static_cast<std::size_t>(stream.read(text.data(), std::ssize(text)).gcount()));
  return text;
}

std::vector<std::string> files_matching(const fs::path& folder, const char* subfolder, const char* pattern) {
  std::vector<std::string> names;
  if (!is_directory(symlink_status(folder / subfolder))) return names;
  for (const fs::path& file : fs::directory_iterator(folder / subfolder)) {
    const bool matches = fnmatch(pattern, file.filename().c_str(), FNM_EXTMATCH) == 0;
    if (matches && is_plain_file(file)) names.push_back(subfolder / file.filename());
  }
  return names;
}

Manifest manifest_by_contents(const fs::path& folder) {
  Manifest manifest;
  const auto add = [&](const std::string& name) { manifest.digests[name] = file_digest(folder / name); };
  const auto add_if_it_opens = [&](const char* name, std::string_view opening) {
    if (opening_of(folder / name).starts_with(opening)) add(name);
  };
  constexpr std::string_view junit_opening = "<?xml version=\"1.0\"?>\n<testsuites name=\"fairshot\"";
  add_if_it_opens("details.json", R"({"format":1,"cases":[)");
  add_if_it_opens("junit.xml", junit_opening);
  add_if_it_opens("summary.md", "## Fairshot\n\n**");
  add_if_it_opens("timing.json", "{\n  \"format\": 1,\n  \"jobs\"");
  if (is_own_page(folder / "report.html", "report")) add("report.html");
  // Each of these may be a copy that someone keeps, such as a baseline, unless it stands with its fellows.
  if (manifest.digests.size() < 2) manifest.digests.clear();
  if (!manifest.digests.empty()) add_if_it_opens("summary.json", "{\n  \"format\": 1,\n  \"metrics_version\"");

  // Results of `score` have no suite, and a shots.csv beside them is the log that was scored.
  const bool is_played = manifest.digests.contains("summary.json") &&
                         opening_of(folder / "summary.json").find("\n  \"suite\": \"\",") == std::string::npos;
  if (is_played) {
    add_if_it_opens("shots.csv", "case,seed,shooter,round,fire_tick,seen_target,registered_target,true_target,");
    for (const std::string& name : files_matching(folder, "clips", "clip-+([0-9a-f])-+([0-9])-+([0-9]).fsrec")) {
      add(name);
    }
    for (const std::string& name : files_matching(folder, "recordings", "+([0-9])-*seed-+([0-9]).fsrec")) {
      manifest.recordings[name] = name;
    }
  }

  add_if_it_opens("gate.json", "{\n  \"format\": 1,\n  \"passed\"");
  add_if_it_opens("gate.md", "## Fairshot gate\n\n**");
  add_if_it_opens("gate.xml", junit_opening);
  if (is_own_page(folder / "gate.html", "report")) add("gate.html");
  return manifest;
}

/// A manifest may come from anywhere, with a CI artefact, and must not reach beyond its folder.
bool is_within_folder(const std::string& name) {
  return fnmatch("?(clips/|recordings/)[!./]*([!/])", name.c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace

bool Manifest::vouches_for(const fs::path& folder, const std::string& name) const {
  const auto digest = digests.find(name);
  return digest != digests.end() && is_plain_file(folder / name) && digest->second == file_digest(folder / name);
}

Manifest read_manifest(const fs::path& folder) {
  const fs::path file = folder / manifest_name;
  if (!exists(symlink_status(file))) return manifest_by_contents(folder);
  const auto damaged = [&](std::string_view cause) {
    return InputError(fmt::format("{}: it is damaged, and can be removed: {}", file.string(), cause));
  };
  Manifest manifest;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(file, max_manifest_bytes));
    if (json.at("format").get<int>() > manifest_format) {
      throw InputError(file.string() + ": a later release of Fairshot wrote it");
    }
    json.at("files").get_to(manifest.digests);
    json.at("recordings").get_to(manifest.recordings);
  } catch (const nlohmann::json::exception& error) {
    throw damaged(error.what());
  }
  const auto is_sound = [](auto& entry) { return is_within_folder(entry.first) && is_within_folder(entry.second); };
  if (!std::ranges::all_of(manifest.digests, is_sound) || !std::ranges::all_of(manifest.recordings, is_sound)) {
    throw damaged("it names a file outside its folder");
  }
  return manifest;
}

void write_manifest(const fs::path& folder, const Manifest& manifest) {
  const nlohmann::json json = {
      {"format", manifest_format}, {"files", manifest.digests}, {"recordings", manifest.recordings}};
  write_file(folder / manifest_name, json.dump(2) + '\n');
}

std::string file_digest(const fs::path& file) {
  XXH64_hash_t digest = 0;
  read_in_pieces(file,
                 [&](std::string_view piece) { digest = XXH3_64bits_withSeed(piece.data(), piece.size(), digest); });
  return fmt::format("{:016x}", digest);
}

bool is_own_page(const fs::path& file, std::string_view kind) {
  const std::string opening = opening_of(file);
  return opening.starts_with("<!doctype html>\n") &&
         opening.find(fmt::format("\n<body data-page=\"{}\"", kind)) != std::string::npos;
}

}  // namespace fairshot::harness
