#include "cheats/lag_switch.hpp"

namespace fairshot::detail {
namespace {

/// A round after this long without one opens fire.
constexpr double pause_in_fire_s = 0.1;
/// A player knows this far ahead that it is leaving cover.
constexpr double least_foresight_s = 0.1;

}  // namespace

bool TimedLagSwitch::is_cut(const MatchContext& context, const Client& client, double now_s) {
  const bool opens_fire = !client.fired().empty() && now_s - std::exchange(fired_s_, now_s) > pause_in_fire_s;
  if (cut_since_s_) {
    if (now_s - *cut_since_s_ >= hold_s_) cut_since_s_.reset();
  } else if (opens_fire || std::ranges::any_of(client.tick_entities(), [&](const EntityView& entity) {
               return entity.owner == client.id() && is_leaving_cover(context, client, entity);
             })) {
    cut_since_s_ = now_s;
  }
  return cut_since_s_.has_value();
}

bool TimedLagSwitch::is_leaving_cover(const MatchContext& context, const Client& client, const EntityView& own) {
  if (!sight_) sight_.emplace(context);
  const TypeInfo& type = context.types[own.type];
  const Vec3d own_eye = sight_->eye(type, client.tick(), own.state);
  blind_eyes_.clear();
  for (const EntityView& other : client.tick_entities()) {
    const TypeInfo& other_type = context.types[other.type];
    if (other.owner == client.id() || other.owner == no_client || !other_type.roles.alive(other.state)) continue;
    const Vec3d eye = sight_->eye(other_type, client.tick(), other.state);
    if (!sight_->is_clear(eye, own_eye)) blind_eyes_.push_back(eye);
  }
  if (blind_eyes_.empty()) return false;

  AnyState ahead;
  const StepItem item{own.id, type.copy(&ahead, own.state)};
  const Tick last = client.tick() + context.timing.ticks(1000 * std::max(hold_s_ / 2, least_foresight_s));
  for (QuietStep step(context, client.tick() + 1, Reason::extrapolate); step.tick <= last; ++step.tick) {
    context.game.step(type.id, step, {&item, 1});
  }
  const Vec3d eye_ahead = sight_->eye(type, last, &ahead);
  return std::ranges::any_of(blind_eyes_, [&](Vec3d eye) { return sight_->is_clear(eye, eye_ahead); });
}

}  // namespace fairshot::detail
