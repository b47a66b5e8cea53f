#pragma once

#include "judging/hit_scene.hpp"
#include "server/judge/guess_log.hpp"
#include "server/judge/jump_log.hpp"
#include "server/judge/true_barriers.hpp"
#include "server/world/view_rebuilder.hpp"

namespace fairshot::detail {

/// A clamp, with the hit that it refused if there was one.
struct NotedClamp : Clamp {
  std::optional<Hit> refused;
};

/// Lag compensation: the targets as the policy judges them for one client. It only reads history.
class CompensatedScene final : public HitScene {
 public:
  /// For queries, which count no clamp.
  CompensatedScene(const MatchContext& context, const EntityStore& store);
  /// For rounds.
  CompensatedScene(const MatchContext& context, const EntityStore& store, const JumpLog& jumps);

  /// Null for the truth. The limits that apply to its rounds are added to `clamps`.
  void set_viewer(const Connection* viewer, const GuessLog* guesses = nullptr, Vector<NotedClamp>* clamps = nullptr) {
    viewer_ = viewer, guesses_ = guesses, clamps_ = clamps;
  }
  void select(Tick tick) override;
  void focus(const Segments& segments, double radius_m) override;
  void focus_on(EntityId id) override;
  Posed posed(std::uint32_t target, Tick tick) override;
  bool allows(const Hit& hit, const Contact& contact, const Approach& approach) override;
  FlownStep* shared_step() override { return &flown_step_; }

 private:
  /// What a list of targets depends on. All shooters share it.
  struct Selection {
    Tick tick = -1;
    std::uint64_t revision = 0;
    int look_back = 0;            ///< When history is judged, each bound holds its target for so many ticks back.
    std::size_t first_ghost = 0;  ///< The targets from here on are places that entities have jumped from.

    bool covers(const Selection& other) const {
      return tick == other.tick && revision == other.revision && look_back >= other.look_back;
    }
  };
  struct Computed {
    std::uint16_t slot;
    Tick tick;
    Posed posed;
    StateArray state;
  };

  Judging judging() const { return viewer_ != nullptr ? context_.policy.judging : Judging::present; }
  void note_clamp(EntityId target, Clamp::Cause cause);
  /// Returns false.
  bool refuse(const Hit& hit, Clamp::Cause cause);
  int look_back(Tick tick) const;
  /// Lists every target, or finds that list again.
  void select_all();
  /// Starts a list that no other query can use.
  void start_focus();
  /// Lists `slots_`.
  void list_targets();
  void add_recent_path(const Entity& entity, Tick first, Tick last);
  Posed reconstructed(Entity& entity, Tick tick, void* state);

  const EntityStore& store_;
  const JumpLog* jumps_ = nullptr;
  Vector<NotedClamp>* clamps_ = nullptr;
  const Connection* viewer_ = nullptr;
  const GuessLog* guesses_ = nullptr;
  /// Two lists, because an instant round may be aimed at the step before the one that the others fly through.
  Selection selection_, spare_selection_;
  TargetList spare_list_;
  std::size_t hull_count_ = 0;  ///< Of the entities that have hulls.
  Vector<std::uint16_t> slots_;
  Vector<Computed> computed_;  ///< Those past `computed_count_` are kept for their memory.
  std::size_t computed_count_ = 0;
  ViewRebuilder views_;
  FlownStep flown_step_;
  TrueBarriers barriers_;
};

}  // namespace fairshot::detail
