#include "skirmish/features/mouse.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {

void aim_by_mouse(std::vector<Field>& input_fields) {
  std::erase_if(input_fields, [](const Field& each) { return each.name == "pitch" || each.name == "yaw"; });
  input_fields.push_back(field("turn", &TrooperInput::turn_rad).as(Role::sum).range(-3.2, 3.2).precision(1.0 / 16384));
}

Field look_field() { return field("look", &Trooper::look_rad).snapped().only_for(Audience::owner); }

TrooperInput turn_by_mouse(Trooper& trooper, TrooperInput input) {
  constexpr float steepest_rad = 1.5F;
  auto& [pitch_rad, yaw_rad] = trooper.look_rad;
  input.pitch_rad = pitch_rad = std::clamp(pitch_rad + input.turn_rad[0], -steepest_rad, steepest_rad);
  input.yaw_rad = yaw_rad = std::remainder(yaw_rad + input.turn_rad[1], 2 * pi);
  return input;
}

}  // namespace fairshot::sim
