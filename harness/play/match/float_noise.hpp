// A client on another platform, whose compiler and maths library round differently from the server's.
#pragma once

#include "fairshot/game.hpp"

namespace fairshot::harness {

inline constexpr int max_float_noise_ulps = 65536;

/// Runs a game's shared code, and then moves each real number that it worked out by up to `ulps` units in the last
/// place. As on a real platform, the same result is always moved the same way.
class NoisyGame final : public Game {
 public:
  /// `exact` must outlive this. `platform` keys the noise.
  NoisyGame(const Game& exact, int ulps, std::uint64_t platform) : exact_(exact), ulps_(ulps), platform_(platform) {}

  const Description& description() const override { return exact_.description(); }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override { return noisy_share(exact_.cast_world(from, to)); }
  Surface surface_at(Vec3d point, Vec3d direction) const override { return exact_.surface_at(point, direction); }
  bool hides_entities() const override { return exact_.hides_entities(); }
  void message_refused(ChannelId channel, std::string_view why) const override { exact_.message_refused(channel, why); }

 private:
  class NoisyStep;

  template <typename Real>
  Real noisy(Real value) const;
  template <typename Real>
  Vec3<Real> noisy(Vec3<Real> vector) const {
    return {noisy(vector.x), noisy(vector.y), noisy(vector.z)};
  }
  float noisy_share(float share) const;
  template <typename Real>
  void disturb(const Field& field, const std::byte* before, std::byte* after) const;

  const Game& exact_;
  int ulps_;
  std::uint64_t platform_;
  mutable std::vector<std::byte> before_;
};

}  // namespace fairshot::harness
