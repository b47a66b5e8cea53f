#pragma once

#include "fairshot/description.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// An entity is placed through at most this many parents, which also ends a loop of them.
inline constexpr int max_attachment_depth = 4;

/// The fields by which a type's entities ride on a parent. While one is attached, its position, orientation and
/// velocity are derived from its parent's, so they are neither sent to others nor reconciled.
class Attachment {
 public:
  explicit Attachment(const Record& record);

  bool is_possible() const { return parent_at_ >= 0; }
  /// No entity if it is not attached, or cannot be.
  EntityId parent(const void* state) const { return is_possible() ? load<EntityId>(state, parent_at_) : EntityId{}; }
  /// The type must be able to attach.
  void set_parent(void* state, EntityId parent) const;

  /// The position that its step moves: the local one while it is attached.
  Vec3d own_position(const void* state) const {
    return parent(state) ? load<Vec3d>(state, local_position_at_) : roles_.position(state);
  }

  void place(void* state, const RoleReader& parent_roles, const void* parent_state) const;
  /// The reverse of `place`, for the pose.
  void derive_local_pose(void* state, const Pose& parent) const;
  /// Sets the derived fields to their initial values.
  void clear_derived(void* state) const;

 private:
  const Record& record_;
  RoleReader roles_;
  int parent_at_ = -1, local_position_at_ = -1, local_orientation_at_ = -1;
};

}  // namespace fairshot::detail
