#pragma once

#include <vector>

#include "fairshot/history.hpp"

namespace fairshot::detail {

/// The bodies of one tick, each with how it got there from the tick before. It refers to no other step, so the oldest
/// can be overwritten.
class RecordedStep {
 public:
  /// A run of parts in one of the two stores.
  struct Parts {
    std::uint32_t first = 0, count = 0;
  };
  /// Rigid hulls, which all steps share.
  struct Hulls {
    struct Hull {
      Parts parts;
      float radius_m = 0;
    };
    std::pmr::vector<Hull> list;
    std::pmr::vector<Part> parts;
  };
  struct Entry {
    BodyId id = no_body;
    Pose from, to;
    HullId hull = no_hull;
    Parts parts_from, parts_to;  ///< With no `hull`.
  };

  explicit RecordedStep(std::pmr::memory_resource* memory) : entries_(memory), bounds_(memory), parts_(memory) {}

  /// `bodies` are valid, and in order of id. `before` is null for a first tick.
  void fill(std::span<const Body* const> bodies, const RecordedStep* before, const Hulls& hulls);

  /// In order of id.
  std::span<const Entry> entries() const { return entries_; }
  std::span<const TargetBound> bounds() const { return bounds_; }
  const Entry* find(BodyId id) const;
  MovingHull hull(const Entry& entry, const Hulls& hulls) const;

 private:
  Parts keep(std::span<const Part> parts);
  std::span<const Part> kept(Parts parts) const { return std::span(parts_).subspan(parts.first, parts.count); }

  std::pmr::vector<Entry> entries_;
  std::pmr::vector<TargetBound> bounds_;
  std::pmr::vector<Part> parts_;
};

/// The radius about the body's origin that holds each part on its way from `from` to `to`.
float moving_radius_m(std::span<const Part> from, std::span<const Part> to);

}  // namespace fairshot::detail
