// A game simple enough to work out on paper: cubes of 2 m, and one wall.
#pragma once

#include "score/scoring/scorer.hpp"

namespace fairshot::harness::paper {

struct Crate {
  Vec3d position;
  Vec3f velocity;
  bool alive = true;
  float lid_m = 0;  ///< How far the lid, a second part, is raised.
};

class Range final : public Playable {
 public:
  explicit Range(bool sleeps = false) {
    EntityType crate = entity_type<Crate>(
        "crate",
        {field("position", &Crate::position).as(Role::position), field("velocity", &Crate::velocity).as(Role::velocity),
         field("alive", &Crate::alive).as(Role::alive)},
        {Part::box(10, {}, {1, 1, 1}), Part::sphere(11, {}, 0.5F)});
    crate.articulated_radius_m = 6;
    crate.sleeps = sleeps;
    description_ = {.types = {crate}, .rounds = {{"bullet", 0.5F}, {.name = "ray", .instant_range_m = 100}}};
  }
  const Description& description() const override { return description_; }
  void pose_hull(TypeId, const Moment&, const void* state, std::span<Part> parts) const override {
    parts[1].centre.z = static_cast<const Crate*>(state)->lid_m;
  }
  /// A wall at x = 18, from `wall_from_y` up.
  float cast_world(Vec3d from, Vec3d to) const override {
    const double share = (18 - from.x) / (to.x - from.x);
    return share > 0 && share < 1 && lerp(from, to, share).y > wall_from_y ? static_cast<float>(share) : 1;
  }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    if (!knows_outcomes) return Playable::outcome(hit, type, state);
    return hit.point_in_part.y < 0 ? 2 : 1;
  }
  std::vector<std::string> vehicles() const override { return {}; }
  std::vector<std::string> bots() const override { return {}; }
  std::unique_ptr<Bot> make_bot(std::size_t, Options&, Random) const override { return {}; }
  void seat(World&, const Player&) override {}

  double wall_from_y = 1e9;
  bool knows_outcomes = true;

 private:
  Description description_;
};

inline constexpr EntityId shooter{0, 1}, target{1, 1}, bystander{2, 1};
inline constexpr Key round_key{shooter, 5, 0};

struct Placed {
  Crate crate;
  std::uint8_t teleports = 0;
};
using Track = std::function<std::optional<Placed>(Tick)>;

inline Track standing(double y) {
  return [y](Tick) { return Placed{{{26, y, 0}}}; };
}

}  // namespace fairshot::harness::paper
