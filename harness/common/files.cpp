#include "common/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "messages/errors.hpp"

namespace fairshot::harness {

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string text;
  // In pieces, because a pipe has no size to check first.
  read_in_pieces(path, [&](std::string_view piece) {
    text += piece;
    if (text.size() > max_bytes) {
      throw InputError(fmt::format("{}: the file is over the limit of {} bytes", path.string(), max_bytes));
    }
  });
  return text;
}

void read_in_pieces(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
  std::ifstream stream(path, std::ios::binary);
  std::array<char, 1 << 16> piece;
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    take({piece.data(), static_cast<std::size_t>(stream.gcount())});
  }
  if (!stream.eof()) throw InputError(fmt::format("{}: cannot be read: {}", path.string(), std::strerror(errno)));
}

bool is_plain_file(const std::filesystem::path& path) { return is_regular_file(symlink_status(path)); }

std::filesystem::path link_target(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int links = 0; is_symlink(symlink_status(path)); ++links) {
    if (links == most_links) throw InputError(path.string() + ": its symbolic links form a loop");
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

AtomicFile::AtomicFile(const std::filesystem::path& path)
    : path_(link_target(path)), draft_(fmt::format("{}.{}.part", path_.string(), getpid())) {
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
  if (exists(path_)) permissions(draft_, status(path_).permissions());
  std::filesystem::rename(draft_, path_);
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  AtomicFile file(path);
  file.stream() << text;
  file.commit();
}

void write_named_file(const std::filesystem::path& path, std::string_view text) {
  try {
    // Renaming over a read-only file would succeed.
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw std::system_error(errno, std::generic_category());
    write_file(path, text);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot be written: {}", path.string(), error.code().message()));
  }
}

}  // namespace fairshot::harness
