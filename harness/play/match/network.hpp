// How packets and time get between a match's server and its clients. Times are seconds from the start of the match,
// and `client` is a place in the roster.
#pragma once

#include "fairshot/server.hpp"
#include "play/match/roster.hpp"

namespace fairshot::harness {

/// The match, as a network sees it.
class MatchEndpoints {
 public:
  /// The client's connection has reached the server. Gives it a seat and its entities.
  virtual ClientId seat(std::size_t client) = 0;
  virtual void unseat(std::size_t client) = 0;
  virtual void server_receives(std::size_t client, Bytes packet, double arrived_s) = 0;
  virtual void client_receives(std::size_t client, Bytes packet, double arrived_s) = 0;

 protected:
  ~MatchEndpoints() = default;
};

class Network {
 public:
  virtual ~Network() = default;

  /// Returns the time, once it is `at_s` or later.
  virtual double wait_until(double at_s) = 0;

  virtual void connect(std::size_t client, double now_s) = 0;
  virtual void disconnect(std::size_t client, double now_s) = 0;
  /// As `Link::change`.
  virtual void change_link(std::size_t client, const LinkSpec& link) = 0;

  // Around each update of the server, and of a client.
  virtual void deliver_to_server(double now_s) = 0;
  virtual void send_from_server(std::span<const OutgoingPacket> packets, double now_s) = 0;
  virtual void deliver_to_client(std::size_t client, double now_s) = 0;
  virtual void send_from_client(std::size_t client, std::span<const Bytes> packets, double now_s) = 0;

  virtual void reset_counts(std::size_t client) = 0;
  /// Its bytes include all overhead.
  virtual LinkCounts counts(std::size_t client) const = 0;
  /// How often the client's connection dropped.
  virtual std::uint64_t drops(std::size_t client) const = 0;
};

/// Emulated links on virtual time. `endpoints` and the roster's spec must outlive it.
std::unique_ptr<Network> make_virtual_network(std::span<const Entrant> roster, std::uint64_t seed,
                                              MatchEndpoints& endpoints);
/// The same links below ENet and sealed sessions, on loopback sockets and in real time.
std::unique_ptr<Network> make_enet_network(std::span<const Entrant> roster, std::uint64_t seed,
                                           MatchEndpoints& endpoints);

}  // namespace fairshot::harness
