#include "description/attachment.hpp"

namespace fairshot::detail {

Attachment::Attachment(const Record& record) : record_(record), roles_(record) {
  for (const Field& field : record.fields) {
    const auto offset = static_cast<int>(field.offset);
    if (field.role == Role::parent) parent_at_ = offset;
    if (field.role == Role::local_position) local_position_at_ = offset;
    if (field.role == Role::local_orientation) local_orientation_at_ = offset;
  }
}

void Attachment::set_parent(void* state, EntityId parent) const {
  assert(is_possible());
  store(state, parent_at_, parent);
}

void Attachment::place(void* state, const RoleReader& parent_roles, const void* parent_state) const {
  const Pose parent = parent_roles.pose(parent_state);
  const Vec3f local(load<Vec3d>(state, local_position_at_));
  const Quat orientation = local_orientation_at_ >= 0 ? parent.orientation * load<Quat>(state, local_orientation_at_)
                                                      : roles_.pose(state).orientation;
  roles_.set_pose(state, {parent.to_world(local), orientation});
  const Vec3f spin_mps = rotate(parent.orientation, cross(parent_roles.angular_velocity(parent_state), local));
  roles_.set_velocity(state, parent_roles.velocity(parent_state) + spin_mps);
}

void Attachment::derive_local_pose(void* state, const Pose& parent) const {
  const Pose pose = roles_.pose(state);
  store(state, local_position_at_, Vec3d(parent.to_local(pose.position)));
  if (local_orientation_at_ >= 0) store(state, local_orientation_at_, inverse(parent.orientation) * pose.orientation);
}

void Attachment::clear_derived(void* state) const {
  const void* initial = record_.initial_state.data();
  const Quat orientation = roles_.pose(local_orientation_at_ >= 0 ? initial : state).orientation;
  roles_.set_pose(state, {roles_.position(initial), orientation});
  roles_.set_velocity(state, roles_.velocity(initial));
}

}  // namespace fairshot::detail
