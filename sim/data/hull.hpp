#pragma once

#include "data/table.hpp"
#include "fairshot/shapes.hpp"

namespace fairshot::sim {

/// One hit shape: `shape`, `centre_m`, an optional `turn_deg`, and `size_m`, `radius_m` or `length_m` as it needs.
Part read_part(const Table& table, std::uint16_t id);

}  // namespace fairshot::sim
