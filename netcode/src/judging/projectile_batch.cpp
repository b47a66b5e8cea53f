#include "judging/projectile_batch.hpp"

#include <cassert>

#include <hwy/cache_control.h>

namespace fairshot::detail {

void ProjectileBatch::add(const Origin& origin, Vec3d position, Vec3f velocity_mps) {
  positions_.push_back({position.x, position.y, position.z});
  velocities_.push_back({velocity_mps.x, velocity_mps.y, velocity_mps.z});
  origins_.push_back({origin});
}

void ProjectileBatch::fly(const MatchContext& context, Tick tick, FlownStep* shared_step) {
  const Tick life_ticks = context.life_ticks(context.description.rounds[kind_]);
  std::size_t expired = 0;
  while (expired < size() && origin(expired).key.tick + life_ticks <= tick) ++expired;
  positions_.drop_front(expired), velocities_.drop_front(expired), origins_.drop_front(expired);
  const std::size_t older = flown_count_ - std::min(expired, flown_count_);
  const std::size_t count = flown_count_ = size();
  shared_step_ = shared_step;
  if (count == 0) return;

  auto& [from, shares] = shared_step != nullptr ? *shared_step : own_step_;
  from.reset(count), shares.reset(count);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // In a large match, other batches have pushed this one out of the cache since the last tick.
    for (std::size_t round = 0; round < count; round += 16) hwy::Prefetch(velocities_[axis] + round);
    std::copy_n(positions_[axis], count, from[axis]);
  }
  float *const starts = shares[FlownStep::start_fraction], *const reach = shares[FlownStep::reach];
  std::fill_n(starts, older, 0.0F);
  for (std::size_t round = older; round < count; ++round) starts[round] = origin(round).fraction;
  // Doubling copies, because a loop is not vectorised at every level of optimisation.
  reach[0] = 1;
  for (std::size_t set = 1; set < count; set *= 2) std::copy_n(reach, std::min(set, count - set), reach + set);
  context.game.fly_rounds(kind_, context.moment(tick, Reason::judge),
                          {count, from[0], from[1], from[2], starts, velocities_[0], velocities_[1], velocities_[2],
                           positions_[0], positions_[1], positions_[2], reach});
}

void ProjectileBatch::remove(std::span<const std::uint32_t> rounds) {
  if (rounds.empty()) return;
  positions_.remove(rounds), velocities_.remove(rounds), origins_.remove(rounds);
  if (shared_step_ == nullptr) own_step_.from.remove(rounds), own_step_.shares.remove(rounds);
  flown_count_ -=
      static_cast<std::size_t>(std::lower_bound(rounds.begin(), rounds.end(), flown_count_) - rounds.begin());
}

void ProjectileBatch::clear() {
  positions_.reset(0), velocities_.reset(0), origins_.reset(0);
  flown_count_ = 0;
}

std::optional<std::uint32_t> ProjectileBatch::find(const Key& key) const {
  const std::span origins(origins_[0], size());
  const auto found = std::ranges::lower_bound(origins, key, {}, &Origin::key);
  if (found == origins.end() || found->key != key) return std::nullopt;
  return static_cast<std::uint32_t>(found - origins.begin());
}

Segments ProjectileBatch::segments() const {
  const auto& [from, shares] = step();
  return {flown_count_,  from[0],       from[1],       from[2],
          positions_[0], positions_[1], positions_[2], shares[FlownStep::start_fraction]};
}

Vec3d ProjectileBatch::position(std::size_t round, double share) const {
  assert(round < flown_count_);
  const auto at = [&](const Columns<double, 3>& axes) { return Vec3d{axes[0][round], axes[1][round], axes[2][round]}; };
  return lerp(at(step().from), at(positions_), share);
}

}  // namespace fairshot::detail
