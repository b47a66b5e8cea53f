// Each remote entity is interpolated or extrapolated alone, so two that touch can be drawn inside each other. A client,
// the server and a playback all move them apart by this rule, from their views as sampled.
#pragma once

#include "fairshot/client.hpp"
#include "views/view_source.hpp"

namespace fairshot::detail {

/// Only a server that rebuilds views can follow it. A shared body is predicted where spacing matters.
inline bool keeps_spacing(const MatchContext& context, const TypeInfo& type) {
  return type.type.spacing_m > 0 && !type.is_shared() && context.policy.judging == Judging::view;
}

inline bool takes_up_space(const TypeInfo& type, const void* state) {
  return type.roles.alive(state) && !type.attachment.parent(state);
}

/// A remote entity that takes up space at one tick.
class SpacedBody {
 public:
  SpacedBody(EntityId id, const TypeInfo& type, Posed posed)
      : id_(id), type_(&type), teleports_(posed.teleports), path_{type.roles.position(posed.state)} {}

  EntityId id() const { return id_; }
  /// Moves its state by the way that it gives to all of `bodies`, which may include it.
  void give_way(std::span<SpacedBody> bodies, ViewSource& source, Tick tick, void* state);

 private:
  /// Two bodies that are sampled through each other take this long to go round each other.
  static constexpr std::size_t passing_ticks = 4;

  /// Its half of the move that parts the two.
  Vec3d way_given(SpacedBody& other, ViewSource& source, Tick tick);
  /// Its positions from `tick` backward, as far as it has come without a break.
  std::span<const Vec3d> path(ViewSource& source, Tick tick);

  EntityId id_;
  const TypeInfo* type_;
  std::uint8_t teleports_;
  std::array<Vec3d, passing_ticks> path_;
  std::size_t path_length_ = 0;  ///< 0 until it is needed.
};

/// Parts the bodies of a frame that blending or a fading correction has left inside each other. It changes their poses
/// and their states, which must be the caller's own. What `viewer` controls never moves. Hits know nothing of this, so
/// an entity that they are judged against moves only out of a deep overlap.
void keep_frame_spacing(const MatchContext& context, ClientId viewer, std::span<Drawn> frame);

}  // namespace fairshot::detail
