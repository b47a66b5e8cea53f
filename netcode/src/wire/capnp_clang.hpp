// Cap'n Proto 0.9 leaves these two for C++20 to derive, which Clang 16 and later rightly do not, so its own blob.h
// fails to compile. netcode/CMakeLists.txt includes this first, in generated code too.
#pragma once

#include <kj/string.h>

namespace kj {

inline bool operator==(const char* a, const StringPtr& b) { return b == StringPtr(a); }
inline bool operator!=(const char* a, const StringPtr& b) { return b != StringPtr(a); }

}  // namespace kj
