#include "play/live/private_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>

namespace fairshot::harness {

std::optional<std::filesystem::path> user_folder(const char* variable, const char* fallback) {
  const auto folder = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (const auto chosen = folder(variable); chosen.is_absolute()) return chosen / "fairshot";
  if (const auto home = folder("HOME"); home.is_absolute()) return home / fallback / "fairshot";
  return std::nullopt;
}

std::optional<Descriptor> make_private_file(const std::filesystem::path& path, std::string_view text) {
  if (path.has_parent_path()) create_directories(path.parent_path());
  const std::string failure = path.string() + ": cannot be written";
  std::string draft = path.string() + ".XXXXXX";
  Descriptor file(mkostemp(draft.data(), O_CLOEXEC), failure);
  flock(file.get(), LOCK_EX | LOCK_NB);
  const bool made = write(file.get(), text.data(), text.size()) == std::ssize(text) && fsync(file.get()) == 0 &&
                    link(draft.c_str(), path.c_str()) == 0;
  const int cause = errno;
  unlink(draft.c_str());
  if (made) return file;
  if (cause != EEXIST) throw std::system_error(cause, std::generic_category(), failure);
  return std::nullopt;
}

}  // namespace fairshot::harness
