#pragma once

#include "description/rules.hpp"

namespace fairshot::detail {

/// One shooter's rounds of one kind in flight, in firing order, as arrays that flight and sweeps read directly.
class Volley {
 public:
  struct Origin {
    Key key;
    Vec3d muzzle;
    EntityId spared;  ///< The last target that it was not allowed to hit.
  };

  explicit Volley(Memory memory);

  /// The volley must be empty.
  void assign(EntityId shooter, RoundKindId kind) { shooter_ = shooter, kind_ = kind; }
  EntityId shooter() const { return shooter_; }
  RoundKindId kind() const { return kind_; }
  std::size_t size() const { return origins_.size() - first_; }

  /// A round that is at `position` at `fraction` of the next step.
  void add(const Origin& origin, Vec3d position, Vec3f velocity_mps, float fraction);
  /// Drops the rounds whose life is over, and flies the others through step `tick`.
  void fly(const Rules& rules, Tick tick);
  /// Places in the volley, rising.
  void remove(std::span<const std::uint32_t> rounds);
  void clear();
  void spare(std::size_t round, EntityId target) { origins_[first_ + round].spared = target; }
  std::optional<std::uint32_t> find(const Key& key) const;

  // The step just flown.
  std::size_t flown_count() const { return size() - std::min(newly_added_, size()); }
  Segments segments() const;
  std::span<const float> reach() const { return std::span(floats_[reach_column]).subspan(first_); }
  const Origin& origin(std::size_t round) const { return origins_[first_ + round]; }
  float start_fraction(std::size_t round) const { return floats_[start_column][first_ + round]; }
  /// At a share of the way along its segment.
  Vec3d position(std::size_t round, double share) const;
  /// The share of its segment that it has flown at a fraction of the step.
  float share_at(std::size_t round, float fraction) const {
    return (fraction - start_fraction(round)) / (1 - start_fraction(round));
  }
  Vec3f velocity_mps(std::size_t round) const;

 private:
  enum FloatColumn : std::uint8_t { velocity_column = 0, start_column = 3, reach_column, float_columns };
  template <typename Visit>
  void for_each_column(Visit visit);

  EntityId shooter_;
  RoundKindId kind_ = 0;
  std::size_t first_ = 0;  ///< Rounds expire from the front, which is cut off only now and then.
  std::size_t newly_added_ = 0;
  std::array<Vector<double>, 3> from_, to_;
  std::array<Vector<float>, float_columns> floats_;
  Vector<Origin> origins_;
};

}  // namespace fairshot::detail
