#pragma once

#include "server/connection/connection.hpp"
#include "views/spacing.hpp"

namespace fairshot::detail {

/// Works out again what a client drew, from the snapshots that it was sent and the views that it claimed.
class ViewRebuilder {
 public:
  ViewRebuilder(const MatchContext& context, const EntityStore& store)
      : context_(context),
        store_(store),
        guessed_views_(context.memory, context.timing.history),
        near_slots_(with_room<std::uint16_t>(context.has_interactions ? 256 : 0, context.memory)),
        remembered_(with_room<Remembered>(context.has_interactions ? 64 : 0, context.memory)),
        remembered_states_(context.memory, context.largest_state_bytes, context.has_interactions ? 64 : 0),
        near_(with_room<SpacedBody>(context.has_interactions ? 32 : 0, context.memory)) {}

  /// A client draws what it predicts in the present, and the server takes that to be the truth.
  bool is_predicted(const Connection& viewer, const Entity& entity, Tick tick) const;
  /// The view of the newest tick up to `tick`, whose own input may still be on its way.
  static const View& view_at(const Connection& viewer, const ViewLog& views, Tick tick) {
    return views[std::min(tick, viewer.inputs().settled_tick())];
  }

  /// Forgets the samples that it has kept. Call it before the world or a view can have changed.
  void start_query() { remembered_.clear(); }

  // These three may use `state` for the result. They do not place it on its parent.
  /// The truth, at the time that the client drew.
  Posed rewound(const Connection& viewer, const Entity& entity, Tick tick, void* state) const;
  ViewSample sampled(const Connection& viewer, const ViewLog& views, Entity& entity, Tick tick, void* state);
  /// What the policy takes the viewer to have drawn, within the view bound. Without a viewer, the truth.
  std::optional<EntityView> drawn(const Connection* viewer, EntityId id, Tick tick, void* state);

  /// Copies an attached entity to `state`, and places it on its parent as the viewer drew that.
  Posed placed(const Connection* viewer, const TypeInfo& type, Posed posed, Tick tick, void* state);
  /// For culling. The view at `tick` is made from snapshots of `viewed_tick`.
  bool may_be_drawn_near(const Entity& entity, Vec3d point, double radius_m, Tick tick, Tick viewed_tick) const;
  /// News of a spawn takes a while. After that, not knowing of an entity does not make it thin air.
  static bool may_be_unknown(const Connection& viewer, const Entity& entity, Tick tick, const ViewSample& sample);
  /// Moves a state to within its view bound of the truth. Returns whether it had to.
  static bool bring_within_bound(const TypeInfo& type, const void* truth, void* state);

 private:
  class Source;
  /// In a crowd, each body's spacing needs the samples of the same few others.
  struct Remembered {
    const ViewLog* views;
    Tick tick;
    std::uint16_t slot;
    ViewSample sample;
  };

  bool is_hidden(const Connection& viewer, const Entity& entity, Tick tick) const;
  /// As `sample_view` gives it.
  ViewSample sampled_alone(const Connection& viewer, const ViewLog& views, Entity& entity, Tick tick, void* state);
  ViewSample sampled_unspaced(Source& source, Entity& entity, Tick tick, void* state);
  Posed reconstructed(const Connection& viewer, Entity& entity, Tick tick, void* state);

  const MatchContext& context_;
  const EntityStore& store_;
  ViewLog guessed_views_;
  Vector<std::uint16_t> near_slots_;
  Vector<Remembered> remembered_;
  StateArray remembered_states_;
  Vector<SpacedBody> near_;
};

}  // namespace fairshot::detail
