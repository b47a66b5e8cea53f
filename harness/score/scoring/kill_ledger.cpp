#include "score/scoring/kill_ledger.hpp"

#include <algorithm>

namespace fairshot::harness {

void KillLedger::add(const Hit& hit, EntityId author, Tick server_tick) {
  settled_at_ = std::max({settled_at_, hit.tick, server_tick});
  unsettled_.push_back({hit.round, author, hit.target, hit.tick, settled_at_, hit.fraction});
}

void KillLedger::finalise(const Scene& step, const Scene* before,
                          const std::function<bool(const Mover&)>& chose_to_jump) {
  // An update that runs several ticks does not say which of them applied a hit, so any since the impact may have.
  for (const Blow& blow : unsettled_) {
    const Mover* was =
        before != nullptr && blow.impact_tick <= step.tick() ? before->find_at_end(blow.target) : nullptr;
    if (was == nullptr || !was->alive) continue;
    const Mover* now = step.find_at_end(blow.target);
    if (now != nullptr && now->alive && (now->continuous || chose_to_jump(*now))) continue;
    Blow& kill = last_kill_by_slot_[blow.target.slot] = blow;
    kill.teleports = was->teleports;
  }
  std::erase_if(unsettled_, [&](const Blow& blow) { return blow.applied_tick <= step.tick(); });
}

bool KillLedger::is_overkill(const RoundRecord& round, const SceneHistory& truth) const {
  const SeenStrike& seen = *round.seen;
  const Blow* last_kill = last_kill_by_slot_.find(seen.target.slot);
  if (last_kill == nullptr) return false;
  const Blow& kill = *last_kill;
  if (kill.target != seen.target || kill.teleports != seen.teleports || kill.author != round.author.entity) {
    return false;
  }
  // Within one step, a server may judge rounds in the order of their firing or of their impacts.
  const bool is_earlier = kill.impact_tick != seen.tick
                              ? kill.impact_tick < seen.tick
                              : kill.fraction <= seen.fraction || kill.round.number() < round.key.number();
  const Scene* scene = truth.at(seen.tick);
  const Mover* real = scene != nullptr ? scene->find_at_end(seen.target) : nullptr;
  const bool was_revived =
      seen.tick >= kill.applied_tick && real != nullptr && real->alive && real->teleports == kill.teleports;
  return is_earlier && !was_revived;
}

}  // namespace fairshot::harness
