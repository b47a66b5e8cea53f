#include "play/match/float_noise.hpp"

#include <algorithm>
#include <bit>

#include "play/match/forwarding_step.hpp"

namespace fairshot::harness {

class NoisyGame::NoisyStep final : public ForwardingStep {
 public:
  NoisyStep(const NoisyGame& game, Step& exact) : ForwardingStep(exact), game_(game) {}

  void fire(const StepItem& shooter, const Shot& shot) override {
    Shot noisy = shot;
    noisy.origin = game_.noisy(shot.origin);
    noisy.velocity_mps = game_.noisy(shot.velocity_mps);
    ForwardingStep::fire(shooter, noisy);
  }

 private:
  const NoisyGame& game_;
};

template <typename Real>
Real NoisyGame::noisy(Real value) const {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  const auto bits = std::bit_cast<Bits>(value);
  const auto moved =
      std::bit_cast<Real>(static_cast<Bits>(bits + Random({platform_, bits}).below(2 * ulps_ + 1) - ulps_));
  return std::isnormal(value) && std::isnormal(moved) ? moved : value;
}

/// No platform finds a wall where there is none.
float NoisyGame::noisy_share(float share) const { return share < 1 ? std::min(noisy(share), 1.0F) : share; }

template <typename Real>
void NoisyGame::disturb(const Field& field, const std::byte* before, std::byte* after) const {
  for (std::size_t at = field.offset; at < field.offset + field.count * sizeof(Real); at += sizeof(Real)) {
    if (std::memcmp(before + at, after + at, sizeof(Real)) == 0) continue;
    Real value;
    std::memcpy(&value, after + at, sizeof value);
    // A value that the game clamps to its range stays within it on every platform.
    value = std::clamp(noisy(value), std::min(value, static_cast<Real>(field.min)),
                       std::max(value, static_cast<Real>(field.max)));
    std::memcpy(after + at, &value, sizeof value);
  }
}

void NoisyGame::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  const EntityType& described = description().types[type];
  const std::size_t size = described.initial_state.size();
  before_.resize(items.size() * size);
  for (std::size_t i = 0; i < items.size(); ++i) std::memcpy(&before_[i * size], items[i].state, size);
  NoisyStep noisy_step(*this, step);
  exact_.step(type, noisy_step, items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto* after = static_cast<std::byte*>(items[i].state);
    for (const Field& field : described.fields) {
      if (field.scalar == Scalar::f32) disturb<float>(field, &before_[i * size], after);
      if (field.scalar == Scalar::f64) disturb<double>(field, &before_[i * size], after);
    }
  }
}

void NoisyGame::pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const {
  exact_.pose_hull(type, moment, state, parts);
  for (Part& part : parts) {
    const Quat turn = part.orientation;
    part.centre = noisy(part.centre);
    part.orientation = {noisy(turn.x), noisy(turn.y), noisy(turn.z), noisy(turn.w)};
  }
}

void NoisyGame::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  exact_.fly_rounds(kind, moment, rounds);
  for (std::size_t i = 0; i < rounds.count; ++i) {
    for (float* speeds : {rounds.velocity_x, rounds.velocity_y, rounds.velocity_z}) speeds[i] = noisy(speeds[i]);
    for (double* places : {rounds.to_x, rounds.to_y, rounds.to_z}) places[i] = noisy(places[i]);
    rounds.reach[i] = noisy_share(rounds.reach[i]);
  }
}

}  // namespace fairshot::harness
