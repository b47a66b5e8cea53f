#include "replay/stored_json.hpp"

#include <kj/debug.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace fairshot::reports {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void append_stored_json(std::string& json, const capnp::DynamicValue::Reader& value, double steps,
                        std::size_t max_bytes) {
  KJ_REQUIRE(json.size() <= max_bytes, "an entry is too large for a page");
  switch (value.getType()) {
    case capnp::DynamicValue::BOOL:
      json += value.as<bool>() ? "true" : "false";
      break;
    case capnp::DynamicValue::TEXT:
      json += json_string(value.as<capnp::Text>().cStr());
      break;
    case capnp::DynamicValue::ENUM:
      json += std::to_string(value.as<capnp::DynamicEnum>().getRaw());
      break;
    case capnp::DynamicValue::LIST:
      json += '[';
      for (const capnp::DynamicValue::Reader& item : value.as<capnp::DynamicList>()) {
        if (json.back() != '[') json += ',';
        append_stored_json(json, item, steps, max_bytes);
      }
      json += ']';
      break;
    case capnp::DynamicValue::STRUCT: {
      const auto fields = value.as<capnp::DynamicStruct>();
      json += '{';
      for (const auto field : fields.getSchema().getFields()) {
        if (field.getType().isStruct() && !fields.has(field)) continue;
        json.append(json.back() == '{' ? "\"" : ",\"").append(field.getProto().getName().cStr()).append("\":");
        append_stored_json(json, fields.get(field), steps, max_bytes);
      }
      json += '}';
      break;
    }
    default: {
      const double rounded = std::round(value.as<double>() * steps) / steps + 0.0;
      std::array<char, 32> digits{};
      json.append(digits.data(), std::to_chars(digits.begin(), digits.end(), std::isfinite(rounded) ? rounded : 0).ptr);
    }
  }
}

}  // namespace fairshot::reports
