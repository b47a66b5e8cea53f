// One endless match on a real host, set up by a scenario.
#pragma once

#include "common/thread_pool.hpp"
#include "fairshot/session.hpp"
#include "play/match/roster.hpp"

namespace fairshot::harness {

struct RoomSpec {
  std::string name;
  /// Gives the game, its world and the settings. Seats take their team, vehicle and spawn from its clients, in turn.
  MatchSpec match;
  std::uint64_t seed = 1;
  std::size_t seats = 64;
  double flight_s = 0;  ///< As in `ServerConfig`.
};

class HostedRoom final : public Room {
 public:
  /// `threads` share a large tick. Throws `InputError` for a bad spec.
  HostedRoom(RoomSpec spec, unsigned threads);
  HostedRoom(const HostedRoom&) = delete;
  HostedRoom& operator=(const HostedRoom&) = delete;

  std::uint64_t game_fingerprint() const override { return fingerprint(description()); }
  std::string briefing() const override;
  ClientId seat(std::uint64_t user) override;
  void restart(ClientId client) override { server_.restart_client(client); }
  void unseat(ClientId client, DisconnectReason reason) override;
  void receive(ClientId client, Bytes packet, double now_s) override { server_.receive(client, packet, now_s); }
  void receive_all(std::span<const IncomingPacket> packets, double now_s) override { server_.receive(packets, now_s); }

  const std::string& name() const { return spec_.name; }
  const Description& description() const { return game_->description(); }
  Server& server() { return server_; }

 private:
  RoomSpec spec_;
  /// Each room has its own, so that its thread never takes on a slower room's jobs. All draw on the same workers.
  ThreadPool threads_;
  std::unique_ptr<Playable> game_;
  std::vector<Entrant> roster_;
  Server server_;
  std::size_t playing_ = 0;
};

}  // namespace fairshot::harness
