#include "server/fairness/shooter_record.hpp"

namespace fairshot::detail {
namespace {

/// The buckets start here, and reach 262 m.
constexpr float least_ghost_m = 0.001F;
constexpr float ghost_buckets_per_octave = 8;

}  // namespace

ShooterRecord::ShooterRecord(Memory memory, Tick kept_ticks)
    : notes_(memory, std::bit_ceil(static_cast<std::size_t>(kept_ticks))) {}

Disagreement ShooterRecord::doubt_about_view(Tick step) const {
  if (had(step, guessed) || had(step - 1, guessed)) return Disagreement::view_guessed;
  return had(step - 1, clamped) || had(step, clamped) || had(step + 1, clamped) ? Disagreement::clamped
                                                                                : Disagreement::unexplained;
}

const ShooterRecord::Kill* ShooterRecord::find_kill(EntityId target, std::uint8_t teleports, Tick tick) const {
  const Kill* last = nullptr;
  for (const Kill& each : kills_) {
    if (each.target != target || each.teleports != teleports || each.impact > tick) continue;
    if (last == nullptr || each.impact > last->impact) last = &each;
  }
  return last;
}

bool ShooterRecord::spend_claim() {
  if (claims_left_ == 0) return false;
  --claims_left_;
  return true;
}

void ShooterRecord::count_hit(const ContestedHit& awarded) {
  ++totals.hits;
  // Doors and crates seldom move, and would make the figures look better than any player finds them.
  if (awarded.on_scenery) return;
  const float ghost_m = awarded.ghost_m;
  ++ghost_count_;
  totals.hits_behind_cover += awarded.behind_cover ? 1 : 0;
  totals.ghost_max_m = std::max(totals.ghost_max_m, ghost_m);
  ghost_sum_m_ += ghost_m;
  const float bucket = ghost_buckets_per_octave * std::log2(std::max(ghost_m / least_ghost_m, 1.0F));
  ++ghost_buckets_[static_cast<std::size_t>(std::min(bucket, static_cast<float>(ghost_buckets_.size() - 1)))];
}

PlayerFairness ShooterRecord::summary() const {
  PlayerFairness now = totals;
  if (ghost_count_ == 0) return now;
  now.ghost_mean_m = static_cast<float>(ghost_sum_m_ / static_cast<double>(ghost_count_));
  std::size_t bucket = ghost_buckets_.size() - 1;
  for (std::uint64_t above = ghost_buckets_[bucket]; bucket > 0 && 20 * above <= ghost_count_;)
    above += ghost_buckets_[--bucket];
  const float middle_m = least_ghost_m * std::exp2((static_cast<float>(bucket) + 0.5F) / ghost_buckets_per_octave);
  now.ghost_p95_m = std::min(middle_m, now.ghost_max_m);
  return now;
}

}  // namespace fairshot::detail
