#pragma once

#include <nlohmann/json.hpp>

#include "fairshot/math.hpp"

namespace fairshot::playground {

using Json = nlohmann::json;

/// Bytes that are not UTF-8, which a game's names may hold, are replaced.
inline std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <typename Number>
Json point_json(Vec3<Number> point) {
  return Json::array({point.x, point.y, point.z});
}

inline Json point_json(const std::optional<Vec3d>& point) { return point ? point_json(*point) : Json(); }

}  // namespace fairshot::playground
