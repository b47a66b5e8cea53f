#include "cheats/view_picker.hpp"

namespace fairshot::detail {
namespace {

/// It expects to fire again for this long after a round.
constexpr double fight_s = 0.5;
/// Of the view bound: the truth is further on than the newest snapshot says.
constexpr double safe_share = 0.8;

/// The cosine of the angle between a shot and the line to a point.
double alignment(const Shot& shot, Vec3d point) {
  return dot(normalised(Vec3d(shot.velocity_mps)), normalised(point - shot.origin));
}

}  // namespace

ViewPicker::ViewPicker(const Game& game, double longest_hold_s)
    : informed_(*Client::create(game)), longest_hold_s_(longest_hold_s) {}

void ViewPicker::receive(Client& client, Bytes packet, double now_s) {
  informed_.receive(packet, now_s);
  held_.emplace_back(packet.begin(), packet.end());
  if (holding_) return;
  for (const std::vector<std::byte>& each : held_) client.receive(each, now_s);
  held_.clear();
  applied_s_ = now_s;
}

void ViewPicker::choose(const Rules& rules, const Client& client, double now_s) {
  if (!client.fired().empty()) last_shot_ = client.fired().back(), fired_s_ = now_s;
  holding_ = now_s - fired_s_ < fight_s && now_s - applied_s_ < longest_hold_s_ && old_view_is_better(rules, client);
}

bool ViewPicker::old_view_is_better(const Rules& rules, const Client& client) {
  if (!sight_) sight_.emplace(rules);
  const Drawn* target = nullptr;
  for (const Drawn& each : client.frame()) {
    if (each.owner == client.id() || !rules.types[each.type].roles.alive(each.state)) continue;
    if (target == nullptr || alignment(last_shot_, each.pose.position) > alignment(last_shot_, target->pose.position))
      target = &each;
  }
  if (target == nullptr) return false;
  const auto newest = std::ranges::find(informed_.frame(), target->id, &Drawn::id);
  const TypeRules& type = rules.types[target->type];
  if (newest == informed_.frame().end() || !type.roles.alive(newest->state)) return false;

  const Vec3d old_eye = sight_->eye(type, client.tick(), target->state);
  const Vec3d new_eye = sight_->eye(type, client.tick(), newest->state);
  if (length(new_eye - old_eye) > safe_share * type.view_bound_m || !sight_->is_clear(last_shot_.origin, new_eye))
    return false;
  // A round that flies is aimed ahead of its target, so its line says nothing. The old view is the one that was led.
  const bool is_instant = rules.description.rounds[last_shot_.kind].instant_range_m > 0;
  return !is_instant || length(new_eye - old_eye) < type.radius_m / 8 ||
         alignment(last_shot_, old_eye) >= alignment(last_shot_, new_eye);
}

}  // namespace fairshot::detail
