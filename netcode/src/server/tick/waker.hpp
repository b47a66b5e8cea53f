#pragma once

#include "server/world/entity_store.hpp"

namespace fairshot::detail {

/// Wakes the sleeping entities whose steps may react to a neighbour that has changed.
class Waker {
 public:
  Waker(const MatchContext& context, EntityStore& store);

  /// Between two ticks.
  void wake_neighbours();

 private:
  void wake_near(const Entity& cause, Posed posed);

  const MatchContext& context_;
  EntityStore& store_;
  bool is_needed_;
  Vector<std::uint16_t> near_;
};

}  // namespace fairshot::detail
