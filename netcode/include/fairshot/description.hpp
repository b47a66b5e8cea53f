// What a game tells the library about its states, inputs and rounds.
//
//   EntityType ship = entity_type<Ship>("ship", {
//       field("position", &Ship::position).as(Role::position).range(-5000, 5000).precision(0.001),
//       field("ammunition", &Ship::ammunition).range(0, 200).counted().only_for(Audience::owner)});
//
// States and inputs are plain structs, copied as bytes. A member that no field describes is not sent or corrected.
#pragma once

#include <array>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "fairshot/basics.hpp"
#include "fairshot/hull.hpp"

namespace fairshot {

enum class Scalar : std::uint8_t { boolean, u8, u16, i32, f32, f64, entity };

/// How a value moves between two ticks, and how a change made by others is carried over a rewind.
enum class Blend : std::uint8_t {
  snap,      ///< Flags, choices, held controls: never blended, and a change replaces the value.
  count,     ///< Ammunition, hit points: never blended, and a change adds to the value.
  linear,    ///< Blended, and corrections to it fade.
  angle,     ///< As `linear`, in radians, the short way round. Others receive it between -pi and pi.
  rotation,  ///< As `linear`, for a `Quat`.
};

enum class Audience : std::uint8_t {
  everyone,  ///< At the field's precision, and exactly for the owner.
  owner,     ///< Others see the value in `EntityType::initial_state`.
  server,    ///< Every client does.
};

/// What a field means to the library. A type has each role at most once, and must have a position.
enum class Role : std::uint8_t {
  none,
  position,          ///< `Vec3d`, metres.
  orientation,       ///< `Quat`.
  velocity,          ///< `Vec3f`, metres a second, in world axes.
  angular_velocity,  ///< `Vec3f`, radians a second, in body axes.
  alive,             ///< `bool`. While it is false, the entity cannot be hit.
  action,            ///< Inputs only, any number: a `std::uint8_t` of presses in this frame or tick. No press is lost.
};

/// One member of a state or an input, in the game's own units. Make it with `field`.
struct Field {
  std::string name;
  Scalar scalar = Scalar::f32;
  std::uint32_t offset = 0;  ///< Bytes from the start of the struct.
  std::uint16_t count = 1;   ///< Scalars in a row: 3 for a vector, more for an array.
  double min = 0, max = 0;   ///< Of each scalar. Values outside are sent as the nearer end.
  double step = 1;           ///< The precision on the wire. `min / step` and `max / step` must fit 31 bits.
  Blend blend = Blend::snap;
  Audience audience = Audience::everyone;
  Role role = Role::none;

  Field range(double low, double high) && { return min = low, max = high, std::move(*this); }
  Field precision(double size) && { return step = size, std::move(*this); }
  Field as(Role meaning) && { return role = meaning, std::move(*this); }
  Field only_for(Audience who) && { return audience = who, std::move(*this); }
  Field snapped() && { return blend = Blend::snap, std::move(*this); }
  Field counted() && { return blend = Blend::count, std::move(*this); }
  Field angle() && { return blend = Blend::angle, std::move(*this).range(-3.2, 3.2); }
};

namespace detail {
// The brackets keep out the `min` and `max` macros of windows.h.
template <typename T>
Field whole_field(Scalar scalar) {
  return {.scalar = scalar, .min = (std::numeric_limits<T>::min)(), .max = (std::numeric_limits<T>::max)()};
}
inline Field real_field(Scalar scalar, std::uint16_t count, double limit) {
  return {.scalar = scalar, .count = count, .min = -limit, .max = limit, .step = 1.0 / 1024, .blend = Blend::linear};
}
inline Field field_of(bool) { return whole_field<bool>(Scalar::boolean); }
inline Field field_of(std::uint8_t) { return whole_field<std::uint8_t>(Scalar::u8); }
inline Field field_of(std::uint16_t) { return whole_field<std::uint16_t>(Scalar::u16); }
inline Field field_of(std::int32_t) { return whole_field<std::int32_t>(Scalar::i32); }
inline Field field_of(EntityId) { return whole_field<std::int32_t>(Scalar::entity); }
inline Field field_of(float) { return real_field(Scalar::f32, 1, 1e6); }
inline Field field_of(double) { return real_field(Scalar::f64, 1, 1e6); }
inline Field field_of(Vec3f) { return real_field(Scalar::f32, 3, 1e6); }
inline Field field_of(Vec3d) { return real_field(Scalar::f64, 3, 1e6); }
inline Field field_of(Quat) {
  return {.scalar = Scalar::f32, .count = 4, .min = -1, .max = 1, .step = 1.0 / 8192, .blend = Blend::rotation};
}
template <typename T>
  requires std::is_enum_v<T>
Field field_of(T) {
  return field_of(std::underlying_type_t<T>{});
}
template <typename T, std::size_t N>
Field field_of(const std::array<T, N>&) {
  Field described = field_of(T{});
  described.count = static_cast<std::uint16_t>(described.count * N);
  return described;
}
}  // namespace detail

/// Describes a member: a `bool`, `uint8_t`, `uint16_t`, `int32_t`, an enum of those, a `float`, `double`, `Vec3f`,
/// `Vec3d`, `Quat` or `EntityId`, or a `std::array` of any. Whole numbers start with their type's range, and snap. Real
/// numbers start with a range of a million either way and a precision of 1/1024, and blend.
template <typename Struct, typename Member>
Field field(std::string name, Member Struct::*member) {
  const Struct sample{};
  Field described = detail::field_of(sample.*member);
  described.name = std::move(name);
  described.offset = static_cast<std::uint32_t>(reinterpret_cast<const std::byte*>(&(sample.*member)) -
                                                reinterpret_cast<const std::byte*>(&sample));
  return described;
}

/// A struct's fields, and its bytes when nothing has been set.
struct Record {
  std::vector<std::byte> initial_state;
  std::vector<Field> fields;
};

template <typename Struct>
Record record(std::vector<Field> fields) {
  static_assert(std::is_trivially_copyable_v<Struct> && alignof(Struct) <= 8);
  Record described{std::vector<std::byte>(sizeof(Struct)), std::move(fields)};
  new (described.initial_state.data()) Struct{};
  return described;
}

struct EntityType : Record {
  std::string name;
  /// The hit shapes at rest. Empty if nothing can hit the type.
  std::vector<Part> hull;
  /// Set when `Game::pose_hull` moves, resizes or disables parts: the radius that holds them in every pose.
  float articulated_radius_m = 0;
  /// Under `reconstruct`, how far a point that is hit may lie from its true place. It protects the victim from a
  /// shooter who lags or lies. Under every policy, only half this much of a correction fades, and the rest jumps.
  float view_bound_m = 3;
  /// Under `reconstruct`, how far in the past others may draw it. 0 draws the present, which suits anything with
  /// inertia. A link that needs less delay uses less, and so does an entity that would trail by nearly half of its view
  /// bound.
  float view_delay_ms = 0;
  /// Its claim on a full snapshot, against other types.
  float priority = 1;
  /// With a view delay: how much of the wait for the next snapshot extrapolation replaces. Beyond it, extrapolation is
  /// damped. Above 0, a nearer player also draws a farther one later, by up to twice `view_delay_ms`, to even their
  /// duel.
  float view_lead_ms = 0;
  /// Above 0, a correction of another's entity moves at this speed, and takes `Settings::fade_ms` only at most.
  float correction_mps = 0;
};

template <typename State>
EntityType entity_type(std::string name, std::vector<Field> fields, std::vector<Part> hull = {}) {
  return {record<State>(std::move(fields)), std::move(name), std::move(hull)};
}

struct RoundKind {
  std::string name;
  float lifetime_s = 2;  ///< How long it flies if nothing stops it.
  /// Above 0, the round is a ray of this length that strikes at once, and never flies.
  float instant_range_m = 0;
  std::uint32_t layers = all_layers;  ///< It hits only parts that share one.
  /// Other clients are told each round's origin and velocity, and fly it: right for shells and slow shots. Otherwise
  /// they are told only how many were fired, which costs a few bits at any rate of fire.
  bool announced = false;
};

struct Description {
  std::string name;
  /// Raise it when the game's code changes how anything moves. Peers with unequal descriptions refuse each other.
  std::uint32_t version = 1;
  Record input;  ///< One input a tick drives all that a client controls.
  std::vector<EntityType> types;
  std::vector<RoundKind> rounds;
};

/// The first thing wrong with a description, if any.
FAIRSHOT_API std::optional<Error> check(const Description& description);

/// Equal on two machines exactly when they describe the same game.
FAIRSHOT_API std::uint64_t fingerprint(const Description& description);

/// Reads the fields with roles out of one type's states, whatever their struct.
class RoleReader {
 public:
  explicit RoleReader(const Record& type) {
    offsets_.fill(-1);
    for (const Field& each : type.fields) offsets_[static_cast<int>(each.role)] = static_cast<int>(each.offset);
  }

  Pose pose(const void* state) const { return {position(state), get(state, Role::orientation, Quat{})}; }
  Vec3d position(const void* state) const { return get(state, Role::position, Vec3d{}); }
  Vec3f velocity(const void* state) const { return get(state, Role::velocity, Vec3f{}); }
  Vec3f angular_velocity(const void* state) const { return get(state, Role::angular_velocity, Vec3f{}); }
  bool alive(const void* state) const { return get(state, Role::alive, true); }

  void set_pose(void* state, const Pose& pose) const {
    set(state, Role::position, pose.position);
    set(state, Role::orientation, pose.orientation);
  }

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

  std::array<int, static_cast<int>(Role::action) + 1> offsets_{};
};

}  // namespace fairshot
