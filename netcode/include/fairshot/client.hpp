// One player's side of a match. It reads no clock and opens no socket. Once a frame, at any rate:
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
  /// Called within `update` after each tick, while `tick_entities()` shows that tick. For recording and scoring.
  std::function<void(const Client&)> on_tick;
};

/// An entity in one frame. Its `state` and `pose` are blended between the two newest ticks. Fields that snap or count
/// are those of the newer tick.
struct Drawn : EntityView {
  Pose pose;
  Pose previous_pose;       ///< In the frame before, for motion vectors. Equal to `pose` when `teleported`.
  bool teleported = false;  ///< It appeared or jumped since the frame before.
};

struct DrawnRound {
  Key key;
  RoundKindId kind = 0;
  Vec3d position;
  Vec3f velocity_mps;
};

/// An own hit or effect is `predicted` at once, and later `confirmed` or `cancelled`. All else is only `confirmed`.
enum class Verdict : std::uint8_t { predicted, confirmed, cancelled };

/// A hit by, or on, one of this client's entities.
struct HitEvent {
  Verdict verdict = Verdict::predicted;
  bool was_predicted = false;  ///< On a confirmation: its impact has been shown already.
  Key round;
  EntityId target;
  std::uint16_t part_id = 0;
  std::uint8_t outcome = 0;  ///< From `Game::apply_hit`, once confirmed.
};

struct EffectEvent {
  Verdict verdict = Verdict::predicted;
  bool was_predicted = false;
  Key key;
  Effect effect;
};

/// Someone else fired. Each round is reported once.
struct FiringEvent {
  EntityId shooter;
  std::uint32_t rounds = 0;
};

class FAIRSHOT_API Client {
 public:
  enum class Status : std::uint8_t {
    waiting,  ///< For the server's welcome, and a first measure of its clock.
    playing,
    refused,  ///< The server has another protocol or game. See `refusal`.
  };

  /// `game` must outlive the client. Fails on a bad description.
  static Result<Client> create(const Game& game, ClientConfig config = {});
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// `now_s` is any steady clock in seconds, the same one in every call. The nearer it is to the packet's true arrival,
  /// the better the statistics.
  void receive(Bytes packet, double now_s);
  /// Runs the ticks that are due with `input`, a struct as in `Description::input`, and makes a frame. Its actions are
  /// the presses since the last call. Returns how many ticks it ran.
  int update(double now_s, const void* input);

  /// Queues a message that arrives once and in order. False if it is over `max_message_bytes` or the queue is full.
  bool send_message(Bytes message);

  // What the last `update` produced. Valid until the next.
  Bytes outgoing() const;  ///< One packet, or none.
  std::span<const Drawn> frame() const;
  std::span<const FiredRound> fired() const;  ///< Own rounds, each once, as predicted.
  std::span<const HitEvent> hits() const;
  std::span<const EffectEvent> effects() const;
  std::span<const FiringEvent> firings() const;
  std::span<const Bytes> messages() const;
  /// Own and announced rounds in flight at this frame. Worked out on request.
  std::span<const DrawnRound> rounds();

  /// The newest tick. The frame lies `fraction()` of the way to it from the one before. It goes back only with
  /// `ClientStatistics::resyncs`, or when a new server welcomes this client.
  Tick tick() const;
  float fraction() const;
  /// The tick poses of `tick()`, in slot order.
  std::span<const EntityView> tick_entities() const;
  /// As `World::query`, on this frame. Valid until the next query or update.
  std::span<const QueryHit> query(const Ray& ray, EntityId ignored = {});

  Status status() const;
  std::string_view refusal() const;  ///< Why, in words. Empty unless `refused`.
  /// These three are the server's, once it has welcomed this client.
  ClientId id() const;
  const Settings& settings() const;
  std::uint64_t seed() const;
  ClientStatistics statistics() const;
  /// Checks the invariants of the whole client, for tests. An error is a fault in the library, or damaged memory.
  std::optional<Error> validate() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit Client(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
