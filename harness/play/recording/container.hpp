// A recording's outer layer: Cap'n Proto messages in Zstandard frames.
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace fairshot::harness {

inline constexpr std::string_view recording_extension = ".fsrec";
inline constexpr std::size_t max_entry_bytes = 64 << 20;
/// A round's entry comes at most this long after its flight could have ended.
inline constexpr double latest_verdict_s = 15;

class EntryPacker {
 public:
  EntryPacker();
  /// One frame, with a checksum. A recording is any number of them. Valid until the next call.
  std::string_view pack(std::string_view entries);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
  std::string packed_;
};

/// Reads in flat memory. Throws `InputError`, naming `source`, for what is not a recording or is damaged.
class EntryUnpacker {
 public:
  EntryUnpacker(std::istream& file, std::string source);

  /// The next message. Empty at the end of the file, wherever that falls. Valid until the next call.
  std::span<const std::uint64_t> next();
  /// Reads on to the end of the frame, so that its checksum has vouched for all that `next` gave.
  void check_frame();
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  bool read_words(std::size_t count);
  /// Returns how many bytes it gave, which is short only at the end of the file or of a frame.
  std::size_t unpack(std::span<std::byte> into);

  std::istream& file_;
  std::string source_;
  std::shared_ptr<ZSTD_DCtx_s> context_;
  std::vector<char> packed_;
  std::size_t packed_used_ = 0;
  std::uint64_t file_bytes_ = 0;
  bool in_frame_ = false, at_end_ = false;
  std::vector<std::uint64_t> words_;
};

}  // namespace fairshot::harness
