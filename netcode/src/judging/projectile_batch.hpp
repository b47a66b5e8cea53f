#pragma once

#include <cassert>

#include "judging/columns.hpp"
#include "match/context.hpp"

namespace fairshot::detail {

/// What is known of each round only for the step just flown.
struct FlownStep {
  explicit FlownStep(Memory memory) : from(memory), shares(memory) {}
  enum Share : std::uint8_t { start_fraction, reach };

  Columns<double, 3> from;
  Columns<float, 2> shares;
};

/// One shooter's rounds of one kind in flight, in firing order, as arrays that flight and sweeps read directly.
class ProjectileBatch {
 public:
  struct Origin {
    Key key;
    Vec3d muzzle;
    EntityId spared;     ///< The last target that it was not allowed to hit.
    float fraction = 0;  ///< Of its first step here, at which it starts.
  };

  explicit ProjectileBatch(Memory memory)
      : positions_(memory), velocities_(memory), origins_(memory), own_step_(memory) {}

  void assign(EntityId shooter, RoundKindId kind) {
    assert(size() == 0);
    shooter_ = shooter, kind_ = kind;
  }
  EntityId shooter() const { return shooter_; }
  RoundKindId kind() const { return kind_; }
  std::size_t size() const { return origins_.size(); }

  /// A round that is at `position` at `origin.fraction` of the next step.
  void add(const Origin& origin, Vec3d position, Vec3f velocity_mps);
  /// Drops the rounds whose life is over, and flies the others through step `tick`. Batches that are never drawn can
  /// share a step, which halves the memory that a tick reads. It then lasts until the next `fly` or `remove` of any.
  void fly(const MatchContext& context, Tick tick, FlownStep* shared_step = nullptr);
  /// Places in the batch, rising.
  void remove(std::span<const std::uint32_t> rounds);
  void clear();
  void spare(std::size_t round, EntityId target) { origins_[0][round].spared = target; }
  std::optional<std::uint32_t> find(const Key& key) const;
  const Origin& origin(std::size_t round) const {
    assert(round < size());
    return origins_[0][round];
  }

  // The step just flown.
  std::size_t flown_count() const { return flown_count_; }
  Segments segments() const;
  std::span<const float> reach() const { return {step().shares[FlownStep::reach], flown_count_}; }
  float start_fraction(std::size_t round) const {
    assert(round < flown_count_);
    return step().shares[FlownStep::start_fraction][round];
  }
  /// At a share of the way along its segment.
  Vec3d position(std::size_t round, double share) const;
  /// The share of its segment that it has flown at a fraction of the step.
  float share_at(std::size_t round, float fraction) const {
    return (fraction - start_fraction(round)) / (1 - start_fraction(round));
  }
  Vec3f velocity_mps(std::size_t round) const {
    return {velocities_[0][round], velocities_[1][round], velocities_[2][round]};
  }

 private:
  const FlownStep& step() const { return shared_step_ != nullptr ? *shared_step_ : own_step_; }

  EntityId shooter_;
  RoundKindId kind_ = 0;
  std::size_t flown_count_ = 0;  ///< The rest were added since.
  FlownStep* shared_step_ = nullptr;
  Columns<double, 3> positions_;
  Columns<float, 3> velocities_;
  Columns<Origin, 1> origins_;
  FlownStep own_step_;
};

}  // namespace fairshot::detail
