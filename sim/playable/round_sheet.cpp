#include "playable/round_sheet.hpp"

#include <fmt/format.h>

#include "ballistics/firing_table.hpp"
#include "weapons/icons.hpp"

namespace fairshot::sim {

void describe_flight(const Drag& drag, float muzzle_speed_mps, float lifetime_s, RoundSheet& sheet) {
  sheet.facts.push_back({"muzzle speed", fmt::format("{:g} m/s", muzzle_speed_mps)});
  sheet.facts.push_back(
      {"drag", fmt::format("{} {:g}", drag_model_names[static_cast<std::size_t>(drag.model)], drag.bc_lb_per_in2)});
  for (const double range_m : {0, 50, 100, 250, 500, 750, 1000, 1500, 2000}) {
    const std::optional<TableRow> row = level_fire(drag, muzzle_speed_mps, range_m);
    if (!row || row->time_s > lifetime_s) break;
    sheet.ranges.push_back({range_m, row->speed_mps, row->time_s, row->drop_m});
  }
}

void describe(const Round& round, RoundSheet& sheet) {
  sheet.facts = {{"type", std::string(round_type_names[static_cast<std::size_t>(round.warhead.type)])},
                 {"calibre", fmt::format("{:.4g} mm", round.calibre_m * 1000)},
                 {"mass", round.mass_kg < 1 ? fmt::format("{:.4g} g", round.mass_kg * 1000)
                                            : fmt::format("{:.4g} kg", round.mass_kg)}};
  describe_flight(round.drag, round.muzzle_speed_mps, round.lifetime_s, sheet);
  for (RoundSheet::AtRange& row : sheet.ranges) {
    row.penetration_mm = round.penetration_mm(static_cast<float>(row.speed_mps));
  }
  for (EffectIcon& icon : effect_icons(round)) {
    sheet.icons.push_back({std::string(icon.name), icon.grade, std::move(icon.figures)});
  }
}

}  // namespace fairshot::sim
