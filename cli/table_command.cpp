#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ballistics/firing_table.hpp"
#include "command_line.hpp"
#include "data_files.hpp"
#include "weapons/icons.hpp"

namespace fairshot::cli {

int table_command(const Arguments& arguments) {
  std::string round_name, drag_name, data_path;
  std::optional<double> bc, muzzle_speed_mps;
  std::vector<double> ranges_m;
  float air_density = 1;
  bool json = false;
  CommandLine line(
      "table (--round NAME | --drag G1|G7 --bc LB_PER_IN2 --muzzle-speed MPS) [--range METRES...] [--json]",
      "Prints a firing table for level fire at sea level in the standard atmosphere, from the games' own "
      "flight code.");
  line.text("round", "NAME", round_name, "a round from the data files, such as 303 or br471")
      .text("data", "PATH", data_path, "a data file of your own, or a folder of them")
      .text("drag", "G1|G7", drag_name, "the standard drag function")
      .number("bc", "LB_PER_IN2", bc, sim::Drag::min_bc, sim::Drag::max_bc, "the ballistic coefficient")
      .number("muzzle-speed", "MPS", muzzle_speed_mps, sim::min_muzzle_speed_mps, sim::max_muzzle_speed_mps,
              "in metres a second")
      .number("range", "METRES", ranges_m, 0, 50000, "one or more distances; by default 100 to 2000")
      .number("air-density", "RATIO", air_density, 0.3, 1.5, "against dry standard air; 78% humidity gives 0.995")
      .flag("json", json, "print JSON");
  if (!line.parse(arguments)) return exit_fine;

  const bool named = !round_name.empty();
  const int figures_given = int{!drag_name.empty()} + int{bc.has_value()} + int{muzzle_speed_mps.has_value()};
  if (figures_given != (named ? 0 : 3)) line.fail("give either --round, or all of --drag, --bc and --muzzle-speed");
  if (!named && !data_path.empty()) line.fail("--data is for use with --round");
  sim::Round round;
  if (named) {
    round = read_data_files(data_path)->named<sim::Round>(round_name);
  } else {
    const auto& models = sim::drag_model_names;
    const auto* model = std::find_if(models.begin(), models.end(), [&](auto m) { return same_name(m, drag_name); });
    if (model == models.end()) line.fail(fmt::format("--drag must be G1 or G7, not '{}'", drag_name));
    round.drag = {static_cast<sim::DragModel>(model - models.begin()), static_cast<float>(*bc)};
    round.muzzle_speed_mps = static_cast<float>(*muzzle_speed_mps);
  }

  if (ranges_m.empty()) {
    for (const double range_m : {100, 500, 1000, 1500, 2000}) {
      const std::optional<sim::TableRow> row =
          sim::level_fire(round.drag, round.muzzle_speed_mps, range_m, air_density);
      if (row && (!named || row->time_s <= round.lifetime_s)) ranges_m.push_back(range_m);
    }
    if (ranges_m.empty()) ranges_m.push_back(0);
  }

  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  std::string text = fmt::format("{:>9}{:>12}{:>10}{:>11}{}\n", "range m", "speed m/s", "time s", "drop m",
                                 named ? "  penetration mm" : "");
  for (const double range_m : ranges_m) {
    const std::optional<sim::TableRow> row = sim::level_fire(round.drag, round.muzzle_speed_mps, range_m, air_density);
    if (!row) {
      throw InputError(fmt::format("--range {}: fired level, the round does not get that far within {} s", range_m,
                                   sim::max_flight_s));
    }
    rows.push_back(
        {{"range_m", range_m}, {"speed_mps", row->speed_mps}, {"time_s", row->time_s}, {"drop_m", row->drop_m}});
    text += fmt::format("{:>9g}{:>12.1f}{:>10.4f}{:>11.3f}", range_m, row->speed_mps, row->time_s, row->drop_m);
    if (named) {
      const float penetration_mm = round.penetration_mm(static_cast<float>(row->speed_mps));
      rows.back()["penetration_mm"] = penetration_mm;
      text += fmt::format("{:>16.1f}", penetration_mm);
    }
    text += '\n';
  }
  if (named) {
    text += fmt::format("\n{} round\n", sim::round_type_names[static_cast<std::size_t>(round.warhead.type)]);
    for (const sim::EffectIcon& icon : sim::effect_icons(round)) {
      text += fmt::format("  {:<12}{:<5}{}\n", icon.name, std::string(icon.grade, '*'), icon.figures);
    }
  }
  fmt::print("{}", json ? rows.dump(2) + "\n" : text);
  return exit_fine;
}

}  // namespace fairshot::cli
