#include "skirmish/features/jeep.hpp"

#include "rules/angles.hpp"
#include "skirmish/features/contacts.hpp"

namespace fairshot::sim {
namespace {

/// The client goes on controlling the jeep until the server hears that it has got out.
void hold_wheel(Jeep& jeep, Step& step, const StepItem& item) {
  const std::optional<EntityView> driver = step.find(item, jeep.driver);
  const auto* input = item.input_as<TrooperInput>();
  const bool is_driven =
      input != nullptr && driver && driver->as<Trooper>().alive && driver->as<Trooper>().parent == item.id;
  jeep.run_x = is_driven ? input->run_x : 0;
  jeep.run_y = is_driven ? input->run_y : 0;
}

float moved_toward(float value, float wanted, float most) { return value + std::clamp(wanted - value, -most, most); }

}  // namespace

EntityType jeep_type(const SkirmishRules& rules) {
  const Vec3f half_size_m = rules.figures.jeep.half_size_m;
  EntityType type = entity_type<Jeep>(
      "jeep",
      {rules.position_field(&Jeep::position), field("orientation", &Jeep::orientation).as(Role::orientation),
       rules.velocity_field(&Jeep::velocity_mps),
       field("turn", &Jeep::turn_radps).as(Role::angular_velocity).range(-16, 16).precision(1.0 / 64),
       field("steer", &Jeep::steer).range(-1, 1).precision(1.0 / 64),
       field("run_x", &Jeep::run_x).range(-1, 1).precision(1.0 / 31).snapped(),
       field("run_y", &Jeep::run_y).range(-1, 1).precision(1.0 / 31).snapped(), field("driver", &Jeep::driver)},
      {Part::box(0, {0, 0, half_size_m.z}, half_size_m)});
  type.interaction = Interaction::neighbour;
  type.priority = 2;
  return type;
}

void step_jeep(const SkirmishRules& rules, Step& step, const StepItem& item) {
  constexpr float full_lock_rad = radians(25), crawl_mps = 3;
  const SkirmishFigures::Jeep& figures = rules.figures.jeep;
  auto& jeep = item.as<Jeep>();
  if (step.reason != Reason::extrapolate) hold_wheel(jeep, step, item);

  const Vec3f wanted = rotate(inverse(jeep.orientation), Vec3f{jeep.run_x, jeep.run_y, 0});
  const float throttle = std::min(length(wanted), 1.0F);
  const float wanted_steer = throttle > 0 ? std::clamp(std::atan2(wanted.y, wanted.x) / full_lock_rad, -1.0F, 1.0F) : 0;
  jeep.steer = moved_toward(jeep.steer, wanted_steer, step.dt_s / figures.steer_s);
  const float speed_mps = moved_toward(dot(jeep.velocity_mps, rotate(jeep.orientation, forward_axis)),
                                       throttle * figures.top_mps, figures.acceleration_mps2 * step.dt_s);
  // Its wheels turn it even when it is held against a wall, so it needs no reverse gear.
  const float wheel_mps = std::max(speed_mps, throttle * crawl_mps);
  jeep.turn_radps.z =
      jeep.steer * std::min(wheel_mps / figures.turning_radius_m, figures.grip_mps2 / std::max(wheel_mps, 1.0F));
  jeep.orientation = turned(jeep.orientation, jeep.turn_radps, step.dt_s);
  jeep.velocity_mps = rotate(jeep.orientation, forward_axis) * speed_mps;

  const Vec3d unhindered = jeep.position + Vec3d(jeep.velocity_mps * step.dt_s);
  Vec3d shove;
  for (const EntityView& other : step.neighbours(item, figures.radius_m + 1)) {
    if (other.type == skirmish_type::jeep)
      shove += move_clear_of(other.as<Jeep>().position, 2 * figures.radius_m, unhindered);
  }
  shove = normalised(shove) * std::min<double>(length(shove), figures.top_mps * step.dt_s);
  jeep.position = rules.map.standing_room(unhindered + shove, figures.radius_m);
  const Vec3f normal(normalised(jeep.position - unhindered));
  jeep.velocity_mps -= normal * std::min(dot(jeep.velocity_mps, normal), 0.0F);
}

}  // namespace fairshot::sim
