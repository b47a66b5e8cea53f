#include "harness/support/decode_text.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <cstdint>

namespace fairshot::harness {

std::string decode_text(std::string_view bytes) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  std::string text;
  icu::UnicodeString(bytes.data() + mark, size - mark, encoding != nullptr ? encoding : "UTF-8").toUTF8String(text);
  return text;
}

}  // namespace fairshot::harness
