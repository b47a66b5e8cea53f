#include "common/decode_text.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

#include "messages/errors.hpp"

namespace fairshot::harness {

std::string_view TextDecoder::decode(std::string_view piece) {
  using namespace std::string_view_literals;
  if (std::exchange(at_start_, false)) {
    if (piece.starts_with("\xef\xbb\xbf")) return piece.substr(3);
    const bool is_utf32 = piece.starts_with("\xff\xfe\0\0"sv) || piece.starts_with("\0\0\xfe\xff"sv);
    if (is_utf32 || piece.starts_with("\xff\xfe") || piece.starts_with("\xfe\xff")) {
      void* const opened = iconv_open("UTF-8", is_utf32 ? "UTF-32" : "UTF-16");
      if (reinterpret_cast<std::intptr_t>(opened) == -1) throw std::system_error(errno, std::generic_category(), name_);
      converter_.reset(opened, iconv_close);
    }
  }
  if (!converter_) return piece;
  undecoded_ += piece;
  text_.resize(undecoded_.size() / 2 * 3);
  char *from = undecoded_.data(), *to = text_.data();
  std::size_t unread = undecoded_.size(), room = text_.size();
  // EINVAL is for a character that the next piece completes.
  if (iconv(converter_.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1) && errno != EINVAL) {
    throw InputError(name_ + ": the text is not in the encoding that its byte-order mark names");
  }
  undecoded_.erase(0, undecoded_.size() - unread);
  return {text_.data(), to};
}

std::string decode_text(std::string_view bytes, const std::string& name) {
  return std::string(TextDecoder(name).decode(bytes));
}

}  // namespace fairshot::harness
