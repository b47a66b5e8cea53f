#include "play/live/key_file.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "common/decode_text.hpp"
#include "common/descriptor.hpp"
#include "common/files.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {

std::filesystem::path default_key_file() {
  const auto folder = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (const auto config = folder("XDG_CONFIG_HOME"); config.is_absolute()) return config / "fairshot/key";
  if (const auto home = folder("HOME"); home.is_absolute()) return home / ".config/fairshot/key";
  throw InputError("there is no home folder to keep a key in; name a file with --key-file");
}

bool ensure_key_file(const std::filesystem::path& path) {
  if (exists(path)) return false;
  if (path.has_parent_path()) create_directories(path.parent_path());
  // Private from its first moment, and linked into place whole. Of two hosts that start at once, one key wins.
  const std::string failure = path.string() + ": cannot be written";
  std::string draft = path.string() + ".XXXXXX";
  const Descriptor file(mkstemp(draft.data()), failure);
  const std::string text = key_text(random_key()) + "\n";
  const bool made = write(file.get(), text.data(), text.size()) == std::ssize(text) && fsync(file.get()) == 0 &&
                    link(draft.c_str(), path.c_str()) == 0;
  const int cause = errno;
  unlink(draft.c_str());
  if (!made && cause != EEXIST) throw std::system_error(cause, std::generic_category(), failure);
  return made;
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
