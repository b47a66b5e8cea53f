// A host and its guests over real ENet on a virtual clock.
#pragma once

#include <gtest/gtest.h>

#include <list>
#include <stdexcept>

#include "fairshot/session.hpp"
#include "virtual_udp.hpp"

namespace fairshot {
inline void PrintTo(DisconnectReason reason, std::ostream* out) { *out << reason_name(reason); }
}  // namespace fairshot

namespace fairshot::testing {

template <typename T>
T must_have(Result<T> result) {
  if (!result) throw std::runtime_error(result.error());
  return std::move(*result);
}

/// The host's side, with no room yet.
struct VirtualHost {
  static constexpr double frame_s = 1.0 / 60;
  static constexpr std::int64_t first_unix_s = 1'800'000'000;

  explicit VirtualHost(UdpConditions conditions = {}, const ListenConfig& listen = {.max_connections = 256},
                       JobSystem* jobs = nullptr)
      : transport(must_have(EnetTransport::listen(listen))),
        address(udp.address_of(*transport)),
        host(must_have(SessionHost::create(*transport, {.key = key, .jobs = jobs}))) {
    udp.conditions = conditions;
  }

  std::int64_t unix_s() const { return first_unix_s + static_cast<std::int64_t>(udp.now_s); }
  std::string token(std::string room, std::uint64_t user = 0, std::int64_t valid_s = 30) const {
    return must_have(mint_token(key, {std::move(room), user, unix_s() + valid_s}));
  }

  VirtualUdp udp;
  SecretKey key = random_key();
  std::unique_ptr<EnetTransport> transport;
  UdpAddress address;
  SessionHost host;
};

/// Records all that it is told.
struct RecordingRoom final : Room {
  static constexpr std::uint64_t game = 77;

  struct Seat {
    std::uint64_t user = 0;
    int packets = 0, restarts = 0;
    std::vector<std::byte> last_packet;
    std::optional<DisconnectReason> ended;
  };

  std::uint64_t game_fingerprint() const override { return fingerprint; }
  std::string briefing() const override { return text; }
  ClientId seat(std::uint64_t user) override {
    if (seats.size() == capacity) return no_client;
    seats.push_back({user});
    return static_cast<ClientId>(seats.size() - 1);
  }
  ClientId admit(const TokenClaims& claims) override {
    admitted_data = claims.data;
    return Room::admit(claims);
  }
  bool is_busy() const override { return busy; }
  void restart(ClientId client) override { ++seats.at(client).restarts; }
  void unseat(ClientId client, DisconnectReason reason) override { seats.at(client).ended = reason; }
  void receive(ClientId client, Bytes packet, double /*now_s*/) override {
    EXPECT_FALSE(seats.at(client).ended);
    ++seats[client].packets;
    seats[client].last_packet.assign(packet.begin(), packet.end());
  }

  std::uint64_t fingerprint = game;
  std::string text, admitted_data;
  bool busy = false;
  std::size_t capacity = 100;
  std::vector<Seat> seats;
};

struct Guest {
  explicit Guest(const JoinConfig& config)
      : transport(must_have(EnetTransport::to_host())), session(must_have(SessionClient::create(*transport, config))) {}

  bool seated() const { return session.status() == SessionClient::Status::seated; }
  std::optional<DisconnectReason> ended() const {
    return session.status() == SessionClient::Status::closed ? std::optional(session.reason()) : std::nullopt;
  }

  std::unique_ptr<EnetTransport> transport;
  SessionClient session;
  int packets = 0;
  bool stalled = false;
};

/// One room, "hall". While `chatter` is not empty, every guest and the room send it to each other in each frame.
struct SessionRig : VirtualHost {
  explicit SessionRig(UdpConditions conditions = {}, const ListenConfig& listen = {.max_connections = 256},
                      JobSystem* jobs = nullptr)
      : VirtualHost(conditions, listen, jobs) {
    EXPECT_FALSE(host.open_room("hall", room));
  }

  Guest& invite(const JoinConfig& config) {
    udp.address_of(*guests.emplace_back(config).transport);
    return guests.back();
  }
  Guest& invite(std::string join_token) { return invite(JoinConfig{std::move(join_token), RecordingRoom::game}); }
  Guest& seat_guest(std::string join_token = {}) {
    Guest& guest = invite(join_token.empty() ? token("hall") : std::move(join_token));
    EXPECT_TRUE(run_until([&] { return guest.seated(); }));
    return guest;
  }
  std::optional<DisconnectReason> end_of(const Guest& guest, double limit_s = 10) {
    run_until([&] { return guest.ended().has_value(); }, limit_s);
    return guest.ended();
  }

  void frame() {
    udp.now_s += frame_s;
    host.receive(udp.now_s, unix_s());
    for (std::size_t client = 0; client < room.seats.size(); ++client) {
      const OutgoingPacket packet{static_cast<ClientId>(client), chatter};
      host.send(room, {&packet, 1});
    }
    host.flush(udp.now_s);
    for (Guest& guest : guests) {
      if (guest.stalled) continue;
      while (guest.session.receive(udp.now_s)) ++guest.packets;
      guest.session.send(chatter);
      guest.session.flush(udp.now_s);
    }
  }
  bool run_until(const std::function<bool()>& done, double limit_s = 10) {
    for (const double end_s = udp.now_s + limit_s; !done() && udp.now_s < end_s - frame_s / 2;) frame();
    return done();
  }
  void run(double seconds) {
    run_until([] { return false; }, seconds);
  }

  RecordingRoom room;
  std::list<Guest> guests;
  std::vector<std::byte> chatter = std::vector<std::byte>(40, std::byte{'x'});
};

}  // namespace fairshot::testing
