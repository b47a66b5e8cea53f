#include <sstream>

#include "ballistics/firing_table.hpp"
#include "command_line.hpp"
#include "damage/strike.hpp"
#include "data_files.hpp"
#include "rules/angles.hpp"

namespace fairshot::cli {

int hit_command(const Arguments& arguments) {
  std::string round_name, layout_name, data_path;
  double range_m = 500;
  float bearing_deg = 0, elevation_deg = 0, turret_deg = 0;
  std::optional<float> x_m, y_m, z_m;
  std::uint32_t seed = 1;
  CommandLine line("hit --round NAME --layout NAME [--range METRES] [--bearing DEGREES] [--x M --y M --z M] ...",
                   "Fires one round at a vehicle that stands still, and prints what it does, plate by plate.");
  line.text("round", "NAME", round_name, "such as br471 or 303")
      .required()
      .text("layout", "NAME", layout_name, "such as is2 or hurricane")
      .required()
      .text("data", "PATH", data_path, "a data file of your own, or a folder of them")
      .number("range", "METRES", range_m, 0, 50000, "sets the round's speed; 500 by default")
      .number("bearing", "DEGREES", bearing_deg, -360, 360, "where it comes from: 0 is ahead, 90 the left")
      .number("elevation", "DEGREES", elevation_deg, -90, 90, "90 is from above")
      .number("x", "M", x_m, -100, 100, "the point aimed at, forward; the middle of the first part by default")
      .number("y", "M", y_m, -100, 100, "to the left")
      .number("z", "M", z_m, -100, 100, "up")
      .number("turret", "DEGREES", turret_deg, -360, 360, "turns the vehicle's turret to the left")
      .number("seed", "N", seed, 0, 4294967295.0, "keys the ricochet, spall, fragments and fire");
  if (!line.parse(arguments)) return exit_fine;

  const auto data = read_data_files(data_path);
  const auto& round = data->named<sim::Round>(round_name);
  const auto& layout = data->named<sim::Layout>(layout_name);
  const std::optional<sim::TableRow> arrival = sim::level_fire(round.drag, round.muzzle_speed_mps, range_m);
  if (!arrival) line.fail("--range is beyond the round's reach");

  std::vector<Part> parts = layout.hull;
  layout.pose_hull(sim::radians(turret_deg), 0, parts);
  const Vec3f middle = parts[0].centre;
  const Vec3f aim{x_m.value_or(middle.x), y_m.value_or(middle.y), z_m.value_or(middle.z)};
  const Quat towards_gun =
      Quat::about(sim::up_axis, sim::radians(bearing_deg)) * Quat::about(sim::left_axis, -sim::radians(elevation_deg));
  const Vec3f back = rotate(towards_gun, sim::forward_axis);
  constexpr float outside_any_hull_m = 500;
  const sim::Impact impact{aim + back * outside_any_hull_m, back * static_cast<float>(-arrival->speed_mps)};

  const sim::Condition condition = sim::intact(layout);
  sim::Trace trace;
  const sim::StrikeResult result = sim::strike({layout, parts, condition.health}, round, impact, seed, &trace);
  std::istringstream text(sim::describe(trace, layout, condition.health, result.harm));
  for (std::string row; std::getline(text, row);) fmt::print("{}\n", printable(row));
  fmt::print("outcome: {}\n", sim::strike_outcome_names[static_cast<std::size_t>(result.outcome)]);
  return exit_fine;
}

}  // namespace fairshot::cli
