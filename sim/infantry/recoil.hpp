// Spread, gun kick, view kick and visual recoil. Each is a closed form in the time since the last shot, so it is the
// same at any tick rate, and can be read at any moment within a step.
#pragma once

#include "data/table.hpp"
#include "fairshot/random.hpp"

namespace fairshot::sim {

/// A small turn of aim: up, and to the left.
struct Turn {
  float pitch_rad = 0, yaw_rad = 0;

  friend Turn operator+(Turn a, Turn b) { return {a.pitch_rad + b.pitch_rad, a.yaw_rad + b.yaw_rad}; }
  friend Turn operator-(Turn a, Turn b) { return a + b * -1; }
  friend Turn operator*(Turn a, float scale) { return {a.pitch_rad * scale, a.yaw_rad * scale}; }
  friend float length(Turn a) { return std::hypot(a.pitch_rad, a.yaw_rad); }
};

/// The unit vector that an aim from level along +x stands for, and back.
Vec3f direction_of(Turn aim);
Turn aim_along(Vec3f direction);

/// Each axis is drawn evenly, on its own.
struct TurnRange {
  Turn min, max;

  Turn draw(Random& random) const;
};

/// One axis of the weapon, from its centre.
struct Swing {
  float angle_rad = 0, speed_radps = 0;
};

/// Between shots x'' = a - b x', where a points to the centre.
struct GunKick {
  /// `time_s` later. It swings through the centre until `stop_s`, and after that rests there on reaching it.
  Swing after(Swing swing, float time_s, float stop_s) const;

  TurnRange speed_per_s;         ///< What each shot adds.
  float centring_radps2 = 1;     ///< The size of a.
  float speed_decay_per_s = 1;   ///< b, while it moves away.
  float static_decay_per_s = 1;  ///< b, while it returns.
  int reduced_shots = 0;         ///< So many at the start of a burst kick less,
  float reduced_by = 0;          ///< by this share.
};

struct ViewKick {
  /// It returns in a straight line, and stays.
  Turn after(Turn kick, float time_s) const;

  TurnRange jump;  ///< What each shot adds.
  float centre_speed_radps = 1;
};

/// Recoil as the last shot left it.
struct Recoil {
  std::array<float, 2> gun_rad{}, gun_radps{}, view_rad{};  ///< Pitch, then yaw.
  std::uint8_t burst_shots = 0;
};

struct RecoilFigures {
  static RecoilFigures read(const Table& weapon, float fire_stops_s);

  /// How far the weapon points from the view.
  Turn gun_kick_at(const Recoil& recoil, float since_shot_s) const;
  /// How far the view points from where the player holds it.
  Turn view_kick_at(const Recoil& recoil, float since_shot_s) const;
  /// How far back to draw the weapon. No round reads it.
  float visual_recoil_m(float since_shot_s) const;
  /// Fires a round, and returns its turn from where the player holds the view. Its own kick comes after it has left.
  Turn fire(Recoil& recoil, float since_shot_s, bool down_sights, Random random) const;

  float hip_spread_rad = 0;  ///< The half-angle of a cone, which rounds fill evenly.
  GunKick gun_kick;
  ViewKick view_kick;
  float visual_back_m = 0, visual_return_s = 1;
  float fire_stops_s = 0;  ///< So long without a shot ends a burst.
};

}  // namespace fairshot::sim
