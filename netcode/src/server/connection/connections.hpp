#pragma once

#include "server/connection/connection.hpp"

namespace fairshot::detail {

/// The server's connections, by client id.
class Connections {
 public:
  Connections(const MatchContext& context, const Hooks& hooks, EntityStore& store, const TimeMap& time);

  /// A server has no source of chance, so the time of its first update tells it from an earlier one with equal
  /// settings. Later calls do nothing.
  void identify_server(double now_s);
  bool is_server_new() const;

  /// Gives `no_client` when all seats are taken.
  ClientId open();
  /// These two need a seat that is taken.
  void close(ClientId client);
  void restart(ClientId client);

  Connection* find(ClientId client) const { return client < by_id_.size() ? by_id_[client] : nullptr; }
  /// One more than the greatest id that was ever given out.
  std::size_t id_count() const { return by_id_.size(); }
  /// Changes whenever a connection is made.
  std::uint32_t revision() const { return epochs_; }
  /// The open ones, in order of id.
  std::span<Connection* const> all() const { return open_; }

 private:
  void create(ClientId client, const Connection::Inheritance& inherited);
  void list_open();

  const MatchContext& context_;
  const Hooks& hooks_;
  EntityStore& store_;
  const TimeMap& time_;
  std::uint64_t fingerprint_;
  Tick first_tick_;
  std::uint32_t epochs_ = 0, nonce_ = 0;
  std::pmr::deque<std::optional<Connection>> storage_;
  Vector<Connection*> by_id_, open_;
  Vector<SpawnSlots> spawn_slots_;  ///< By id.
};

/// As `Server::final_tick`.
Tick final_tick(const EntityStore& store, const Connections& connections);

}  // namespace fairshot::detail
