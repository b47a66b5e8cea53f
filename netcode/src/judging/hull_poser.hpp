#pragma once

#include "history/target_scene.hpp"
#include "match/context.hpp"

namespace fairshot::detail {

/// Turns an entity's states at both ends of a step into its hitboxes.
class HullPoser {
 public:
  explicit HullPoser(const MatchContext& context);

  /// Nothing if the entity cannot be hit. The spans are valid until the next call.
  std::optional<MovingHull> hull(const TypeInfo& type, Tick step, Posed from, Posed to);

 private:
  const MatchContext& context_;
  Vector<Part> parts_from_, parts_to_;
};

}  // namespace fairshot::detail
