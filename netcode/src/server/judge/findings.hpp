#pragma once

#include "judging/impact_listener.hpp"
#include "server/judge/compensated_scene.hpp"

namespace fairshot::detail {

/// What some clients' plain rounds met in one step, found in a job and kept for the judge to rule on in order.
class Findings final : public ImpactListener {
 public:
  Findings(const MatchContext& context, const EntityStore& store)
      : store_(store),
        impacts_(with_room<Impact>(64, context.memory)),
        state_words_(with_room<std::uint64_t>(8 * context.largest_state_bytes, context.memory)),
        clamps_(with_room<NotedClamp>(64, context.memory)) {}
  virtual ~Findings() = default;

  void clear() { impacts_.clear(), state_words_.clear(), clamps_.clear(); }
  /// Whose rounds are reported next.
  void set_client(ClientId client) { client_ = client; }
  Vector<NotedClamp>& clamps() { return clamps_; }

  bool hit(const Hit& hit, std::uint32_t part_index, const void* judged_state) override {
    const TypeInfo& type = *store_.slots()[hit.target.slot]->type;
    impacts_.push_back({hit, part_index, state_words_.size()});
    impacts_.back().hit.client = client_;
    state_words_.resize(state_words_.size() + (type.state_bytes + 7) / 8);
    type.copy(&state_words_[impacts_.back().first_word], judged_state);
    return true;
  }
  void stopped(const Key& round, RoundKindId kind, Vec3d point) override {
    impacts_.push_back({{.round = round, .kind = kind, .point = point}});
  }

  /// Calls `on_hit(hit, part_index, judged_state)` and `on_stop(round, kind, point)` as they were reported.
  template <typename OnHit, typename OnStop>
  void report(OnHit on_hit, OnStop on_stop) const {
    for (const auto& [found, part_index, first_word] : impacts_) {
      if (found.target) {
        on_hit(found, part_index, &state_words_[first_word]);
      } else {
        on_stop(found.round, found.kind, found.point);
      }
    }
  }

 private:
  struct Impact {
    Hit hit;  ///< With no target, the round was stopped.
    std::uint32_t part_index = 0;
    std::size_t first_word = 0;
  };

  const EntityStore& store_;
  ClientId client_ = no_client;
  Vector<Impact> impacts_;
  Vector<std::uint64_t> state_words_;
  Vector<NotedClamp> clamps_;
};

}  // namespace fairshot::detail
