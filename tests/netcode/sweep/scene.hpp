#pragma once

#include <vector>

#include "fairshot/sweep.hpp"

namespace fairshot::testing {

/// Targets and segments that a test fills in by hand.
struct SweepScene final : HullSource {
  struct Target {
    Pose from, to;
    std::vector<Part> parts_from, parts_to;
    bool hittable = true;
    bool rigid = false;  ///< Passes `parts_to` twice.
    int times_asked = 0;
  };

  Target& add_target(const Pose& from, const Pose& to, const std::vector<Part>& parts, float radius_m = 10) {
    bounds.push_back({from.position, to.position, radius_m});
    return targets.emplace_back(Target{from, to, parts, parts});
  }
  Target& add_target(Vec3d position, const std::vector<Part>& parts) {
    return add_target({position, {}}, {position, {}}, parts);
  }

  void add_segment(Vec3d from, Vec3d to, float start_fraction = 0) {
    const double values[] = {from.x, from.y, from.z, to.x, to.y, to.z};
    for (int i = 0; i < 6; ++i) columns[i].push_back(values[i]);
    starts.push_back(start_fraction);
  }

  Segments segments() const {
    return {starts.size(),     columns[0].data(), columns[1].data(), columns[2].data(),
            columns[3].data(), columns[4].data(), columns[5].data(), starts.data()};
  }

  std::vector<Contact> sweep(std::uint32_t layers = all_layers) {
    const auto contacts = sweeper.sweep(segments(), bounds, *this, layers);
    return {contacts.begin(), contacts.end()};
  }
  std::vector<Contact> cast(const Ray& ray, float step_fraction = 1) {
    const auto contacts = sweeper.cast(ray, step_fraction, bounds, *this);
    return {contacts.begin(), contacts.end()};
  }

  std::optional<MovingHull> hull(std::uint32_t index) override {
    Target& target = targets[index];
    ++target.times_asked;
    if (!target.hittable) return {};
    return MovingHull{target.from, target.to, target.rigid ? target.parts_to : target.parts_from, target.parts_to};
  }

  std::vector<Target> targets;
  std::vector<TargetBound> bounds;
  std::vector<double> columns[6];
  std::vector<float> starts;
  Sweeper sweeper;
};

}  // namespace fairshot::testing
