// The authoritative server of one match. It reads no clock and opens no socket, so the caller passes the time and
// carries the packets.
//
//   for (each packet that arrived) server.receive(client, bytes, now_s);
//   server.update(now_s);
//   for (const OutgoingPacket& packet : server.outgoing()) send(packet.client, packet.bytes);
//
// Packets may be lost, repeated or reordered, but must not be altered. A connection outlives an outage of any length.
#pragma once

#include "fairshot/fairness.hpp"
#include "fairshot/game.hpp"
#include "fairshot/jobs.hpp"
#include "fairshot/settings.hpp"
#include "fairshot/statistics.hpp"

namespace fairshot {

struct ServerConfig {
  Settings settings;
  std::uint64_t seed = 1;  ///< Seeds `Step::random`, and is sent to clients.
  Tick first_tick = 0;     ///< The tick at which the empty world starts.
  Hooks hooks;
  /// Called within `update` for each hit awarded, with the state that `Game::apply_hit` was given. Use it for
  /// recording.
  std::function<void(const Hit& hit, TypeId type, const void* judged_state)> on_hit;
  /// Shares the work of a large match among threads. It must outlive the server. The hooks are then called from any of
  /// its threads, but by one at a time.
  JobSystem* jobs = nullptr;
  /// How many seconds the flight recorder keeps, up to 600. With 0 it is off.
  double flight_s = 0;
  /// The most memory that it takes, from 1 to 256 MiB. If a match needs more, it keeps fewer seconds.
  std::size_t flight_bytes = 33554432;
  /// It saves the moments around a refused hit by itself, at most once in so many seconds. With 0 it never does.
  double refusal_save_interval_s = 60;
};

struct IncomingPacket {
  ClientId client = no_client;
  Bytes bytes;
};

struct OutgoingPacket {
  ClientId client = no_client;
  Bytes bytes;
};

struct ClientMessage {
  ClientId client = no_client;
  Bytes bytes;
};

/// Reports that a client's input for a tick has become final.
struct SettledInput {
  ClientId client = no_client;
  Tick tick = 0;
  bool applied = false;  ///< False if the input never arrived. The client's view of that tick is then guessed too.
};

/// Reports that a limit on lag compensation applied, so a client's rounds were not tested against what it drew.
struct Clamp {
  enum class Cause : std::uint8_t {
    distance,  ///< The target was drawn further from the truth than its view bound.
    age,       ///< The view was too old, so the true pose was used.
    cover,     ///< The target had reached cover.
    dead,      ///< The target had died or teleported.
    unseen,    ///< The shooter's inputs were late, and it could not have hit the target from where it was shown.
    /// The round arrived too long after its shooter's death or removal, or its client stays late. `target` is the
    /// shooter.
    late,
    defence,  ///< The target's shield was truly up.
  };

  ClientId client = no_client;
  Tick tick = 0;
  EntityId target;
  Cause cause = Cause::distance;
};

/// What differs at one tick from the tick before. It may list more.
struct TickChanges {
  std::span<const EntityView> changed;  ///< All but those that slept through this tick and the last, in slot order.
  std::span<const EntityId> removed;    ///< In this tick or the last.
};

/// The next bytes of a file that the flight recorder is saving. One file ends before the next begins.
struct FlightPiece {
  std::uint32_t save = 0;  ///< Counts the files from 1.
  /// The client whose hit was refused, or `no_client` if the file was asked for.
  ClientId refused_client = no_client;
  bool is_last = false;
  Bytes bytes;
};

class FAIRSHOT_API Server {
 public:
  /// `game` must outlive the server. Fails on a bad description or setting.
  static Result<Server> create(Game& game, const ServerConfig& config = {});
  Server(Server&&) noexcept;
  Server& operator=(Server&&) noexcept;
  ~Server();

  /// Adds a client, and sends it welcome packets until it answers. Returns `no_client` if the server is full.
  ClientId add_client();
  /// Removes a client. Its entities remain, with no owner. Its rounds in flight are tested without lag compensation,
  /// and their hits name no client.
  void remove_client(ClientId client);
  /// Lets a new `Client` object take over the seat and its entities. Do not call it for a plain reconnection.
  void restart_client(ClientId client);

  /// `now_s` is any monotonic clock in seconds. Use the same clock in every call.
  void receive(ClientId client, Bytes packet, double now_s);
  /// The same for many packets, which the job system reads in parallel. Each client's are read in order.
  void receive(std::span<const IncomingPacket> packets, double now_s);
  /// Runs the ticks that are due, and returns how many. The first call runs one tick and starts the clock. A call runs
  /// at most one second of ticks, so the server catches up on a longer stall over several calls. It skips a stall of
  /// over ten seconds instead, and the clients set their clocks back.
  int update(double now_s);
  /// Returns when the next tick is due, or minus infinity before the first `update`. While the game is slowed
  /// or paused, it returns when the next update is needed, which may run no tick.
  double next_tick_s() const;

  /// Queues a reliable, ordered message. Returns false if it is over `max_message_bytes` or the queue is full.
  bool send_message(ClientId client, Bytes message);

  // These return the results of the last `update`, which are valid until the next update.
  std::span<const OutgoingPacket> outgoing() const;
  std::span<const ClientMessage> messages() const;
  std::span<const FiredRound> fired() const;
  std::span<const Hit> hits() const;
  std::span<const SettledInput> settled_inputs() const;
  std::span<const Clamp> clamps() const;
  /// Each comes once its round can have no more hits and its shooter has reported, some seconds after the shot.
  std::span<const ContestedHit> contested() const;
  /// Append them to their files. A file comes a little at a time, so that no update is long.
  std::span<const FlightPiece> flight_pieces() const;
  /// Returns the rounds and contested hits as rows of a shot log, which are also valid only until the next call.
  /// `match_id` must differ between matches of the same name. Ask for the header at the start of each file.
  Bytes shot_rows(std::uint64_t match_id, bool with_header);

  /// Names the match in shot logs and flight recordings. `briefing` is kept with each recording, up to 60,000 bytes,
  /// and can tell `fairshot view` how to make the game's scenery.
  void name_match(std::string_view name, std::string_view briefing = {});
  /// The same for a client. Only the first 128 bytes of a name are kept.
  void name_player(ClientId client, std::string_view name);
  /// Starts to save what the flight recorder holds. Returns the file's `FlightPiece::save`, or 0 if the recorder is off
  /// or four files are waiting.
  std::uint32_t save_flight();
  /// Call it at the end of a match. It gives the results of an update in which nothing happens, except that every open
  /// round is closed, whether or not it was reported, and every file that is being saved is finished.
  void flush_records();

  /// Returns the live world, which lasts as long as the server. A change made between updates counts as part of the
  /// newest tick.
  World& world();
  Tick tick() const;
  /// Returns the newest final tick. No late input can change it, and every round has been simulated through it.
  Tick final_tick() const;
  /// Returns the authoritative entities of a tick in the last two seconds. They are valid until the next call or
  /// update.
  std::span<const EntityView> entities_at(Tick tick);
  /// The same for one type. It takes no time for the entities of other types.
  std::span<const EntityView> entities_at(Tick tick, TypeId type);
  /// The same for a recorder that keeps its own copy of the world. It takes no time for the entities that sleep.
  TickChanges changes_at(Tick tick);
  /// What `World::set_viewpoint` last set.
  Viewpoint viewpoint(ClientId client) const;

  const Settings& settings() const;
  SeatStatistics statistics(ClientId client) const;
  /// Returns zeros if there is no such client.
  PlayerFairness fairness(ClientId client) const;
  /// Checks the invariants of the whole server, for tests. An error is a fault in the library, or damaged memory.
  std::optional<Error> validate() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit Server(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
