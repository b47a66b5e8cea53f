// The authority over one match. It reads no clock and opens no socket: the caller passes the time and carries bytes.
//
//   for (each packet that arrived) server.receive(client, bytes, now_s);
//   server.update(now_s);
//   for (const OutgoingPacket& packet : server.outgoing()) send(packet.client, packet.bytes);
//
// Packets may be lost, repeated or reordered, but must not be altered. A connection outlives an outage of any length.
#pragma once

#include "fairshot/game.hpp"
#include "fairshot/settings.hpp"
#include "fairshot/statistics.hpp"

namespace fairshot {

struct ServerConfig {
  Settings settings;
  std::uint64_t seed = 1;  ///< Keys `Step::random`. Clients learn it.
  Tick first_tick = 0;     ///< The tick of the empty world.
  Hooks hooks;
  /// Called within `update` for each hit awarded, with the state that `Game::apply_hit` was given. For recording.
  std::function<void(const Hit& hit, TypeId type, const void* judged_state)> on_hit;
};

struct OutgoingPacket {
  ClientId client = no_client;
  Bytes bytes;
};

struct ClientMessage {
  ClientId client = no_client;
  Bytes bytes;
};

/// A client's input for a tick is settled for good.
struct SettledInput {
  ClientId client = no_client;
  Tick tick = 0;
  bool applied = false;  ///< False if the guess stands. The client's view of that tick is then a guess too.
};

/// A client's rounds were judged other than as that client drew them.
struct Clamp {
  enum class Cause : std::uint8_t {
    distance,  ///< The target was drawn further from the truth than its view bound.
    age,       ///< The view was too old, so the truth was judged.
    cover,     ///< The target had reached cover.
    dead,      ///< The target had died or teleported.
    unseen,    ///< The shooter's inputs were late, and it could not have hit the target from where it was shown.
    late,      ///< The round came after its shooter's end, or its client stays late. `target` is the shooter.
  };

  ClientId client = no_client;
  Tick tick = 0;
  EntityId target;
  Cause cause = Cause::distance;
};

class FAIRSHOT_API Server {
 public:
  /// `game` must outlive the server. Fails on a bad description or setting.
  static Result<Server> create(Game& game, const ServerConfig& config = {});
  Server(Server&&) noexcept;
  Server& operator=(Server&&) noexcept;
  ~Server();

  /// Opens a seat, and welcomes its client until that answers. Gives `no_client` when all seats are taken.
  ClientId add_client();
  /// Its entities stay, with no owner. Its rounds fly on, against the truth, and their hits name no client.
  void remove_client(ClientId client);
  /// A new `Client` object takes over the seat and its entities. One that merely reconnects needs no call.
  void restart_client(ClientId client);

  /// `now_s` is any steady clock in seconds, the same one in every call.
  void receive(ClientId client, Bytes packet, double now_s);
  /// Runs the ticks that are due: the first call runs one, and starts the clock. A call runs a second of them at most,
  /// so a longer stall is made up over several. A stall of over ten seconds is given up instead, and the clients set
  /// their clocks back. Returns how many ticks it ran.
  int update(double now_s);
  /// When the next tick is due. Minus infinity before the first `update`.
  double next_tick_s() const;

  /// Queues a message that arrives once and in order. False if it is over `max_message_bytes` or the queue is full.
  bool send_message(ClientId client, Bytes message);

  // What the last `update` produced. Valid until the next.
  std::span<const OutgoingPacket> outgoing() const;
  std::span<const ClientMessage> messages() const;
  std::span<const FiredRound> fired() const;
  std::span<const Hit> hits() const;
  std::span<const SettledInput> settled_inputs() const;
  std::span<const Clamp> clamps() const;

  /// It lives as long as the server. Between updates, a change counts as part of the newest tick.
  World& world();
  Tick tick() const;
  /// No late input can change this tick, and every round has flown through it.
  Tick final_tick() const;
  /// The true entities of a tick from the last two seconds. Valid until the next call or update.
  std::span<const EntityView> entities_at(Tick tick);

  const Settings& settings() const;
  SeatStatistics statistics(ClientId client) const;
  /// Checks the invariants of the whole server, for tests. An error is a fault in the library, or damaged memory.
  std::optional<Error> validate() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit Server(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
