#pragma once

#include "match/context.hpp"
#include "spatial/box_grid.hpp"
#include "support/slot_set.hpp"

namespace fairshot::detail {

/// The distances by which a type's `relevance_m` is applied.
///
/// Relevance is decided between *anchors*: an entity and a viewpoint each count as where they were when they last moved
/// by more than `slack_m`. So nothing has to be decided while they move less.
struct RelevanceRange {
  explicit RelevanceRange(double relevance_m)
      : slack_m(relevance_m / 32), enter_m(relevance_m + 2 * slack_m), leave_m(enter_m + 2 * slack_m) {}

  /// Nothing is relevant beyond this true distance.
  double furthest_m() const { return leave_m + 2 * slack_m; }

  double slack_m, enter_m, leave_m;
};

/// Where each entity is anchored, and a log of the changes that may concern a client which is not following it.
class RelevanceIndex {
 public:
  /// An entity has appeared, gone, left its rest or its anchor. The two anchors are the same unless it has moved.
  struct Notice {
    Vec3d from, to;
    float leave_m;  ///< Infinite if distance does not matter.
    std::uint16_t slot;
    TypeId type;
  };
  using NoticeNumber = std::int64_t;
  struct Entry {
    Vec3d anchor;
    const TypeInfo* type = nullptr;  ///< Null if the slot is empty.
    BoxGrid::Handle handle = BoxGrid::none;
    std::uint16_t generation = 0;
  };

  explicit RelevanceIndex(const MatchContext& context);

  void resize(std::size_t slot_count);
  /// Whether it has this entity, anchored near enough.
  bool is_current(EntityId id, const TypeInfo& type, Vec3d position) const {
    const Entry& entry = entries_[id.slot];
    const double relevance_m = type.type.relevance_m;
    return entry.generation == id.generation && entry.type == &type &&
           (relevance_m == 0 || is_within(position, entry.anchor, RelevanceRange(relevance_m).slack_m));
  }
  /// Anchors a live entity where it is, and gives notice of it.
  void update(EntityId id, const TypeInfo& type, Vec3d position);
  /// Does nothing for a slot that is empty.
  void remove(std::uint16_t slot);

  const Entry& operator[](std::uint16_t slot) const { return entries_[slot]; }
  /// The entities to which distance does not matter.
  const SlotSet& everywhere() const { return everywhere_; }
  /// Calls `visit(slot, anchor)` for at least the entities of a type whose anchors are within `radius_m`.
  template <typename Visit>
  void for_each_near(const TypeInfo& type, Vec3d centre, double radius_m, Visit visit) const {
    grids_[type.id].for_each_meeting(Box::around(centre, radius_m),
                                     [&](std::uint16_t slot, const Box& box) { visit(slot, box.low); });
  }

  NoticeNumber notice_count() const { return notice_count_; }
  /// A client that has missed more looks at all that is near it instead.
  bool keeps_notice(NoticeNumber number) const { return number >= 0 && notice_count_ - number <= kept_notices; }
  const Notice& notice(NoticeNumber number) const { return notices_[number]; }

 private:
  static constexpr NoticeNumber kept_notices = 1024;

  void add(EntityId id, const TypeInfo& type, Vec3d position);
  void notify(std::uint16_t slot, Vec3d from);

  Vector<Entry> entries_;  ///< By slot.
  Vector<BoxGrid> grids_;  ///< By type.
  SlotSet everywhere_;
  Ring<Notice> notices_;
  NoticeNumber notice_count_ = 0;
};

}  // namespace fairshot::detail
