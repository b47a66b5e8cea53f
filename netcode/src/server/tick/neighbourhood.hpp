#pragma once

#include "match/interactions.hpp"
#include "server/connection/connections.hpp"
#include "server/world/view_rebuilder.hpp"

namespace fairshot::detail {

/// What a step on the server reads of other entities. A controlled entity reads them as its controller drew them, which
/// is what that client predicted it with. So its steps depend on no other client's inputs, and never wait for them.
class Neighbourhood final : public KnownWorld {
 public:
  Neighbourhood(const MatchContext& context, const EntityStore& store, const Connections& connections)
      : context_(context),
        store_(store),
        connections_(connections),
        views_(context, store),
        candidates_(with_room<std::uint16_t>(context.has_interactions ? 256 : 0, context.memory)) {}
  virtual ~Neighbourhood() = default;

  /// Before the steps of a tick.
  void start_tick() { views_.start_query(); }
  void list_near(EntityId reader, Tick tick, Vec3d centre, float radius_m, Vector<EntityId>& near) override;
  std::optional<EntityView> read(EntityId reader, EntityId id, Tick tick, void* scratch) override {
    return views_.drawn(viewer_of(reader, tick), id, tick, scratch);
  }
  void note_reading(EntityId reader, bool is_by_distance) override;

 private:
  const Connection* viewer_of(EntityId reader, Tick tick) const {
    const Entity* entity = store_.find(reader);
    return entity != nullptr ? connections_.find(store_.journal().controller_at(*entity, tick)) : nullptr;
  }

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  ViewRebuilder views_;
  Vector<std::uint16_t> candidates_;
};

}  // namespace fairshot::detail
