#include "skirmish/features/ball.hpp"

#include "skirmish/features/barriers.hpp"
#include "skirmish/features/contacts.hpp"
#include "skirmish/features/jeep.hpp"

namespace fairshot::sim {
namespace {

/// From the ball's position to that of the furthest thing that it can touch in a step.
float ball_reach_m(const SkirmishFigures& figures) {
  constexpr float step_m = 1;
  return figures.ball.radius_m + step_m +
         std::max({figures.jeep.radius_m, 3 * figures.door.half_size_m.x, figures.barricade.half_size_m.x});
}

/// Moves the ball by `shift`, out of something that moves at `surface_mps`, and rebounds from it.
void rebound(Ball& ball, Vec3d shift, Vec3f surface_mps, float restitution) {
  const Vec3f normal(normalised(shift));
  ball.position += shift;
  ball.velocity_mps += normal * ((1 + restitution) * std::max(dot(surface_mps - ball.velocity_mps, normal), 0.0F));
}

}  // namespace

EntityType ball_type(const SkirmishRules& rules) {
  const float radius_m = rules.figures.ball.radius_m;
  Part sphere = Part::sphere(0, {0, 0, radius_m}, radius_m);
  sphere.layers = skirmish_layer::ball;
  EntityType type = entity_type<Ball>(
      "ball", {rules.position_field(&Ball::position), rules.velocity_field(&Ball::velocity_mps)}, {sphere});
  type.interaction = Interaction::shared;
  type.reach_m = ball_reach_m(rules.figures);
  // The mean of the two spacings is the distance at which it touches a trooper.
  type.spacing_m = 2 * (radius_m + rules.figures.body.radius_m) - trooper_spacing_m(rules);
  return type;
}

void step_ball(const SkirmishRules& rules, Step& step, const StepItem& item) {
  const SkirmishFigures::Ball& figures = rules.figures.ball;
  auto& ball = item.as<Ball>();
  const float speed_mps =
      std::clamp(length(ball.velocity_mps) - figures.rolling_mps2 * step.dt_s, 0.0F, figures.top_mps);
  ball.velocity_mps = normalised(ball.velocity_mps) * speed_mps;
  const Vec3d start = ball.position;
  ball.position += Vec3d(ball.velocity_mps * step.dt_s);

  const float reach_m = ball_reach_m(rules.figures);
  const auto bounce_off = [&](const auto& body, float radius_m) {
    if (body.position.z >= 2 * figures.radius_m || length(body.position - start) > reach_m) return;
    const Vec3d centre = body.position + Vec3d(body.velocity_mps * step.dt_s);
    rebound(ball, move_clear_of(centre, figures.radius_m + radius_m, ball.position), level(body.velocity_mps),
            figures.restitution);
  };
  for (const EntityView& other : step.neighbours(item, reach_m)) {
    if (other.type == skirmish_type::trooper) {
      const auto& trooper = other.as<Trooper>();
      if (trooper.alive && !trooper.parent) bounce_off(trooper, rules.figures.body.radius_m);
    } else if (other.type == skirmish_type::jeep) {
      bounce_off(other.as<Jeep>(), rules.figures.jeep.radius_m);
    } else if (const std::optional<Wall> wall = barrier_wall(rules, other)) {
      rebound(ball, wall->pushed_out(ball.position, figures.radius_m) - ball.position, {}, figures.restitution);
    }
  }
  rebound(ball, rules.map.standing_room(ball.position, figures.radius_m) - ball.position, {}, figures.restitution);
}

void return_stray_ball(const SkirmishRules& rules, World& world, const EntityView& ball) {
  const Vec3d at = ball.as<Ball>().position;
  const double margin_m = rules.figures.ball.radius_m + 2 * rules.figures.body.radius_m;
  if (std::abs(at.x) < rules.map.half_x_m - margin_m && std::abs(at.y) < rules.map.half_y_m - margin_m) return;
  const auto distance_m = [&](const Pose& start) { return length(start.position - at); };
  const Vec3d start = std::ranges::min(rules.map.balls, {}, distance_m).position;
  if (start != at) world.respawn(ball.id, Ball{start});
}

}  // namespace fairshot::sim
