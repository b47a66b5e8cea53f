#include "damage/trace.hpp"

#include <fmt/format.h>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

/// To the centimetre, with no minus sign on a zero.
float shown_m(float value_m) { return std::round(value_m * 100) / 100 + 0.0F; }

}  // namespace

std::string describe_step(const TraceStep& step) {
  using enum TraceStep::Event;
  if (step.event == spall) return fmt::format("spall: {} splinters", step.splinters);
  if (step.event == fuse_armed) return "fuse armed";
  if (step.event == burst) return fmt::format("burst: {} fragments", step.splinters);
  constexpr std::string_view verbs[] = {"overmatched", "penetrated", "ricocheted", "stopped"};
  return fmt::format("{}: {:.4g} mm {} at {:.0f} deg resists as {:.1f} mm, against {:.1f} mm: {}", step.name,
                     step.thickness_mm, step.material, step.angle_rad / radians(1), step.resistance_mm,
                     step.penetration_mm, verbs[static_cast<std::size_t>(step.event)]);
}

std::vector<std::string> describe_harm(const Layout& layout, const ModulePoints& health, const Harm& harm) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < layout.modules.size(); ++i) {
    if (harm.damage[i] == 0 && harm.ignites != i) continue;
    lines.push_back(fmt::format("{}: {} of {} hit points lost{}{}", layout.modules[i].name, harm.damage[i], health[i],
                                harm.damage[i] == health[i] ? ", destroyed" : "",
                                harm.ignites == i ? ", on fire" : ""));
  }
  return lines;
}

std::string describe(const Trace& trace, const Layout& layout, const ModulePoints& health, const Harm& harm) {
  std::string text;
  for (const TraceStep& step : trace.steps) {
    text += fmt::format("({:5.2f}, {:5.2f}, {:5.2f})  {}\n", shown_m(step.point.x), shown_m(step.point.y),
                        shown_m(step.point.z), describe_step(step));
  }
  for (const std::string& line : describe_harm(layout, health, harm)) text += line + "\n";
  return text;
}

}  // namespace fairshot::sim
