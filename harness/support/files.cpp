#include "harness/support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "harness/support/input_error.hpp"

namespace fairshot::harness {

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream stream(path, std::ios::binary);
  std::string text;
  // In pieces, because a pipe has no size to check first.
  std::array<char, 1 << 16> piece;
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    text.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > max_bytes) {
      throw InputError(fmt::format("{}: the file is over the limit of {} bytes", path.string(), max_bytes));
    }
  }
  if (!stream.eof()) throw InputError(fmt::format("{}: cannot be read: {}", path.string(), std::strerror(errno)));
  return text;
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), draft_(fmt::format("{}.{}.part", path_.string(), getpid())) {
  stream_.open(draft_, std::ios::binary);
  if (!stream_) throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot be written");
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  std::filesystem::remove(draft_, ignored);
}

void AtomicFile::commit() {
  stream_.close();
  if (!stream_) throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot be written");
  std::filesystem::rename(draft_, path_);
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  AtomicFile file(path);
  file.stream() << text;
  file.commit();
}

}  // namespace fairshot::harness
