// The key that `serve`, `join` and `token` share.
#pragma once

#include <filesystem>

#include "fairshot/token.hpp"

namespace fairshot::harness {

/// fairshot/key in $XDG_CONFIG_HOME, or else in ~/.config. Throws `InputError` if there is no home.
std::filesystem::path default_key_file();

/// Makes a new key that only its owner can read, unless the file exists. Returns whether it made one.
bool ensure_key_file(const std::filesystem::path& path);

/// Throws `InputError` if it is missing, is no key, or is open to every user.
SecretKey read_key_file(const std::filesystem::path& path);

}  // namespace fairshot::harness
