// Sealed connections between a host's rooms and their players, over any `Transport`. Sessions read no clock.
//
// A host's loop:
//   host.receive(now_s, unix_time_s);
//   server.update(now_s);
//   host.send(room, server.outgoing());
//   host.flush(now_s);
//
// A player's loop:
//   while (auto packet = session.receive(now_s)) client.receive(*packet, now_s);
//   client.update(now_s, &input);
//   session.send(client.outgoing());
//   session.flush(now_s);
#pragma once

#include "fairshot/server.hpp"
#include "fairshot/token.hpp"
#include "fairshot/transport.hpp"

namespace fairshot {

/// Why a seat was refused or ended. The numbers are on the wire.
enum class DisconnectReason : std::uint8_t {
  left,
  kicked,
  host_shut_down,
  room_closed,
  timed_out,
  unreachable,
  flooding,
  replaced,
  seat_lost,
  wrong_protocol,
  wrong_game,
  bad_token,
  token_expired,
  token_used,
  no_such_room,
  room_full,
};
/// As it is spelled above.
FAIRSHOT_API std::string_view reason_name(DisconnectReason reason);
/// A sentence for a player or a log.
FAIRSHOT_API std::string_view reason_text(DisconnectReason reason);

inline constexpr std::size_t max_briefing_bytes = 1024;

/// One match, as its host sees it. Of the host's functions, these may call only `send` and `kick`.
class FAIRSHOT_API Room {
 public:
  virtual ~Room() = default;

  /// Of the game's description. A client with another is refused.
  virtual std::uint64_t game_fingerprint() const = 0;
  /// What a player needs before loading the game, such as the map: any bytes, up to `max_briefing_bytes`.
  virtual std::string briefing() const { return {}; }

  /// `user` is from the token. Gives `no_client` if the room is full.
  virtual ClientId seat(std::uint64_t user) = 0;
  /// The seat's owner came back as a new process, or with a new token. Nothing is called for one that only reconnects.
  virtual void restart(ClientId client) = 0;
  virtual void unseat(ClientId client, DisconnectReason reason) = 0;
  /// Each packet comes unaltered and at most once.
  virtual void receive(ClientId client, Bytes packet, double now_s) = 0;
};

/// A room around a `Server`. Extend `seat` and `unseat` to give players their entities and take them away.
class FAIRSHOT_API ServerRoom : public Room {
 public:
  /// `server` must outlive the room.
  ServerRoom(Server& server, const Game& game);

  std::uint64_t game_fingerprint() const override { return fingerprint_; }
  ClientId seat(std::uint64_t user) override;
  void restart(ClientId client) override;
  void unseat(ClientId client, DisconnectReason reason) override;
  void receive(ClientId client, Bytes packet, double now_s) override;

 private:
  Server& server_;
  std::uint64_t fingerprint_;
};

struct HostConfig {
  SecretKey key;             ///< The one that tokens are minted with.
  double seat_hold_s = 120;  ///< How long a silent player keeps a seat.
  Hooks hooks;
};

struct HostStatistics {
  std::size_t seats = 0;
  std::size_t connections = 0;  ///< With or without a seat.
  std::uint64_t joins = 0, resumes = 0, refusals = 0;
  std::uint64_t forged_packets = 0;    ///< Malformed, altered, sealed with another key, or very old.
  std::uint64_t replayed_packets = 0;  ///< Seen before. A network that duplicates counts too.
  std::uint64_t limited_packets = 0;   ///< Dropped by a limit on rate.
};

class FAIRSHOT_API SessionHost {
 public:
  /// `transport` must outlive the host. Fails on a key of zeros.
  static Result<SessionHost> create(Transport& transport, const HostConfig& config);
  SessionHost(SessionHost&&) noexcept;
  SessionHost& operator=(SessionHost&&) noexcept;
  ~SessionHost();

  /// `room` must live until it is closed or the host is destroyed. Fails if its name is taken, empty or too long.
  std::optional<Error> open_room(std::string_view name, Room& room);
  /// Unseats its players at once, and tells them why.
  void close_room(Room& room);
  /// Takes effect at the next `flush`. The player's token cannot be used again.
  void kick(Room& room, ClientId client);
  /// Closes every room. Go on calling `receive` and `flush` until `idle`, which takes a second at most.
  void shut_down();
  /// Nobody is seated or still being told why not.
  bool idle() const;

  /// Hands what has arrived to the rooms. `now_s` is any steady clock; `unix_time_s` only expires tokens.
  void receive(double now_s, std::int64_t unix_time_s);
  /// Drops a packet for a player who is away, or one over `max_packet_bytes`.
  void send(Room& room, std::span<const OutgoingPacket> packets);
  /// Runs timers and sends. Call it at least ten times a second.
  void flush(double now_s);

  HostStatistics statistics() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit SessionHost(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

struct JoinConfig {
  std::string token;  ///< From `mint_token`.
  /// `fingerprint(game.description())`. Without it, the session stops at `briefed` until `join` is called.
  std::optional<std::uint64_t> game_fingerprint;
  /// An earlier session's `seat_key()`. With the same token, it takes that seat back after a crash.
  std::optional<SecretKey> seat_key;
  double connect_timeout_s = 15;     ///< How long to try to reach the host at first.
  double reconnect_timeout_s = 120;  ///< How long a seated player waits for a silent host.
};

class FAIRSHOT_API SessionClient {
 public:
  enum class Status : std::uint8_t {
    connecting,
    briefed,  ///< Read `briefing`, load the game, and call `join`.
    seated,
    reconnecting,  ///< The host has been silent for a second. Play on: the seat comes back by itself.
    leaving,
    closed,  ///< For good. See `reason`.
  };

  /// `transport` must outlive the session. Fails if the token is not one.
  static Result<SessionClient> create(Transport& transport, const JoinConfig& config);
  SessionClient(SessionClient&&) noexcept;
  SessionClient& operator=(SessionClient&&) noexcept;
  ~SessionClient();

  /// The next packet from the room, valid until the next call. Call until there is none.
  std::optional<Bytes> receive(double now_s);
  /// Drops the packet if there is no seat, or if it is empty or over `max_packet_bytes`.
  void send(Bytes packet);
  /// Runs timers and sends. Call it at least ten times a second.
  void flush(double now_s);

  void join(std::uint64_t game_fingerprint);
  /// Gives up the seat. Go on calling `receive` and `flush` until `closed`, which takes a second at most.
  void leave();

  Status status() const;
  DisconnectReason reason() const;  ///< Once `closed`.
  /// `reason_text`, with the two versions or fingerprints where they differ.
  std::string explanation() const;
  /// The room's, from `briefed` on. Valid until the next `receive`.
  std::string_view briefing() const;
  /// Proves who owns the seat. Keep it as secret as a password.
  const SecretKey& seat_key() const;
  /// How often a new connection took over the seat.
  std::uint32_t reconnections() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit SessionClient(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
