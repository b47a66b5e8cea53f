#include "play/recording/container.hpp"

#include <capnp/serialize.h>
#include <fmt/format.h>
#include <zstd.h>

#include <cstring>

#include "messages/errors.hpp"

namespace fairshot::harness {

EntryPacker::EntryPacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

std::string_view EntryPacker::pack(std::string_view entries) {
  packed_.resize(ZSTD_compressBound(entries.size()));
  const std::size_t size =
      ZSTD_compress2(context_.get(), packed_.data(), packed_.size(), entries.data(), entries.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  return {packed_.data(), size};
}

EntryUnpacker::EntryUnpacker(std::istream& file, std::string source)
    : file_(file), source_(std::move(source)), context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {}

void EntryUnpacker::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}: near byte {}: {}", source_, file_bytes_, cause));
}

std::size_t EntryUnpacker::unpack(std::span<std::byte> into) {
  ZSTD_outBuffer output{into.data(), into.size(), 0};
  while (output.pos < output.size) {
    if (packed_used_ == packed_.size()) {
      packed_.resize(1 << 14);
      file_.read(packed_.data(), static_cast<std::streamsize>(packed_.size()));
      if (file_.bad()) throw InputError(fmt::format("{}: cannot be read: {}", source_, std::strerror(errno)));
      packed_.resize(static_cast<std::size_t>(file_.gcount()));
      packed_used_ = 0;
    }
    const std::size_t had = output.pos;
    ZSTD_inBuffer input{packed_.data(), packed_.size(), packed_used_};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_isError(status) != 0) {
      refuse(fmt::format("it is not a Fairshot recording, or is damaged ({})", ZSTD_getErrorName(status)));
    }
    file_bytes_ += input.pos - packed_used_;
    packed_used_ = input.pos;
    in_frame_ = status != 0;
    at_end_ = packed_.empty() && output.pos == had;
    if (at_end_ || !in_frame_) break;
  }
  return output.pos;
}

bool EntryUnpacker::read_words(std::size_t count) {
  words_.resize(words_.size() + count);
  std::span<std::byte> left = std::as_writable_bytes(std::span(words_).last(count));
  while (!left.empty() && !at_end_) left = left.subspan(unpack(left));
  return left.empty();
}

std::span<const std::uint64_t> EntryUnpacker::next() {
  words_.clear();
  // Each part of the segment table that is read tells more of the message's size.
  for (std::size_t size = 1; size > words_.size();) {
    if (size > max_entry_bytes / sizeof(capnp::word)) {
      refuse(fmt::format("it is not a Fairshot recording, or has an entry over the limit of {} MiB",
                         max_entry_bytes >> 20));
    }
    if (!read_words(size - words_.size())) return {};
    size = capnp::expectedSizeInWordsFromPrefix({reinterpret_cast<const capnp::word*>(words_.data()), words_.size()});
  }
  return words_;
}

void EntryUnpacker::check_frame() {
  std::vector<std::byte> skipped(1 << 16);
  while (in_frame_ && !at_end_) unpack(skipped);
}

}  // namespace fairshot::harness
