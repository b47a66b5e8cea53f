// One tick of a battle, as every contender in the sweep benchmark is given it.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "fairshot/sweep.hpp"

namespace fairshot::bench {

/// Time runs from 0 to 1 over the history that shooters may be looking at.
inline constexpr float history_ticks = 12;

/// It flies straight and turns at a steady rate, which Embree's motion blur can follow exactly from two keys.
struct Vehicle {
  Pose start;
  Vec3d travel;
  Vec3f turn_axis;
  float turn_rad = 0;
  std::size_t hull = 0;

  Vec3d position_at(float time) const { return start.position + travel * double{time}; }
  Pose pose_at(float time) const {
    return {position_at(time), start.orientation * Quat::about(turn_axis, turn_rad * time)};
  }
};

struct Shooter {
  float view_time = 0;
  std::size_t first_round = 0, round_count = 0;
};

struct BattlePlan {
  double width_m = 0;  ///< Of the space that the vehicles are in. Its height is a quarter of that.
  bool mixed_hulls = false;
  std::size_t vehicles = 64;
  std::size_t rounds_each = 313;
};

struct Battle {
  explicit Battle(const BattlePlan& plan);

  std::size_t round_count() const { return start_fractions.size(); }
  Vec3d from(std::size_t round) const { return {columns[0][round], columns[1][round], columns[2][round]}; }
  Vec3d to(std::size_t round) const { return {columns[3][round], columns[4][round], columns[5][round]}; }

  static constexpr float bound_radius_m = 10;  ///< 7 m of hull, and the allowance that the server adds.
  std::vector<std::vector<Part>> hulls;
  std::vector<Vehicle> vehicles;
  std::vector<Shooter> shooters;
  std::array<std::vector<double>, 6> columns;
  std::vector<float> start_fractions;
};

struct RoundHit {
  std::size_t round = 0;
  std::uint32_t vehicle = 0;
  float fraction = 0;
};

class Contender {
 public:
  virtual ~Contender() = default;
  /// Appends each round's first hit, in order. It does all the set-up that a new tick needs; hull shapes are kept.
  virtual void judge_tick(std::vector<RoundHit>& hits) = 0;
};

/// The peers can only hold targets still during a step.
enum class Targets { held_still, moving };
enum class EmbreeQuery { single, packet, stream };

std::unique_ptr<Contender> make_fairshot(const Battle& battle, Targets targets);
std::unique_ptr<Contender> make_embree(const Battle& battle, EmbreeQuery query);
std::unique_ptr<Contender> make_bullet(const Battle& battle);

}  // namespace fairshot::bench
