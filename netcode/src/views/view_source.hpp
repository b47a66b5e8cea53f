#pragma once

#include "match/context.hpp"

namespace fairshot::detail {

/// One client's entities at its last few ticks, for the parts of its view that depend on more than one entity. The
/// client, the server and a playback each give their own copy of the same snapshots.
class ViewSource {
 public:
  /// The entity as predicted, or else as `sample_view` gives it. Its state may be in `scratch`.
  virtual std::optional<EntityView> sample(EntityId id, Tick tick, void* scratch) = 0;

 protected:
  ~ViewSource() = default;
};

}  // namespace fairshot::detail
