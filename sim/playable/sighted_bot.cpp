#include "playable/sighted_bot.hpp"

namespace fairshot::sim {

void SightedBot::play(const Client& client, double now_s, void* input) {
  const std::span<const Drawn> frame = client.frame();
  const ClientId id = client.id();
  // A player's own body is of an earlier type than anything else that it controls.
  const auto rank = [&](const Drawn& drawn) { return std::pair(drawn.owner != id, drawn.type); };
  if (self_place_ >= frame.size() || frame[self_place_].id != self_ ||
      rank(frame[self_place_]) != std::pair(false, TypeId{0})) {
    self_place_ = std::ranges::min_element(frame, {}, rank) - frame.begin();
  }
  if (self_place_ == frame.size() || frame[self_place_].owner != id) return;
  const Drawn* self = &frame[self_place_];
  self_ = self->id;
  const std::span<const HitEvent> hits = client.hits();
  const bool was_hit =
      std::any_of(hits.begin(), hits.end(), [&](const HitEvent& hit) { return hit.target == self->id; });
  const Moment moment{client.tick(), 1 / static_cast<float>(client.settings().tick_hz)};
  act({frame, *self, now_s, static_cast<float>(now_s - last_frame_s_.value_or(now_s)), was_hit, hits, moment}, input);
  last_frame_s_ = now_s;
}

Skill read_skill(Options& options, double usual_aim_error_mrad) {
  const double reaction_ms = options.number("reaction_ms", Skill::usual_reaction_ms, 0, 1000);
  return Skill::of(reaction_ms, options.number("aim_error_mrad", usual_aim_error_mrad, 0, 500));
}

}  // namespace fairshot::sim
