#pragma once

#include "server/tick/live_world.hpp"

namespace fairshot::detail {

/// Queues each event for the clients that may know of it, and are near enough to care.
class EventRouter {
 public:
  EventRouter(const MatchContext& context, const LiveWorld& world, const EntityStore& store,
              const Connections& connections);

  /// Empties the log.
  void commit(EventLog& events);

 private:
  /// Where an event can be seen from: within `relevance_m` of a line.
  struct Reach {
    Vec3d from, way;
    double relevance_m;
  };
  struct Listener {
    Vec3d position;
    Connection* client;
    ClientId id;
  };

  void send_to(ClientId client, const Event& event);
  void send(Connection& client, const Event& event, Bytes record) const;
  void broadcast(const PendingEvent& pending);
  std::optional<Reach> reach_of(const Event& event, EntityId source) const;

  const MatchContext& context_;
  const LiveWorld& world_;
  const EntityStore& store_;
  const Connections& connections_;
  Vector<Listener> listeners_;  ///< Listed at a tick's first broadcast.
};

}  // namespace fairshot::detail
