// The other entities that a step read, kept so that it reads the same ones when it is run again.
#pragma once

#include "fairshot/game.hpp"
#include "play/verify/state_bytes.hpp"

namespace fairshot::harness {

struct ReadEntity {
  EntityView view;  ///< Its pointer is not used.
  StateCopy state;
};

/// A call of `Step::neighbours` or of `Step::find`.
struct StepQuery {
  std::optional<EntityId> sought;  ///< For `find`.
  Vec3d centre;
  float radius_m = 0;
  friend bool operator==(const StepQuery&, const StepQuery&) = default;
};

/// What the step of one entity asked, and was told.
class StepReads {
 public:
  void add(const Description& description, const StepQuery& query, std::span<const EntityView> found);
  /// An experiment may make a step ask something new. That is answered from the entities that it was told of.
  std::vector<ReadEntity> answer(const Description& description, const StepQuery& query) const;
  /// Forgets the entities that are further than `reach_m` from `centre`. Returns whether there were any.
  bool forget_beyond(const Description& description, Vec3d centre, float reach_m);
  std::size_t query_count() const { return reads_.size(); }

 private:
  std::vector<std::pair<StepQuery, std::vector<ReadEntity>>> reads_;
};

}  // namespace fairshot::harness
