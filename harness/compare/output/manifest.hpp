// What Fairshot wrote in a folder, so that it replaces nothing else.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace fairshot::harness {

inline constexpr std::string_view manifest_name = "fairshot-files.json";

/// For each name that `recording_name` gave, the name that the recording got. Both are relative to the results folder.
using RecordingNames = std::map<std::string, std::string>;

struct Manifest {
  std::map<std::string, std::string> digests;  ///< By path within the folder.
  RecordingNames recordings;                   ///< Those of the folder's present results.

  /// Whether `folder / name` is a plain file that is still as it was written.
  bool vouches_for(const std::filesystem::path& folder, const std::string& name) const;
};

/// A folder without one, as the first release left them, gets one of the files that can be told by their contents.
/// Throws `InputError`.
Manifest read_manifest(const std::filesystem::path& folder);
void write_manifest(const std::filesystem::path& folder, const Manifest& manifest);

std::string file_digest(const std::filesystem::path& file);
/// Whether `file` is a web page of Fairshot's. `kind` is "report" or "replay".
bool is_own_page(const std::filesystem::path& file, std::string_view kind);

}  // namespace fairshot::harness
