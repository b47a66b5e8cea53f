#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace fairshot::harness {

/// A user's file, whole. Throws `InputError` if it cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes beside `path`, and replaces it only on `commit`, so that a failure never leaves half a file.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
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

}  // namespace fairshot::harness
