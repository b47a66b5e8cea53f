// How a game describes its entity states, its input and its kinds of round to the library.
//
//   EntityType ship = entity_type<Ship>("ship", {
//       field("position", &Ship::position).as(Role::position).range(-5000, 5000).precision(0.001),
//       field("ammunition", &Ship::ammunition).range(0, 200).counted().only_for(Audience::owner)});
//
// States and inputs are plain structs, which the library copies as bytes. A member that no field describes is neither
// replicated nor reconciled.
#pragma once

#include <array>
#include <cassert>
#include <concepts>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "fairshot/basics.hpp"
#include "fairshot/containers.hpp"
#include "fairshot/hull.hpp"

namespace fairshot {

/// The type of each number in a field.
enum class Scalar : std::uint8_t { boolean, u8, u16, i32, f32, f64, entity, i8, i16, u32, i64, u64 };

/// Calls `use` with a zero of the arithmetic type that stores `scalar`, for code that reads any game's states.
template <typename Use>
constexpr auto with_scalar_type(Scalar scalar, Use use) {
  switch (scalar) {
    case Scalar::f32:
      return use(float{});
    case Scalar::f64:
      return use(double{});
    case Scalar::boolean:
    case Scalar::u8:
      return use(std::uint8_t{});
    case Scalar::u16:
      return use(std::uint16_t{});
    case Scalar::u32:
      return use(std::uint32_t{});
    case Scalar::u64:
      return use(std::uint64_t{});
    case Scalar::i8:
      return use(std::int8_t{});
    case Scalar::i16:
      return use(std::int16_t{});
    case Scalar::i64:
      return use(std::int64_t{});
    case Scalar::i32:
    case Scalar::entity:
      break;
  }
  return use(std::int32_t{});
}

/// How a field is interpolated between two ticks, and how the server repeats an edit to it during resimulation.
enum class Blend : std::uint8_t {
  snap,      ///< For flags, choices and held controls. It is not interpolated, and an edit replaces the value.
  count,     ///< For ammunition and hit points. It is not interpolated, and an edit adds to the value.
  linear,    ///< It is interpolated, corrections to it are smoothed, and an edit adds to the value.
  angle,     ///< Like `linear`, for radians, and the short way round. Whole turns are dropped to fit its range.
  rotation,  ///< Like `linear`, for a `Quat`.
};

/// The clients that a field is replicated to.
enum class Audience : std::uint8_t {
  everyone,  ///< The owner receives it exactly, and other clients receive it at the field's precision.
  owner,     ///< Only the owner receives it, exactly. Other clients keep the initial value.
  server,    ///< It is never replicated. Clients keep the initial value.
};

/// What a field means to the library. An entity type has each role at most once. One with no position,
/// such as a scoreboard, is nowhere: it has no hull, and no role but `alive`.
enum class Role : std::uint8_t {
  none,
  position,          ///< A `Vec3d`, in metres.
  orientation,       ///< A `Quat`.
  velocity,          ///< A `Vec3f`, in metres a second along the world's axes.
  angular_velocity,  ///< A `Vec3f`, in radians a second about the body's axes.
  alive,             ///< A `bool`. While it is false, the entity cannot be hit.
  /// A `std::uint8_t` that counts a button's presses in this frame or tick. No press is lost with a packet. Only an
  /// input has actions, and it may have several.
  action,
  /// An `EntityId`. While it names an entity of a type that interacts, this one rides on it: the step moves the local
  /// pose, and the library derives the position, the orientation and the velocity from the parent's.
  parent,
  local_position,     ///< A `Vec3d`, in metres along the parent's axes.
  local_orientation,  ///< A `Quat`. Without it, an attached entity does not turn with its parent.
  /// An amount in this frame or tick, such as a mouse's movement. A tick is given the sum of its frames, and none of it
  /// is lost or repeated. Its range, which includes 0, is what one tick takes, and the rest waits for the next. Only an
  /// input has sums. They are real numbers or integers that fit an `int32_t`, or vectors or arrays of them.
  sum,
};
inline constexpr Role last_role = Role::sum;

/// Whether an input's field holds what happened since the last input, and not a control that is held.
constexpr bool adds_up(Role role) { return role == Role::action || role == Role::sum; }

namespace detail {
/// The nearest double at or beyond `end`, going toward `outward`. A double holds every integer only up to 2^53.
template <std::integral T>
double range_end(T end, double outward) {
  const auto rounded = static_cast<double>(end);
  if constexpr (sizeof(T) == 8) {
    // The brackets keep out the `min` and `max` macros of windows.h.
    const bool is_above =
        rounded == static_cast<double>((std::numeric_limits<T>::max)()) || static_cast<T>(rounded) > end;
    const bool is_inward = outward < 0 ? is_above : !is_above && static_cast<T>(rounded) < end;
    if (is_inward) return std::nextafter(rounded, outward);
  }
  return rounded;
}
}  // namespace detail

/// Where the items of a `Text` or a `List` lie. The member starts with their number, as a `std::uint16_t`.
struct ItemLayout {
  std::uint16_t capacity = 0;  ///< 0 for any other member.
  std::uint16_t offset = 0;    ///< Of the first item, in bytes from the start of the member.
  std::uint16_t bytes = 0;     ///< Of one item.
  bool is_text = false;
};

/// One member of a state or an input, in the game's own units. Make it with `field`.
struct Field {
  std::string name;
  Scalar scalar = Scalar::f32;
  std::uint32_t offset = 0;  ///< In bytes from the start of the struct.
  std::uint16_t count = 1;   ///< The number of consecutive scalars: 3 for a vector, and more for an array.
  double min = 0, max = 0;   ///< The range of each scalar. A value outside it is quantised to the nearer end.
  /// The quantisation step. It is 1 for an integer. For a real number, `min / step` and `max / step` must fit 31 bits.
  double step = 1;
  Blend blend = Blend::snap;
  Audience audience = Audience::everyone;
  Role role = Role::none;

  /// For a `Text` or a `List`, the members above describe its bytes, and these two what is in them.
  ItemLayout items;
  std::vector<Field> item_fields;  ///< A list's, with offsets from the start of an item.

  bool has_items() const { return items.capacity > 0; }
  /// How many items are in use in `state`, which is never more than the capacity.
  std::size_t item_count(const void* state) const {
    std::uint16_t stated = 0;
    std::memcpy(&stated, static_cast<const std::byte*>(state) + offset, sizeof stated);
    return stated < items.capacity ? stated : items.capacity;
  }
  /// In bytes from the start of the struct.
  std::size_t item_offset(std::size_t index) const { return offset + items.offset + index * items.bytes; }

  // On a list of numbers, `range`, `precision` and `angle` apply to each item.
  Field range(double low, double high) && { return numbers().min = low, numbers().max = high, std::move(*this); }
  /// An end beyond 2^53 is rounded outward to a double, so the range still holds every value that was asked for.
  Field range(std::integral auto low, std::integral auto high) && {
    return std::move(*this).range(detail::range_end(low, -HUGE_VAL), detail::range_end(high, HUGE_VAL));
  }
  Field precision(double size) && { return numbers().step = size, std::move(*this); }
  Field as(Role meaning) && { return role = meaning, std::move(*this); }
  Field only_for(Audience who) && { return audience = who, std::move(*this); }
  Field snapped() && { return blend = Blend::snap, std::move(*this); }
  Field counted() && { return blend = Blend::count, std::move(*this); }
  /// Other clients receive the angle between -pi and pi. For another interval, call `range` afterwards.
  Field angle() && { return numbers().blend = Blend::angle, std::move(*this).range(-3.2, 3.2); }

 private:
  Field& numbers() { return item_fields.size() == 1 && item_fields[0].name.empty() ? item_fields[0].numbers() : *this; }
};

namespace detail {
/// What a type of member is made of. The count is 0 for a type that no field can carry.
struct MemberFormat {
  Scalar scalar = Scalar::f32;
  std::size_t count = 0;
  Blend blend = Blend::snap;

  constexpr MemberFormat times(std::size_t length) const { return {scalar, count * length, blend}; }
};

// Specialisations match a type exactly, where overloads would also take whatever converts to it.
template <typename T>
inline constexpr MemberFormat member_format{};
template <>
inline constexpr MemberFormat member_format<bool>{Scalar::boolean, 1};
template <>
inline constexpr MemberFormat member_format<EntityId>{Scalar::entity, 1};
template <>
inline constexpr MemberFormat member_format<float>{Scalar::f32, 1, Blend::linear};
template <>
inline constexpr MemberFormat member_format<double>{Scalar::f64, 1, Blend::linear};
template <>
inline constexpr MemberFormat member_format<Quat>{Scalar::f32, 4, Blend::rotation};
// Platforms disagree on whether `char` is signed, and peers must agree.
template <>
inline constexpr MemberFormat member_format<char>{Scalar::i8, 1};
template <std::integral T>
  requires(sizeof(T) <= 8)
inline constexpr MemberFormat member_format<T>{sizeof(T) == 1   ? (std::is_signed_v<T> ? Scalar::i8 : Scalar::u8)
                                               : sizeof(T) == 2 ? (std::is_signed_v<T> ? Scalar::i16 : Scalar::u16)
                                               : sizeof(T) == 4 ? (std::is_signed_v<T> ? Scalar::i32 : Scalar::u32)
                                                                : (std::is_signed_v<T> ? Scalar::i64 : Scalar::u64),
                                               1};
template <typename T>
  requires std::is_enum_v<T>
inline constexpr MemberFormat member_format<T> = member_format<std::underlying_type_t<T>>;
template <typename T>
inline constexpr MemberFormat member_format<Vec3<T>> = member_format<T>.times(3);
template <typename T, std::size_t N>
inline constexpr MemberFormat member_format<std::array<T, N>> = member_format<std::remove_const_t<T>>.times(N);
template <typename T, std::size_t N>
inline constexpr MemberFormat member_format<T[N]> = member_format<T>.times(N);

/// A field with the default range and precision of its format.
inline Field default_field(MemberFormat format) {
  Field described{.scalar = format.scalar, .count = static_cast<std::uint16_t>(format.count), .blend = format.blend};
  if (format.blend == Blend::rotation) return std::move(described).range(-1, 1).precision(1.0 / 8192);
  if (format.blend == Blend::linear) return std::move(described).range(-1e6, 1e6).precision(1.0 / 1024);
  if (format.scalar == Scalar::boolean) return std::move(described).range(0, 1);
  return with_scalar_type(format.scalar, [&]<typename T>(T /*zero*/) {
    return std::move(described).range(std::numeric_limits<T>::lowest(), (std::numeric_limits<T>::max)());
  });
}

template <typename T, std::size_t N>
Field list_field(std::vector<Field> item_fields) {
  Field described = default_field({Scalar::u8, sizeof(List<T, N>)});
  described.items = {N, alignof(List<T, N>), sizeof(T)};
  described.item_fields = std::move(item_fields);
  return described;
}

template <typename Member>
Field member_field(std::type_identity<Member> /*type*/) {
  constexpr MemberFormat format = member_format<Member>;
  static_assert(
      format.count > 0,
      "fairshot::field cannot carry this member. Use a bool, an integer of up to 64 bits, an enum, a float, a "
      "double, Vec3f, Vec3d, Quat, EntityId, an array of them that is not empty, a Text or a List. A List of structs "
      "needs their fields too.");
  static_assert(format.count <= UINT16_MAX, "fairshot::field cannot carry an array of more than 65,535 numbers.");
  return default_field(format);
}
template <std::size_t N>
Field member_field(std::type_identity<Text<N>> /*type*/) {
  Field described = default_field({Scalar::u8, sizeof(Text<N>)});
  described.items = {N, alignof(Text<N>), 1, true};
  return described;
}
template <typename T, std::size_t N>
Field member_field(std::type_identity<List<T, N>> /*type*/) {
  return list_field<T, N>({member_field(std::type_identity<T>{})});
}

template <typename Struct, typename Member, typename Declarer>
Field named_field(Field described, std::string name, Member Declarer::*member) {
  const std::conditional_t<std::is_void_v<Struct>, Declarer, Struct> sample{};
  described.name = std::move(name);
  described.offset = static_cast<std::uint32_t>(reinterpret_cast<const std::byte*>(&(sample.*member)) -
                                                reinterpret_cast<const std::byte*>(&sample));
  return described;
}
}  // namespace detail

/// Describes a member. It may be a `bool`, an integer or character of up to 64 bits, an enum, a `float`, `double`,
/// `Vec3f`, `Vec3d`, `Quat` or `EntityId`, an array of any of them, a `Text`, or a `List` of any of these. Any other
/// type does not compile.
///
/// By default, an integer has its type's whole range and is not interpolated. A real number has a range of a million
/// either way and a precision of 1/1024, and is interpolated. A plain `char` counts as signed on every platform.
///
/// A member that is inherited from any base class but the first needs the struct's name: `field<Ship>("fuel", ...)`.
template <typename Struct = void, typename Member, typename Declarer>
Field field(std::string name, Member Declarer::*member) {
  return detail::named_field<Struct>(detail::member_field(std::type_identity<std::remove_const_t<Member>>{}),
                                     std::move(name), member);
}

/// Describes a list of structs by the fields of one item, which take no role and no audience. A member of an item that
/// no field describes arrives as zero.
template <typename Struct = void, typename Item, std::size_t Capacity, typename Declarer>
Field field(std::string name, List<Item, Capacity> Declarer::*member, std::vector<Field> item_fields) {
  return detail::named_field<Struct>(detail::list_field<Item, Capacity>(std::move(item_fields)), std::move(name),
                                     member);
}

/// The description of one struct: the bytes of its default value, and its fields.
struct Record {
  std::vector<std::byte> initial_state;
  std::vector<Field> fields;
};

template <typename Struct>
Record record(std::vector<Field> fields) {
  static_assert(std::is_trivially_copyable_v<Struct> && alignof(Struct) <= 8,
                "A state or input must be trivially copyable, and aligned to at most 8 bytes.");
  Record described{std::vector<std::byte>(sizeof(Struct)), std::move(fields)};
  new (described.initial_state.data()) Struct{};
  return described;
}

/// How the steps of other entities meet a type's.
enum class Interaction : std::uint8_t {
  none,
  neighbour,  ///< Steps can read it, and attach to it.
  /// As `neighbour`. While nobody controls it, the clients near it predict it too, and the server resimulates it with
  /// whatever touches it. This suits a ball, or a crate that players push.
  shared,
};

struct EntityType : Record {
  std::string name;
  /// The hitboxes at rest. It is empty if nothing can hit this type.
  std::vector<Part> hull;
  /// The radius that holds the hitboxes in every pose. Set it if `Game::pose_hull` moves, resizes or disables them.
  float articulated_radius_m = 0;
  /// The limit on lag compensation under `reconstruct`: how far a point that is hit may lie from its true position. It
  /// protects the victim from a shooter who lags or lies. Under every policy, a correction of up to half this distance
  /// is smoothed, and the rest of it snaps.
  float view_bound_m = 3;
  /// The longest interpolation delay with which other clients draw this type under `reconstruct`. With 0 they
  /// extrapolate it to the present, which suits anything with inertia. The delay is shorter on a link that needs less,
  /// and for an entity that would otherwise trail by nearly half of `view_bound_m`.
  float view_delay_ms = 0;
  /// Its weight against other types when a snapshot has no room for every entity.
  float priority = 1;
  /// With an interpolation delay, this much of the wait for the next snapshot is covered by extrapolation instead.
  /// Extrapolation beyond it is damped. Above 0, a player with less latency also draws one with more at a longer delay,
  /// of up to twice `view_delay_ms`, which evens their duel.
  float view_lead_ms = 0;
  /// Above 0, a correction to a remote entity is smoothed at this speed, and takes at most `Settings::fade_ms`.
  float correction_mps = 0;
  Interaction interaction = Interaction::none;
  /// The step of a shared body, or of a type that sleeps, must react only to entities whose positions are within this
  /// distance of its own.
  float reach_m = 0;
  /// A client predicts a shared body that is within this distance of one of its own entities.
  float predict_within_m = 15;
  bool spawned_by_steps = false;  ///< `Step::spawn` may make it.
  /// A door or a barricade. It ends every round that hits it and shelters from blasts and swings. With
  /// `Settings::protect_cover`, it protects whoever is truly behind it, even if the shooter's view lacks it.
  bool is_cover = false;
  /// The hitboxes with one of these layers are shields, which `Game::pose_hull` raises by enabling them. Under
  /// `reconstruct`, a shield that was truly up protects its bearer, even if the shooter's view lacks it.
  std::uint32_t shield_layers = 0;
  /// For a type that collides: a client moves two remote entities apart if it would draw them nearer than this.
  float spacing_m = 0;
  /// A client is sent the entities that lie within this distance of its viewpoint, with their announced rounds and
  /// their effects. It keeps them until they are up to a fifth further away. A client that has never had a viewpoint
  /// is sent none. With 0, distance does not matter.
  float relevance_m = 0;
  /// While nobody controls it, an entity that a step leaves unchanged falls asleep, and costs nothing on either side.
  /// It is stepped again after any change through `World`, a push, or a change to a neighbour within its `reach_m`. So
  /// its step must not wait for a certain tick.
  bool sleeps = false;
};

template <typename State>
EntityType entity_type(std::string name, std::vector<Field> fields, std::vector<Part> hull = {}) {
  return {record<State>(std::move(fields)), std::move(name), std::move(hull)};
}

inline constexpr std::uint8_t max_round_victims = 8;

/// A kind of projectile, hitscan shot, blast or swing. A round hits each entity at most once.
struct RoundKind {
  std::string name;
  float lifetime_s = 2;  ///< How long it flies if nothing stops it.
  /// Above 0, the round is hitscan: a ray of this length that strikes at once.
  float instant_range_m = 0;
  std::uint32_t layers = all_layers;  ///< It hits only the hitboxes that share one of these layers.
  /// If true, other clients receive each round's origin and velocity and simulate its flight, which suits shells and
  /// slow shots. Otherwise they learn only how many were fired, which costs a few bits at any rate of fire.
  bool announced = false;
  /// Above 0, the round bursts where it ends, and hits all that is exposed within this radius, including its shooter.
  /// With a `lifetime_s` of 0 it is only a blast, which strikes at once around `Shot::origin` and spares its shooter.
  float blast_radius_m = 0;
  /// Above 0, an instant round is a swing: a cone of this half angle about its direction, `instant_range_m` long.
  float swing_half_angle_rad = 0;
  std::uint8_t max_victims = 1;  ///< How many entities it passes through or swings at. A blast has no limit.
  float penetration_m = 0;       ///< How much static wall it passes through in all. It needs `Game::surface_at`.
  std::uint8_t bounces = 0;      ///< How often it rebounds from a static wall that it cannot pass.
  float restitution = 1;         ///< The share of its speed that a bounce keeps.
  float homing_radps = 0;        ///< How fast it turns toward `Shot::target`, as its shooter draws that.

  bool is_instant() const { return instant_range_m > 0 || lifetime_s == 0; }
  /// A plain round ends at the first thing that it meets, and does nothing else. Plain rounds are much the fastest.
  bool is_plain() const {
    return blast_radius_m == 0 && swing_half_angle_rad == 0 && max_victims == 1 && penetration_m == 0 && bounces == 0 &&
           homing_radps == 0;
  }
};

/// Who may send on a channel.
enum class Senders : std::uint8_t { both, server, clients };

inline constexpr std::size_t max_channel_message_bytes = 1 << 20;

/// A stream of messages with an order of its own. It waits for no other channel, and no hit or entity waits for it.
struct Channel {
  std::string name;
  /// The struct that each message is, from `record`. Leave it empty to send plain bytes.
  Record message;
  std::size_t max_bytes = 1024;  ///< Of a message of plain bytes, up to `max_channel_message_bytes`.
  /// Reliable messages arrive once each, in order. Others are sent once, and arrive whole and in order, or not at all.
  bool reliable = true;
  Senders senders = Senders::both;
  int priority = 0;  ///< Of the channels that are within their shares, the highest sends first. Equals take turns.
  float share = 1;   ///< The part of the budget beyond which it gives way to any other channel that is waiting.
};

/// Everything about a game that is data. A server refuses a client whose description has another `fingerprint`.
struct Description {
  std::string name;
  /// Raise it when a change to the game's code would make client-side prediction disagree with an older server.
  std::uint32_t version = 1;
  Record input;  ///< A client sends one input a tick, which drives every entity that it controls.
  std::vector<EntityType> types;
  std::vector<RoundKind> rounds;
  std::vector<Channel> channels;
  /// The most that all channels together send to one peer, from 16 to 6,000. They use less if the link has less to
  /// spare.
  double channel_kbps = 2000;
  /// The longest span that `World::send_playback` can send, up to 10. With 0 the server keeps nothing for it.
  double playback_s = 0;
};

/// Returns the first thing that is wrong with a description, if there is one.
FAIRSHOT_API std::optional<Error> check(const Description& description);

/// A hash of all that peers must agree on, which includes the initial value of every field. It leaves out the layout of
/// the structs, members that no field describes, and a type's `priority` and `relevance_m`. Sizes and initial values
/// are rounded first, so that another platform's floating point gives the same hash.
FAIRSHOT_API std::uint64_t fingerprint(const Description& description);

/// Reads the fields that have roles from one type's states, without knowing their struct. A role that the type lacks
/// reads as at the origin, at rest, unrotated and alive.
class RoleReader {
 public:
  explicit RoleReader(const Record& type) {
    offsets_.fill(-1);
    for (const Field& each : type.fields) {
      assert(each.role <= last_role);
      offsets_[static_cast<int>(each.role)] = static_cast<int>(each.offset);
    }
  }

  bool has_position() const { return offsets_[static_cast<int>(Role::position)] >= 0; }
  Pose pose(const void* state) const { return {position(state), get(state, Role::orientation, Quat{})}; }
  Vec3d position(const void* state) const { return get(state, Role::position, Vec3d{}); }
  Vec3f velocity(const void* state) const { return get(state, Role::velocity, Vec3f{}); }
  Vec3f angular_velocity(const void* state) const { return get(state, Role::angular_velocity, Vec3f{}); }
  bool alive(const void* state) const { return get(state, Role::alive, true); }

  void set_pose(void* state, const Pose& pose) const {
    set(state, Role::position, pose.position);
    set(state, Role::orientation, pose.orientation);
  }
  void set_velocity(void* state, Vec3f velocity_mps) const { set(state, Role::velocity, velocity_mps); }

 private:
  template <typename T>
  T get(const void* state, Role role, T value) const {
    const int offset = offsets_[static_cast<int>(role)];
    if (offset >= 0) std::memcpy(&value, static_cast<const std::byte*>(state) + offset, sizeof value);
    return value;
  }
  template <typename T>
  void set(void* state, Role role, const T& value) const {
    const int offset = offsets_[static_cast<int>(role)];
    if (offset >= 0) std::memcpy(static_cast<std::byte*>(state) + offset, &value, sizeof value);
  }

  std::array<int, static_cast<int>(last_role) + 1> offsets_{};
};

}  // namespace fairshot
