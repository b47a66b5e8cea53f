#pragma once

#include "fairshot/math.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// How far interest management has followed one client's viewpoint and the world's changes.
struct Lookout {
  explicit Lookout(Memory memory) : anchors(memory) {}

  std::optional<Pose> viewpoint;  ///< At the last snapshot.
  Vec3d position{NAN, NAN, NAN};  ///< Of the last viewpoint that it has had.
  Vector<Vec3d> anchors;          ///< By type. Empty until it has had a viewpoint.
  std::int64_t next_notice = -1;
  bool is_screened = false;  ///< The game was asked what it may see, at the last snapshot.
};

}  // namespace fairshot::detail
