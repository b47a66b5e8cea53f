// One endless match on a real host, set up by a scenario.
#pragma once

#include <deque>
#include <iosfwd>

#include "fairshot/session.hpp"
#include "play/match/roster.hpp"

namespace fairshot::harness {

struct RoomSpec {
  std::string name;
  /// Gives the game, its world and the settings. Seats take their team, vehicle and spawn from its clients, in turn.
  MatchSpec match;
  std::uint64_t seed = 1;
  std::size_t seats = 64;
};

class HostedRoom final : public Room {
 public:
  /// Tells `out` who comes and goes. Throws `InputError` for a bad spec.
  HostedRoom(RoomSpec spec, std::ostream& out, JobSystem* jobs = nullptr);
  HostedRoom(const HostedRoom&) = delete;
  HostedRoom& operator=(const HostedRoom&) = delete;

  std::uint64_t game_fingerprint() const override { return fingerprint_; }
  std::string briefing() const override;
  ClientId seat(std::uint64_t user) override;
  void restart(ClientId client) override;
  void unseat(ClientId client, DisconnectReason reason) override;
  void receive(ClientId client, Bytes packet, double now_s) override;

  /// Runs the ticks that are due, and gives their packets to `host`.
  void update(SessionHost& host, double now_s);
  double next_tick_s() const { return server_.next_tick_s(); }
  /// Prints a line for each seat.
  void report();

  const std::string& name() const { return spec_.name; }

 private:
  struct Occupant {
    std::uint64_t user = 0;
    double reported_s = 0;
    SeatStatistics reported;
  };

  void read_inbox();
  void print(ClientId client, std::string_view news);
  std::string figures(ClientId client);

  RoomSpec spec_;
  std::ostream& out_;
  std::unique_ptr<Playable> game_;
  std::uint64_t fingerprint_;
  std::vector<Entrant> roster_;
  Server server_;
  std::map<ClientId, Occupant> occupants_;
  double now_s_ = 0;

  /// The packets that arrived at one time, which the server reads together so that it can use its threads.
  struct Inbox {
    double arrived_s = 0;
    std::deque<std::array<std::byte, max_packet_bytes>> buffers;
    std::vector<IncomingPacket> packets;
  } inbox_;
};

}  // namespace fairshot::harness
