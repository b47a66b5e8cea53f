// A game whose every step goes through the maths library, so that each platform rounds it differently.
#pragma once

#include "fairshot/game.hpp"

namespace fairshot::crossplay {

inline constexpr float muzzle_speed_mps = 500;

struct Controls {
  float bank = 0, climb = 0;
  Vec3f aim;
  bool trigger = false;
};

struct Gunship {
  Vec3d position;
  Quat orientation;
  Vec3f velocity_mps;
  float heading_rad = 0, bank_rad = 0;
  float bank = 0, climb = 0;  ///< The last controls.
};

/// The ships are drawn toward the origin, so they stay within range of each other.
class Gunships final : public Game {
 public:
  const Description& description() const override { return description_; }

  void step(TypeId /*type*/, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      auto& ship = item.as<Gunship>();
      if (const auto* controls = item.input_as<Controls>()) {
        ship.bank = controls->bank;
        ship.climb = controls->climb;
        if (controls->trigger && !item.guessed && step.tick % 2 == 0) fire(step, item, controls->aim);
      }
      fly(ship, step.dt_s);
    }
  }

 private:
  static void fire(Step& step, const StepItem& item, Vec3f aim) {
    Random random = step.random(item, 0);
    const Vec3d dispersion = Vec3d{random.normal(), random.normal(), random.normal()} * 0.004;
    step.fire(item, {.origin = item.as<Gunship>().position,
                     .velocity_mps = normalised(aim + Vec3f(dispersion)) * muzzle_speed_mps});
  }

  static void fly(Gunship& ship, float dt_s) {
    ship.bank_rad += (ship.bank - ship.bank_rad) * (1 - std::exp(-3 * dt_s));
    ship.heading_rad += std::tan(ship.bank_rad) * dt_s;
    ship.orientation = Quat::about({0, 0, 1}, ship.heading_rad) * Quat::about({1, 0, 0}, -ship.bank_rad);
    const Vec3f thrust_mps2 = rotate(ship.orientation, Vec3f{30, 0, 8 * ship.climb}) - Vec3f(ship.position) * 0.15F;
    const float drag_per_s = 0.05F * std::pow(length(ship.velocity_mps), 0.7F);
    ship.velocity_mps = ship.velocity_mps * std::exp(-drag_per_s * dt_s) + thrust_mps2 * dt_s;
    ship.position += Vec3d(ship.velocity_mps * dt_s);
  }

  Description description_{
      .name = "gunships",
      .input = record<Controls>(
          {field("bank", &Controls::bank).range(-1, 1), field("climb", &Controls::climb).range(-1, 1),
           field("aim", &Controls::aim).range(-1, 1).precision(1e-4), field("trigger", &Controls::trigger)}),
      .types = {entity_type<Gunship>(
          "gunship",
          {field("position", &Gunship::position).as(Role::position),
           field("orientation", &Gunship::orientation).as(Role::orientation),
           field("velocity", &Gunship::velocity_mps).as(Role::velocity),
           field("heading", &Gunship::heading_rad).range(-200, 200).precision(1e-3),
           field("bank_angle", &Gunship::bank_rad).range(-1, 1), field("bank", &Gunship::bank).range(-1, 1).snapped(),
           field("climb", &Gunship::climb).range(-1, 1).snapped()},
          {Part::box(0, {}, {4, 0.7F, 0.7F}), Part::box(1, {}, {1, 5, 0.2F})})},
      .rounds = {{.name = "tracer", .lifetime_s = 1}}};
};

}  // namespace fairshot::crossplay
