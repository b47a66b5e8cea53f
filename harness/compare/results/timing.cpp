#include "compare/results/timing.hpp"

#include <nlohmann/json.hpp>

#include "common/files.hpp"

namespace fairshot::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing::OfCase, id, busy_s, simulated_s)

Timing read_timing(const std::filesystem::path& folder) {
  constexpr std::size_t max_timing_bytes = 64 << 20;
  Timing timing;
  if (!is_plain_file(folder / "timing.json")) return timing;
  try {
    nlohmann::json::parse(read_file(folder / "timing.json", max_timing_bytes)).at("cases").get_to(timing.cases);
  } catch (const nlohmann::json::exception&) {
    // No result depends on it.
    return {};
  }
  return timing;
}

}  // namespace fairshot::harness
