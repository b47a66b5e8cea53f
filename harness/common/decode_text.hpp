// A file's bytes as text. Nothing is guessed: a file whose byte-order mark says UTF-16 or UTF-32 is converted to UTF-8,
// and any other keeps its bytes, so that names in a code page stay as they were written. The mark is dropped.
// It is read here because iconv must be told the encoding, and decoders that find it themselves replace or guess at the
// bytes of a code page, which can make two names one.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace fairshot::harness {

/// For a file that is read in pieces.
class TextDecoder {
 public:
  /// `name` starts errors.
  explicit TextDecoder(std::string name) : name_(std::move(name)) {}

  /// The text lasts until the next call, and no longer than `piece`. Throws `InputError`.
  std::string_view decode(std::string_view piece);

 private:
  std::string name_, undecoded_, text_;
  bool at_start_ = true;
  std::shared_ptr<void> converter_;
};

std::string decode_text(std::string_view bytes, const std::string& name = "the file");

}  // namespace fairshot::harness
