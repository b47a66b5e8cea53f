#pragma once

#include <string>
#include <string_view>

namespace fairshot::harness {

/// A file's bytes as valid UTF-8. A byte-order mark names the encoding and is dropped; without one it is UTF-8.
std::string decode_text(std::string_view bytes);

}  // namespace fairshot::harness
