#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace fairshot::harness {

/// A user's file, whole. Throws `InputError` if it cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The same in flat memory, for a file of any size.
void read_in_pieces(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);

/// A regular file, and not a link to one.
bool is_plain_file(const std::filesystem::path& path);
/// Where a chain of symbolic links ends, whether or not anything is there.
std::filesystem::path link_target(std::filesystem::path path);

/// Writes beside `path`, and replaces it only on `commit`, so that a failure never leaves half a file. It writes
/// through a symbolic link, and keeps a file's permissions.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  std::ostream& stream() { return stream_; }
  void commit();

 private:
  std::filesystem::path path_, draft_;
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view text);
/// For a file that the user named. Makes nothing but that file, and throws `InputError` if it cannot.
void write_named_file(const std::filesystem::path& path, std::string_view text);

}  // namespace fairshot::harness
