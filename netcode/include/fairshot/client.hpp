// The client side of a match: prediction, reconciliation, and interpolation or extrapolation of remote entities. It
// reads no clock and opens no socket. On each frame, at any frame rate:
//
//   for (each packet that arrived) client.receive(bytes, now_s);
//   client.update(now_s, &input);
//   if (!client.outgoing().empty()) send(client.outgoing());
//   draw(client.frame());
#pragma once

#include "fairshot/game.hpp"
#include "fairshot/settings.hpp"
#include "fairshot/statistics.hpp"

namespace fairshot {

class Client;

struct ClientConfig {
  Hooks hooks;
  /// Called within `update` after each tick, while `tick_entities()` shows that tick. Use it for recording and scoring.
  std::function<void(const Client&)> on_tick;
};

/// An entity in one frame. Its `state` and `pose` are blended between the two newest ticks. Fields that snap or count
/// are those of the newer tick.
struct Drawn : EntityView {
  Pose pose;
  Pose previous_pose;       ///< The previous frame's pose, for motion vectors. It equals `pose` when `teleported`.
  bool teleported = false;  ///< The entity appeared or teleported since the previous frame.
};

struct DrawnRound {
  Key key;
  RoundKindId kind = 0;
  Vec3d position;
  Vec3f velocity_mps;
};

/// The local player's hits and effects are `predicted` at once, and later `confirmed` or `cancelled` by the server. All
/// other events arrive already `confirmed`.
enum class Verdict : std::uint8_t { predicted, confirmed, cancelled };

/// A hit by, or on, one of this client's entities.
struct HitEvent {
  Verdict verdict = Verdict::predicted;
  bool was_predicted = false;  ///< Set on a confirmation if the hit was already reported as predicted.
  Key round;
  EntityId target;
  std::uint16_t part_id = 0;
  std::uint8_t outcome = 0;  ///< What `Game::apply_hit` returned. It is set once the hit is confirmed.
};

struct EffectEvent {
  Verdict verdict = Verdict::predicted;
  bool was_predicted = false;
  Key key;
  Effect effect;
};

/// A remote entity fired. Each round is reported once.
struct FiringEvent {
  EntityId shooter;
  std::uint32_t rounds = 0;
};

/// One thing that the server's state showed to have been predicted wrongly.
struct Correction {
  static constexpr int teleport = -1;   ///< In place of a field: only one side had the entity jump.
  static constexpr int existence = -2;  ///< In place of a field: only one side had the entity at that tick.

  EntityId entity;
  TypeId type = 0;
  Tick tick = 0;
  int field = 0;    ///< An index into the type's fields.
  double size = 0;  ///< The length of the difference, in the field's units. A rotation's is in radians.
};

/// The corrections to one field of one type since the client joined.
struct CorrectionTotal {
  TypeId type = 0;
  int field = 0;
  std::uint64_t count = 0;
  double mean_size = 0, largest_size = 0;
};

class FAIRSHOT_API Client {
 public:
  enum class Status : std::uint8_t {
    waiting,  ///< Waiting for the server's welcome and the first clock synchronisation.
    playing,
    refused,  ///< The server has a different protocol or game. See `refusal`.
  };

  /// `game` must outlive the client. Fails on a bad description.
  static Result<Client> create(const Game& game, ClientConfig config = {});
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// `now_s` is any monotonic clock in seconds. Use the same clock in every call. The nearer it is to the packet's true
  /// arrival, the better the statistics.
  void receive(Bytes packet, double now_s);
  /// Runs the ticks that are due with `input`, a struct as in `Description::input`, and makes a frame. Its actions and
  /// sums are what happened since the last call. Returns how many ticks it ran.
  int update(double now_s, const void* input);

  /// Queues a reliable, ordered message. Returns false if it is over `max_message_bytes` or the queue is full.
  bool send_message(Bytes message);
  /// Queues a copy of a message on a channel, even before the server's welcome. Returns false if the channel's queue is
  /// full, or after `Game::message_refused`.
  bool send(ChannelId channel, Bytes message);

  // These return the results of the last `update`, which are valid until the next update.
  Bytes outgoing() const;  ///< The packet to send, which is empty if there is none.
  std::span<const Drawn> frame() const;
  std::span<const FiredRound> fired() const;  ///< The local player's predicted rounds, each reported once.
  std::span<const HitEvent> hits() const;
  std::span<const EffectEvent> effects() const;
  std::span<const FiringEvent> firings() const;
  std::span<const Correction> corrections() const;  ///< One for each field that differed.
  std::span<const Bytes> messages() const;
  std::span<const Message> received() const;  ///< What arrived on the channels.
  /// Returns the local player's rounds and the announced rounds in flight in this frame. They are computed on demand.
  std::span<const DrawnRound> rounds();

  /// Returns the newest tick. The frame lies `fraction()` of the way from the previous tick to this one. The tick
  /// decreases only when the clock is set back (see `ClientStatistics::resyncs`), or when a new server welcomes this
  /// client.
  Tick tick() const;
  float fraction() const;
  /// How fast this client's ticks run, as the server has set it. While it is 0, `update` ignores its input.
  double time_scale() const;
  /// Returns the entities as posed at `tick()`, in slot order.
  std::span<const EntityView> tick_entities() const;
  /// Works like `World::query`, on this frame. The hits are valid until the next query or update.
  std::span<const QueryHit> query(const Ray& ray, EntityId ignored = {});

  Status status() const;
  std::string_view refusal() const;  ///< Says why the client was refused, and is otherwise empty.
  /// These three values come from the server, and are valid once its welcome has arrived.
  ClientId id() const;
  const Settings& settings() const;
  std::uint64_t seed() const;
  ClientStatistics statistics() const;
  /// For each field that has been corrected, in order of type and field. It is valid until the next update.
  std::span<const CorrectionTotal> correction_totals() const;
  /// Checks the invariants of the whole client, for tests. An error is a fault in the library, or damaged memory.
  std::optional<Error> validate() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit Client(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
