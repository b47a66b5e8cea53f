// Encrypted, authenticated connections between players and a host, over any `Transport`. A host runs one or more
// matches, called rooms, and each player holds a slot in one, called a seat. Sessions never read a clock.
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

/// Why a player was refused or disconnected. The values are part of the wire protocol.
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
  wrong_host,
  host_draining,
};
/// Returns the enumerator's name, such as "room_full".
FAIRSHOT_API std::string_view reason_name(DisconnectReason reason);
/// Returns a sentence to show to a player or write to a log.
FAIRSHOT_API std::string_view reason_text(DisconnectReason reason);

inline constexpr std::size_t max_briefing_bytes = 1024;

/// The host's interface to one match. These callbacks may call the host's `send`, `kick` and `const` functions, but
/// no others.
class FAIRSHOT_API Room {
 public:
  virtual ~Room() = default;

  /// Returns the fingerprint of the game's description. A client with a different one is refused.
  virtual std::uint64_t game_fingerprint() const = 0;
  /// Returns what a player needs to know before loading the game, such as the map. It can be any bytes, up to
  /// `max_briefing_bytes`.
  virtual std::string briefing() const { return {}; }

  /// Admits a player. `user` is the id from the join token. Returns `no_client` if the room is full.
  virtual ClientId seat(std::uint64_t user) = 0;
  /// The host calls this for each new player. Override it to see all that the token says, such as its `data`.
  virtual ClientId admit(const TokenClaims& claims) { return seat(claims.user); }
  /// For a room that runs on another thread. While this is true, joins wait for a later `SessionHost::receive`, so the
  /// host does not call `briefing`, `admit` or `restart`.
  virtual bool is_busy() const { return false; }
  /// Called when the player comes back as a new process or with a new token. A plain reconnection triggers no callback.
  virtual void restart(ClientId client) = 0;
  virtual void unseat(ClientId client, DisconnectReason reason) = 0;
  /// Each packet is authenticated, and delivered at most once.
  virtual void receive(ClientId client, Bytes packet, double now_s) = 0;
  /// A host that has a job system calls this instead, with the packets that it has decrypted together.
  virtual void receive_all(std::span<const IncomingPacket> packets, double now_s) {
    for (const IncomingPacket& packet : packets) receive(packet.client, packet.bytes, now_s);
  }
};

/// A room that forwards to a `Server`. Extend `seat` and `unseat` to spawn and remove each player's entities.
class FAIRSHOT_API ServerRoom : public Room {
 public:
  /// `server` must outlive the room.
  ServerRoom(Server& server, const Game& game);

  std::uint64_t game_fingerprint() const override { return fingerprint_; }
  ClientId seat(std::uint64_t user) override;
  void restart(ClientId client) override;
  void unseat(ClientId client, DisconnectReason reason) override;
  void receive(ClientId client, Bytes packet, double now_s) override;
  /// Does not call `receive`.
  void receive_all(std::span<const IncomingPacket> packets, double now_s) override;

 private:
  Server& server_;
  std::uint64_t fingerprint_;
};

/// Something that happened to a player on a host, for logs and metrics. Its texts are valid during the call.
struct SessionEvent {
  enum class Kind : std::uint8_t {
    joined,
    resumed,  ///< The seat's owner has a new connection.
    refused,
    ended,  ///< The seat was released.
  };

  Kind kind = Kind::joined;
  DisconnectReason reason = DisconnectReason::left;  ///< Why it was refused, or ended.
  ClientId client = no_client;                       ///< There is none for a refusal.
  std::uint64_t user = anonymous_user;
  std::string_view room;     ///< The name in the token. It is empty if the token could not be read.
  std::string_view address;  ///< Where the player last connected from, if the transport knows.
};

struct HostConfig {
  SecretKey key;             ///< The key that join tokens are minted with.
  double seat_hold_s = 120;  ///< How long a seat is kept for a player who has stopped responding.
  Hooks hooks;
  /// Shares the decryption and encryption of many packets among threads. It must outlive the host. Rooms, hooks and the
  /// transport are still called only from the caller's thread.
  JobSystem* jobs = nullptr;
  /// A token that lists hosts is accepted only if this name is among them, byte for byte.
  std::string name{};
  /// Called within the host's functions. It may call only those that a room's callbacks may.
  std::function<void(const SessionEvent& event)> on_event{};
};

struct HostStatistics {
  std::size_t seats = 0;
  std::size_t connections = 0;  ///< All open connections, including those that have no seat.
  std::uint64_t joins = 0, resumes = 0, refusals = 0;
  std::uint64_t forged_packets = 0;    ///< Packets that were malformed, altered, wrongly keyed or very old.
  std::uint64_t replayed_packets = 0;  ///< Packets seen before, including duplicates made by the network.
  std::uint64_t limited_packets = 0;   ///< Packets dropped by a rate limit.
};

class FAIRSHOT_API SessionHost {
 public:
  /// `transport` must outlive the host. Fails if the key is all zeros, or the name is too long.
  static Result<SessionHost> create(Transport& transport, const HostConfig& config);
  SessionHost(SessionHost&&) noexcept;
  SessionHost& operator=(SessionHost&&) noexcept;
  ~SessionHost();

  /// `room` must live until it is closed or the host is destroyed. Fails if its name is taken, empty or too long.
  std::optional<Error> open_room(std::string_view name, Room& room);
  /// Disconnects the room's players at once, and tells them why.
  void close_room(Room& room);
  /// Disconnects a player at the next `flush`. The player's token cannot be used again.
  void kick(Room& room, ClientId client);
  /// Refuses new players from now on, as `host_draining`. Those who have a seat play on, and can still reconnect.
  void drain();
  /// Closes every room. Keep calling `receive` and `flush` until `idle`, which takes a second at most.
  void shut_down();
  /// True when no player is seated and no disconnect notice is still being sent.
  bool idle() const;

  /// Delivers incoming packets to the rooms. `now_s` is any monotonic clock; `unix_time_s` is used only to check token
  /// expiry.
  void receive(double now_s, std::int64_t unix_time_s);
  /// Queues packets for a room's players. A packet is dropped if its player is disconnected, or if it is longer than
  /// `max_packet_bytes`.
  void send(Room& room, std::span<const OutgoingPacket> packets);
  /// Runs timers and sends queued packets. Call it at least ten times a second.
  void flush(double now_s);

  HostStatistics statistics() const;
  /// Returns the data of the token that now holds a seat, which changes when another token takes the seat over. It is
  /// empty if there is no such seat, and valid until the next call that is not `const`.
  std::string_view token_data(const Room& room, ClientId client) const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit SessionHost(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

struct JoinConfig {
  std::string token;  ///< A join token from `mint_token`.
  /// Set this to `fingerprint(game.description())`. Without it, the session stops at `briefed` until `join` is called.
  std::optional<std::uint64_t> game_fingerprint;
  /// To reclaim a seat after a crash, pass the earlier session's `seat_key()` with the same token.
  std::optional<SecretKey> seat_key;
  double connect_timeout_s = 15;     ///< How long to keep trying to make the first connection.
  double reconnect_timeout_s = 120;  ///< How long a seated player waits for a silent host.
};

class FAIRSHOT_API SessionClient {
 public:
  enum class Status : std::uint8_t {
    connecting,
    briefed,  ///< Read `briefing`, load the game, and call `join`.
    seated,
    reconnecting,  ///< The host has been silent for a second. Keep playing: reconnection is automatic.
    leaving,
    closed,  ///< The session has ended permanently. `reason` says why.
  };

  /// `transport` must outlive the session. Fails if the token is malformed.
  static Result<SessionClient> create(Transport& transport, const JoinConfig& config);
  SessionClient(SessionClient&&) noexcept;
  SessionClient& operator=(SessionClient&&) noexcept;
  ~SessionClient();

  /// Returns the next packet from the room, valid until the next call. Call until there is none.
  std::optional<Bytes> receive(double now_s);
  /// Drops the packet if there is no seat, or if it is empty or over `max_packet_bytes`.
  void send(Bytes packet);
  /// Runs timers and sends queued packets. Call it at least ten times a second.
  void flush(double now_s);

  void join(std::uint64_t game_fingerprint);
  /// Gives up the seat. Keep calling `receive` and `flush` until `closed`, which takes a second at most.
  void leave();

  Status status() const;
  DisconnectReason reason() const;  ///< Valid once the status is `closed`.
  /// Returns `reason_text`, with the two versions or fingerprints where they differ.
  std::string explanation() const;
  /// The room's briefing, available from `briefed` onwards. It is valid until the next `receive`.
  std::string_view briefing() const;
  /// The secret that proves ownership of the seat. Keep it as secret as a password.
  const SecretKey& seat_key() const;
  /// How many times the session has reconnected.
  std::uint32_t reconnections() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit SessionClient(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
