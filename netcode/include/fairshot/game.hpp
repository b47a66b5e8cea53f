// The callbacks that a game supplies. A server and clients on one thread may share an instance.
#pragma once

#include "fairshot/description.hpp"
#include "fairshot/random.hpp"
#include "fairshot/sweep.hpp"

namespace fairshot {

enum class Reason : std::uint8_t {
  live,         ///< The first time this side runs the tick: the server's step, or a client's prediction.
  replay,       ///< Resimulation, after a late input or during reconciliation.
  extrapolate,  ///< A remote entity is extrapolated from a snapshot, to draw it or to rebuild that view.
  judge,        ///< A hull is posed, or rounds are flown, to find hits.
};

struct Moment {
  Tick tick = 0;   ///< The step being run.
  float dt_s = 0;  ///< The step's length, which is 1 / `Settings::tick_hz`.
  Reason reason = Reason::live;
};

/// An entity at one tick.
struct EntityView {
  EntityId id;
  TypeId type = 0;
  ClientId owner = no_client;
  std::uint8_t teleports = 0;   ///< Counts teleports. Do not interpolate between two ticks at which it differs.
  const void* state = nullptr;  ///< Points to the type's struct. Do not keep the pointer past an update.

  template <typename State>
  const State& as() const {
    return *static_cast<const State*>(state);
  }
};

/// A round as it leaves the muzzle.
struct Shot {
  RoundKindId kind = 0;
  /// When in the step, in [0, 1). An instant (hitscan) round may go back to -1, and `StepItem::press_fraction - 1` is
  /// the exact frame that the player saw on pressing.
  float fraction = 0;
  Vec3d origin;  ///< In world space. A round never hits its own shooter, except with its burst.
  /// In world space, including the shooter's velocity. For an instant round, only the direction matters.
  Vec3f velocity_mps;
  EntityId target{};  ///< What a homing round steers at.
};

struct FiredRound : Shot {
  Key key;
  ClientId client = no_client;  ///< Who controlled the shooter.
};

/// A one-off event for clients to show, such as a sound, a death or a pick-up. The game defines what the members mean.
struct Effect {
  std::uint16_t code = 0;
  EntityId other;
  std::int32_t value = 0;
};

/// One entity to step. Its pointers last until `Game::step` returns.
struct StepItem {
  EntityId id;
  void* state = nullptr;
  /// Null when nobody controls the entity, and when it is extrapolated. To let other clients extrapolate with its last
  /// controls, copy them into fields of the state.
  const void* input = nullptr;
  /// The real input has not arrived, so the server repeats the last one without its actions and sums. Rounds and
  /// effects are dropped.
  bool guessed = false;
  /// When an action is pressed, this is the sub-tick time of the frame that was on the player's screen.
  float press_fraction = 0;

  template <typename State>
  State& as() const {
    return *static_cast<State*>(state);
  }
  template <typename Input>
  const Input* input_as() const {
    return static_cast<const Input*>(input);
  }
};

/// Collects the rounds and effects of a step. Each side acts on them only once, however often the tick is resimulated.
class FAIRSHOT_API Step : public Moment {
 public:
  /// An entity can produce at most 256 rounds and 256 effects per tick. Any more are dropped.
  virtual void fire(const StepItem& shooter, const Shot& shot) = 0;
  virtual void emit(const StepItem& source, const Effect& effect) = 0;

  /// The other entities of interacting types whose hulls may come within `radius_m` of the item, in slot order, as they
  /// were at the start of this step. An entity that a client controls reads them as that client drew them, on the
  /// server too, so the client predicts it exactly. There are none when extrapolating. The result is valid until the
  /// next call of this or `find`.
  virtual std::span<const EntityView> neighbours(const StepItem& /*item*/, float /*radius_m*/) { return {}; }
  /// As `neighbours`, for one entity at any distance.
  virtual std::optional<EntityView> find(const StepItem& /*item*/, EntityId /*id*/) { return std::nullopt; }

  // A client predicts these four. They take effect after all the steps of this tick.
  /// Copies `state`. The type must be `spawned_by_steps`. The entity has the spawner's controller, and the same id on
  /// both sides.
  virtual void spawn(const StepItem& /*spawner*/, TypeId /*type*/, const void* /*state*/) {}
  virtual void remove(const StepItem& /*item*/) {}
  /// Marks this step's move as a jump, which is not blended, faded or swept.
  virtual void teleport(const StepItem& /*item*/) {}
  /// Adds to the target's velocity. It is predicted if the source's controller predicts the target.
  virtual void push(const StepItem& /*source*/, EntityId /*target*/, Vec3f /*change_mps*/) {}

  /// Returns a stream that is the same on the client, on the server and in every resimulation. For dispersion, pass the
  /// round's index in this step.
  Random random(const StepItem& item, std::uint64_t purpose) const {
    return Random({seed, item.id.value(), static_cast<std::uint64_t>(tick), purpose});
  }

  std::uint64_t seed = 0;  ///< The match's seed.

 protected:
  ~Step() = default;
};

/// A batch of projectiles of one kind to advance by one step, as arrays of `count` values with no alignment or padding.
struct RoundBatch {
  std::size_t count = 0;
  const double *from_x = nullptr, *from_y = nullptr, *from_z = nullptr;
  const float* start_fraction = nullptr;  ///< Each flies for `(1 - start_fraction) * dt_s`.
  float *velocity_x = nullptr, *velocity_y = nullptr, *velocity_z = nullptr;  ///< Update these, in metres a second.
  double *to_x = nullptr, *to_y = nullptr, *to_z = nullptr;  ///< Fill in the end positions, ignoring obstacles.
  /// Initially 1. If the static world stops a round, set this to the fraction of the way from `from` to `to` that the
  /// round travelled.
  float* reach = nullptr;
};

enum class StrikeKind : std::uint8_t { direct, blast, swing };

struct Hit {
  Key round;
  RoundKindId kind = 0;
  ClientId client = no_client;  ///< The client that controlled the shooter.
  EntityId target;
  std::uint16_t part_id = 0;
  Tick tick = 0;       ///< The step of the impact, on the shooter's timeline. It may be in the past.
  float fraction = 0;  ///< When in that step the impact happened.
  Pose target_pose;    ///< The target's lag-compensated pose at the impact.
  Vec3d point;         ///< The impact point in world space, on `target_pose`.
  Vec3f point_in_part;
  Vec3f velocity_mps;        ///< The round's velocity in world space, or the direction of an instant round.
  std::uint8_t outcome = 0;  ///< What `Game::apply_hit` returned.
  StrikeKind strike = StrikeKind::direct;
  std::uint16_t order = 0;  ///< How many hits the round made before this one.
  float wall_m = 0;         ///< How much static wall the round has passed through.
  /// The muzzle, the last bounce, where a homing round last turned, or the centre of a blast or a swing.
  Vec3d from{};

  /// For a blast, this is the distance from its centre.
  double distance_m() const { return length(point - from); }
};

/// The static world where a round meets it.
struct Surface {
  Vec3f normal;                   ///< A unit vector out of the wall.
  float thickness_m = HUGE_VALF;  ///< How far the round would travel inside the wall.
};

/// A hitbox that a query hit.
struct QueryHit {
  EntityId entity;
  std::uint16_t part_id = 0;
  float fraction = 0;  ///< How far along the ray the hit lies, from 0 to 1.
  Vec3f point_in_part;
};

/// Where a client looks from. The entities near it, and those in front of it, are updated most often.
struct Viewpoint {
  EntityId entity;  ///< The viewpoint follows this entity for as long as it exists.
  /// A fixed pose, used when there is no such entity. With neither, the first entity that the client controls is
  /// followed.
  std::optional<Pose> pose;
};

/// Which client's view to play back, and for how long around the tick of the request.
struct PlaybackRequest {
  ClientId viewer = no_client;
  double before_s = 3, after_s = 0.5;  ///< Together, at most `Description::playback_s`.
  /// If false, each entity is shown only at the times when `Game::visible` let the receiver see it.
  bool reveals_hidden = false;
};

/// A message that has arrived on a channel.
struct Message {
  ChannelId channel = 0;
  ClientId sender = no_client;  ///< `no_client` if it is the server.
  Bytes bytes;                  ///< On a channel of structs, the struct, with every field within its range.

  template <typename Struct>
  const Struct& as() const {
    assert(bytes.size() == sizeof(Struct));
    return *reinterpret_cast<const Struct*>(bytes.data());
  }
};

/// The bytes of a struct, to send it on its channel.
template <typename Struct>
Bytes message_of(const Struct& message) {
  static_assert(std::is_trivially_copyable_v<Struct> && !std::is_pointer_v<Struct>);
  return std::as_bytes(std::span(&message, 1));
}

/// The server's live world. Each change is written to a journal under its tick. When a late input makes the server
/// resimulate an entity, the changes are made again, so the match ends as it would have with that input on time.
class FAIRSHOT_API World {
 public:
  virtual Moment moment() const = 0;
  virtual std::uint64_t seed() const = 0;

  /// Returns the entities in slot order. `spawn` and `remove` invalidate the span, but not the states that it points
  /// to.
  virtual std::span<const EntityView> entities() const = 0;
  /// As `entities`, for one type. It takes no time for the entities of other types.
  virtual std::span<const EntityView> entities_of(TypeId type) const = 0;
  /// Returns the entities of one type whose positions are within `radius_m` of `centre`, in slot order, from a spatial
  /// index. They are valid until the next call. To move an entity after this call, `edit` it again.
  virtual std::span<const EntityView> entities_near(TypeId type, Vec3d centre, double radius_m) const = 0;
  virtual std::optional<EntityView> find(EntityId id) const = 0;
  /// Returns the live state, which may be written to until the tick ends, or null if the entity is gone. Resimulation
  /// knows only the difference that was made, and repeats it as each field's `Blend` says.
  virtual void* edit(EntityId id) = 0;
  /// Calls `function` on the live state, and again whenever this tick is resimulated, so that any change is repeated
  /// exactly. `argument` is copied, and the copy is aligned to 8 bytes. `change_as` is the typed form.
  using ChangeFunction = void (*)(void* state, const void* argument);
  virtual void change(EntityId id, ChangeFunction function, Bytes argument) = 0;
  /// Copies `state`. Returns no entity when the world is full.
  virtual EntityId spawn(TypeId type, const void* state, ClientId owner = no_client) = 0;
  virtual void remove(EntityId id) = 0;
  /// Makes a client the entity's controller: from the next step on, that client's input drives the entity, and that
  /// client predicts it.
  virtual void set_owner(EntityId id, ClientId owner) = 0;
  /// Marks this tick's move as a teleport, which is not interpolated, smoothed or swept for hits. Resimulation sets the
  /// fields that the move changed to their new values, and leaves the others, such as ammunition, to the late inputs.
  virtual void teleport(EntityId id) = 0;
  /// Sets where a client looks from. Use it for a spectator, or for a camera that is far from the client's own
  /// entities.
  virtual void set_viewpoint(ClientId client, const Viewpoint& viewpoint) = 0;

  /// Returns the client's input for this tick, real or guessed, with every action and sum that arrived since the last
  /// tick.
  virtual const void* input(ClientId client) const = 0;
  /// Sends an effect once to each client that has joined and that can see `source`. `source` may be no entity.
  virtual void emit(EntityId source, const Effect& effect) = 0;
  /// Queues a copy of a message. Returns false if there is no such client, if the channel's queue is full, or after
  /// `Game::message_refused`. A reliable message arrives after the entities that the client can see by now.
  virtual bool send(ClientId client, ChannelId channel, Bytes message) = 0;
  /// Sends it to every client. Returns false if it could not be queued for one of them.
  virtual bool broadcast(ChannelId channel, Bytes message) = 0;
  /// Sends `receiver` a message from which `Playback::create` makes another client's view, once that client's inputs
  /// for the span have settled. The channel must be reliable and of plain bytes. If the span does not fit its
  /// `max_bytes`, the start is cut. Returns false if either client is not there, or after `Game::message_refused`.
  virtual bool send_playback(ClientId receiver, ChannelId channel, const PlaybackRequest& request) = 0;

  /// Sets how fast ticks follow each other. 0 pauses, and any other value is kept from 1/16 to 2. Steps keep their
  /// `dt_s`. It takes effect once every client can have heard of it, which is a round trip and 150 ms later.
  virtual void set_time_scale(double scale) = 0;
  /// The scale that is in effect.
  virtual double time_scale() const = 0;

  /// Runs a lag-compensated query, as for melee or lock-on. Returns the parts that `ray` hits before the static world
  /// stops it, nearest first, as `viewer` saw them within step `tick`. Pass `no_client` to use the authoritative poses.
  /// The hits are valid until the next query.
  virtual std::span<const QueryHit> query(const Ray& ray, ClientId viewer, Tick tick, float fraction,
                                          EntityId ignored = {}) = 0;

  template <typename State>
  State* edit_as(EntityId id) {
    return static_cast<State*>(edit(id));
  }
  /// `function(State&, const Argument&)` is a lambda with no captures, because it may be called again later.
  template <typename State, typename Argument, typename Function>
  void change_as(EntityId id, const Argument& argument, Function /*function*/) {
    static_assert(std::is_empty_v<Function>, "the function must capture nothing: pass what it needs as its argument");
    static_assert(std::is_trivially_copyable_v<Argument> && alignof(Argument) <= 8);
    const ChangeFunction typed = [](void* state, const void* copy) {
      Function{}(*static_cast<State*>(state), *static_cast<const Argument*>(copy));
    };
    change(id, typed, std::as_bytes(std::span(&argument, 1)));
  }
  /// Replaces the whole state, and teleports the entity. No late input from before then leaves a trace in it.
  template <typename State>
  void respawn(EntityId id, const State& state) {
    change_as<State>(id, state, [](State& old, const State& fresh) { old = fresh; });
    teleport(id);
  }

 protected:
  ~World() = default;
};

/// The const functions run on both sides, at any tick and in any order, so they must depend on their arguments alone.
/// With `ServerConfig::jobs`, they run on several threads at once. The others run only on the server, on the thread
/// that called it, and are never replayed.
class FAIRSHOT_API Game {
 public:
  virtual ~Game() = default;

  /// Must not change while a server or client uses the game.
  virtual const Description& description() const = 0;

  /// Advances entities of one type by one step, independently of each other. The default moves them at their velocity
  /// and angular velocity.
  virtual void step(TypeId type, Step& step, std::span<const StepItem> items) const;

  /// Poses the hitboxes of a type that has an `articulated_radius_m`, from `state`. `parts` starts as the hull at rest.
  virtual void pose_hull(TypeId /*type*/, const Moment& /*moment*/, const void* /*state*/,
                         std::span<Part> /*parts*/) const {}

  /// Advances a batch of projectiles. The default flies them straight, and stops them with `cast_world`.
  virtual void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const;

  /// Casts a segment against the static world. Returns the fraction of it before the first hit, or 1 if nothing blocks
  /// it.
  virtual float cast_world(Vec3d /*from*/, Vec3d /*to*/) const { return 1; }

  /// Runs once a tick, after every entity's `step` and before rounds are judged. Use it for rules, spawns, collisions
  /// and guided projectiles. A physics engine that steps whole scenes also runs here, and overwrites what `step`
  /// estimated.
  virtual void step_world(World& /*world*/) {}

  /// Applies a hit to the live world. `judged_state` is the target's whole lag-compensated state. The return value is
  /// sent to the shooter and the victim.
  virtual std::uint8_t apply_hit(World& /*world*/, const Hit& /*hit*/, const void* /*judged_state*/) { return 0; }

  /// Called when the static world stops a round, and with the centre of every blast. It is for effects. Do damage with
  /// `RoundKind::blast_radius_m`, whose hits are lag-compensated, predicted and checked.
  virtual void round_stopped(World& /*world*/, const Key& /*round*/, RoundKindId /*kind*/, Vec3d /*point*/) {}

  /// Return false to hide an entity from a client completely. If `hides_entities` is true, this is called at each
  /// snapshot for each entity that is within its `relevance_m`, when an entity is removed, and when its events are
  /// queued.
  virtual bool visible(const World& /*world*/, ClientId /*viewer*/, const EntityView& /*entity*/) { return true; }
  /// The batched form, through which the server asks. Clear the entries of `shown` for the entities to hide.
  virtual void select_visible(const World& world, ClientId viewer, std::span<const EntityView> entities,
                              std::span<bool> shown) {
    for (std::size_t i = 0; i < entities.size(); ++i) shown[i] = visible(world, viewer, entities[i]);
  }
  virtual bool hides_entities() const { return false; }

  /// Describes the wall at `point`, where the static world stopped a round that travels along the unit `direction`. The
  /// default finds the normal with `cast_world`, and lets nothing pass.
  virtual Surface surface_at(Vec3d point, Vec3d direction) const;

  /// Called between ticks for each message from a client. Its bytes last until this returns.
  virtual void receive_message(World& /*world*/, const Message& /*message*/) {}
  /// Called at the tick rate in place of `step_world` while the game is paused, so that it can decide to resume.
  virtual void while_paused(World& /*world*/, double /*paused_s*/) {}
  /// Called on the side that tries to send what the channel does not allow, which is a mistake in the game.
  virtual void message_refused(ChannelId /*channel*/, std::string_view /*why*/) const {}
};

/// How far back along a round's path a line of cover starts. See `cover_line_start`.
inline constexpr double cover_line_m = 50;

/// A victim is behind cover when the static world blocks the line from here to the point hit on its true pose. It is
/// the muzzle for a near shot, and a point on the last of the path for a far one, which may have arced over a hill.
inline Vec3d cover_line_start(Vec3d muzzle, Vec3d impact, Vec3f velocity_mps) {
  return length(impact - muzzle) <= cover_line_m ? muzzle : impact - normalised(Vec3d(velocity_mps)) * cover_line_m;
}

}  // namespace fairshot
