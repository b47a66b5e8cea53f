#include "play/live/key_file.hpp"

#include <fmt/format.h>

#include "common/decode_text.hpp"
#include "common/files.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/live/private_file.hpp"

namespace fairshot::harness {

std::filesystem::path default_key_file() {
  if (const auto folder = user_folder("XDG_CONFIG_HOME", ".config")) return *folder / "key";
  throw InputError("there is no home folder to keep a key in; name a file with --key-file");
}

bool ensure_key_file(const std::filesystem::path& path) {
  // Of two hosts that start at once, one key wins.
  return !exists(path) && make_private_file(path, key_text(random_key()) + "\n");
}

SecretKey read_key_file(const std::filesystem::path& path) {
  using std::filesystem::perms;
  constexpr std::size_t max_key_file_bytes = 4096;
  std::error_code ignored;
  const auto file = status(path, ignored);
  if (file.type() == std::filesystem::file_type::not_found) {
    throw InputError(
        fmt::format("{}: there is no key; `fairshot serve` makes one when it first starts", path.string()));
  }
  const auto key =
      value_or_throw<InputError>(parse_key(decode_text(read_file(path, max_key_file_bytes))), path.string());
  if ((file.permissions() & (perms::others_read | perms::others_write)) != perms::none) {
    throw InputError(fmt::format("{}: the key is open to every user of this machine; run chmod 600 {}", path.string(),
                                 shell_word(path.string())));
  }
  return key;
}

}  // namespace fairshot::harness
