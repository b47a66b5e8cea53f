#include "cheats/view_picker.hpp"

namespace fairshot::detail {
namespace {

/// It expects to fire again for this long after a round.
constexpr double fight_s = 0.5;
/// Of the view bound: the truth is further on than the newest snapshot says.
constexpr double safe_share = 0.8;
/// A target has turned if the two views of it part by this much within a reaction time.
constexpr double turn_m = 0.1, reaction_s = 0.2;
/// More than a packet repeats, at any tick rate.
constexpr std::size_t kept_claims = 1024;

/// The cosine of the angle between a shot and the line to a point.
double alignment(const Shot& shot, Vec3d point) {
  return dot(normalised(Vec3d(shot.velocity_mps)), normalised(point - shot.origin));
}

}  // namespace

ViewPicker::ViewPicker(const Game& game, double longest_hold_s)
    : claimed_(*Client::create(game)),
      longest_hold_s_(longest_hold_s),
      claims_(std::pmr::new_delete_resource(), kept_claims) {}

void ViewPicker::update(const MatchContext* context, const Client& client, double now_s) {
  claimed_.update(now_s, nullptr);
  if (!client.fired().empty()) last_shot_ = client.fired().back(), fired_s_ = now_s;
  holding_ = context != nullptr && now_s - fired_s_ < fight_s && now_s - applied_s_ < longest_hold_s_ &&
             old_view_is_better(*context, client);
  if (holding_) return;
  for (const std::vector<std::byte>& packet : held_) claimed_.receive(packet, now_s);
  held_.clear();
  applied_s_ = now_s;
}

ViewClaim ViewPicker::claim(Tick tick, const ViewClaim& honest) {
  if (tick <= claimed_tick_) return claims_[tick];
  const ViewClaim& last = claims_[claimed_tick_];
  claims_[tick] = holding_ && claimed_tick_ >= 0 ? ViewClaim{last.newest, last.mask, honest.delay} : honest;
  return claims_[claimed_tick_ = tick];
}

bool ViewPicker::old_view_is_better(const MatchContext& context, const Client& client) {
  if (!sight_) sight_.emplace(context);
  const Drawn* target = nullptr;
  for (const Drawn& each : client.frame()) {
    if (each.owner == client.id() || !context.types[each.type].roles.alive(each.state)) continue;
    if (target == nullptr || alignment(last_shot_, each.pose.position) > alignment(last_shot_, target->pose.position))
      target = &each;
  }
  if (target == nullptr) return false;
  const auto old = std::ranges::find(claimed_.frame(), target->id, &Drawn::id);
  if (old == claimed_.frame().end()) return false;

  const TypeInfo& type = context.types[target->type];
  const Vec3d old_eye = sight_->eye(type, client.tick(), old->state);
  const Vec3d new_eye = sight_->eye(type, client.tick(), target->state);
  const Vec3d parting_mps(type.roles.velocity(target->state) - type.roles.velocity(old->state));
  if (length(new_eye - old_eye + parting_mps * reaction_s) < turn_m) return false;
  if (length(new_eye - old_eye) > safe_share * type.view_bound_m || !sight_->is_clear(last_shot_.origin, new_eye))
    return false;
  // A round that flies is aimed ahead of its target, so its line says nothing.
  const bool shows_aim = !client.fired().empty() && context.description.rounds[last_shot_.kind].instant_range_m > 0;
  return !shows_aim || length(new_eye - old_eye) < turn_m ||
         alignment(last_shot_, old_eye) >= alignment(last_shot_, new_eye);
}

}  // namespace fairshot::detail
