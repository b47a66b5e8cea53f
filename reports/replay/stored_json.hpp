#pragma once

#include <capnp/dynamic.h>

#include <string>

namespace fairshot::reports {

/// Appends any part of a recording as JSON, by the names of recording.capnp, with real numbers rounded to `1 / steps`.
/// Throws `kj::Exception` once `json` is longer than `max_bytes`. Cap'n Proto's own codec can do neither.
void append_stored_json(std::string& json, const capnp::DynamicValue::Reader& value, double steps,
                        std::size_t max_bytes);

/// Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

}  // namespace fairshot::reports
