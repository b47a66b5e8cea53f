// Files that hold secrets.
#pragma once

#include <filesystem>
#include <optional>

#include "common/descriptor.hpp"

namespace fairshot::harness {

/// fairshot in the folder that an XDG `variable` names, or else in `fallback` under the home folder, if there is one.
std::optional<std::filesystem::path> user_folder(const char* variable, const char* fallback);

/// Makes a file that only its owner can read from its first moment, and that appears whole and already locked with
/// `flock`. Absent if the path is taken. Throws `std::system_error`.
std::optional<Descriptor> make_private_file(const std::filesystem::path& path, std::string_view text);

}  // namespace fairshot::harness
