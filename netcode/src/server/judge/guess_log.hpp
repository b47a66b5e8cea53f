#pragma once

#include "judging/sight_lines.hpp"
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

/// Where snapshots showed one client's entities on guessed inputs, against where they turned out to be. It keeps a
/// client that holds its inputs back from firing out of a place in which nobody could have seen it.
class GuessLog {
 public:
  explicit GuessLog(const MatchContext& context);

  /// `entity` has just been run again through `tick`, on an input that came late. The guess began after
  /// `settled_then`.
  void note_late_step(const EntityStore& store, const Entity& entity, Tick tick, Tick settled_then);
  /// Whether a round could as well have reached `point` from where its shooter was shown.
  bool could_have_fired(const Key& round, Vec3d muzzle, Vec3d point, Cover& cover) const;

 private:
  struct Misplacement {
    EntityId entity;
    Tick first = 0, last = 0;  ///< The rounds that it bears on.
    Vec3d shown_eye, true_eye;
    float bound_m = 0;
  };

  const MatchContext& context_;
  SightLines sight_;
  Tick longest_flight_;
  Vector<Misplacement> misplacements_;  ///< Oldest first.
};

}  // namespace fairshot::detail
