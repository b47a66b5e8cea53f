#pragma once

#include "description/timing.hpp"

namespace fairshot::detail {

/// A client has the entities that had become relevant to it by these snapshots.
struct Introduced {
  SnapshotNumber all = -1;
  /// Leaves out a backlog of distant entities at rest, which can take far longer to send than an event lasts.
  SnapshotNumber foreground = all;
};

}  // namespace fairshot::detail
