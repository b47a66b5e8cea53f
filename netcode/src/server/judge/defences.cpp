#include "server/judge/defences.hpp"

#include "judging/hull_geometry.hpp"
#include "judging/impact_listener.hpp"
#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// Long enough that one outage does not cost an honest client its wait.
constexpr double lateness_memory_ms = 4000;
/// Even the loss of every other packet leaves inputs only one tick late on average.
constexpr int least_tolerated_late_ticks = 2;

}  // namespace

Defences::Defences(const MatchContext& context, const EntityStore& store, const Connections& connections)
    : context_(context),
      store_(store),
      connections_(connections),
      barriers_(context, store),
      is_used_(context.policy.judging == Judging::view &&
               std::ranges::any_of(context.description.types, &EntityType::shield_layers)),
      longest_wait_(context.timing.ticks(longest_defence_wait_ms)),
      waiting_(with_room<Waiting>(is_used_ ? 32 : 0, context.memory)),
      mean_late_ticks_(context.memory) {}

void Defences::reset_client(ClientId client) {
  if (!is_used_) return;
  mean_late_ticks_.resize(connections_.id_count());
  mean_late_ticks_[client] = 0;
  for (Waiting& each : waiting_) {
    if (each.hit.client == client) each.hit.client = no_client;
  }
}

void Defences::measure_lateness() {
  if (!is_used_) return;
  for (const Connection* each : connections_.all()) {
    const Tick late_ticks = std::min(store_.tick() - each->inputs().settled_tick(), longest_wait_);
    double& mean = mean_late_ticks_[each->id()];
    mean += (static_cast<double>(late_ticks) - mean) / context_.timing.ticks(lateness_memory_ms);
  }
}

bool Defences::can_be_shielded(const Hit& hit, std::uint32_t part_index) const {
  const Entity* victim = is_used_ ? store_.find_live(hit.target) : nullptr;
  return victim != nullptr && victim->type->type.shield_layers != 0 && !is_barrier(victim->type->type, part_index);
}

// A victim must not gain by holding its inputs back. So the wait ends before it could answer news of the shot, and a
// client that is late by habit, which lets it choose with hindsight, is not waited for.
bool Defences::must_wait(const Hit& hit, std::uint32_t part_index) const {
  if (!can_be_shielded(hit, part_index)) return false;
  const Entity* victim = store_.find_live(hit.target);
  if (victim->final_tick >= hit.tick) return false;
  const Connection* controller = connections_.find(store_.journal().controller_at(*victim, hit.tick - 1));
  if (controller == nullptr) return false;
  const Tick slack = std::max(context_.timing.ticks(on_time_slack_ms), least_tolerated_late_ticks);
  if (mean_late_ticks_[controller->id()] > static_cast<double>(slack)) return false;
  const Tick round_trip = static_cast<Tick>(controller->round_trips().usual());
  return store_.tick() < hit.tick + std::min(std::max(round_trip, slack), longest_wait_);
}

bool Defences::is_shielded(const Hit& hit, std::uint32_t part_index) {
  if (!can_be_shielded(hit, part_index)) return false;
  barriers_.consider(hit, part_index);
  return barriers_.is_shielded();
}

bool Defences::was_passed(const Waiting& waiting) const {
  const Hit& hit = waiting.hit;
  return !waiting.is_end() && hit.strike == StrikeKind::direct &&
         hit.order + 1 < context_.description.rounds[hit.kind].max_victims;
}

bool Defences::is_in_doubt(const Key& round, std::size_t count) const {
  return std::ranges::any_of(std::span(waiting_).first(count),
                             [&](const Waiting& each) { return each.hit.round == round && was_passed(each); });
}

Defences::Ruling Defences::rule(const Hit& hit, std::uint32_t part_index, const void* judged_state) {
  if (!is_in_doubt(hit.round, waiting_.size()) && !must_wait(hit, part_index))
    return is_shielded(hit, part_index) ? Ruling::shielded : Ruling::open;
  waiting_.push_back({hit, part_index, store_.tick(), supposed_shielded_, {}});
  store_.slots()[hit.target.slot]->type->copy(&waiting_.back().judged_state, judged_state);
  return Ruling::waiting;
}

bool Defences::hold_end(const Key& round, RoundKindId kind, Vec3d point) {
  if (!is_in_doubt(round, waiting_.size())) return false;
  waiting_.push_back({{.round = round, .kind = kind, .point = point}, 0, store_.tick(), supposed_shielded_, {}});
  return true;
}

bool Defences::suppose_shielded(const Hit& hit) {
  if (waiting_.empty()) return false;
  const Waiting& last = waiting_.back();
  if (last.hit.round != hit.round || last.hit.target != hit.target || !can_be_shielded(hit, last.part_index))
    return false;
  supposed_shielded_ = hit.target;
  return true;
}

void Defences::forget(std::size_t index, bool was_shielded) {
  const auto settled = waiting_.begin() + static_cast<std::ptrdiff_t>(index);
  if (was_passed(*settled)) {
    const auto is_void = [&](const Waiting& each) {
      return each.hit.round == settled->hit.round && (each.if_shielded == settled->hit.target) != was_shielded;
    };
    waiting_.erase(std::remove_if(settled + 1, waiting_.end(), is_void), waiting_.end());
  }
  waiting_.erase(settled);
}

std::optional<Error> Defences::validate() const {
  FAIRSHOT_INVARIANT(!supposed_shielded_);
  for (const Waiting& each : waiting_) {
    FAIRSHOT_INVARIANT(store_.tick() < each.since + longest_wait_);
    FAIRSHOT_INVARIANT(each.hit.client == no_client || connections_.find(each.hit.client) != nullptr);
  }
  return std::nullopt;
}

}  // namespace fairshot::detail
