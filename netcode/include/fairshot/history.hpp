// Standalone lag compensation: record every body's hitboxes at each tick, then test shots against a past time.
//
//   history.record(tick, bodies);                         // after each of your own ticks
//   auto hits = history.cast(ray, {seen_tick, 0.4f}, me);  // when a shot arrives
//
// It needs no `Game`, `Server` or description, and `fairshot::rewind` links it without the rest of the library. Between
// two ticks, the poses of a body and its parts are interpolated with `lerp`.
#pragma once

#include "fairshot/sweep.hpp"

namespace fairshot {

/// Your own id for something that can be hit. It can be any value except `no_body`.
using BodyId = std::uint64_t;
inline constexpr BodyId no_body = ~BodyId{0};

/// Identifies a set of hitboxes. `History::add_hull` returns it.
using HullId = std::uint32_t;
inline constexpr HullId no_hull = ~HullId{0};

/// One body at one tick. Give it either `hull` or `parts`.
struct Body {
  BodyId id = 0;
  Pose pose;
  HullId hull = no_hull;  ///< The hitboxes of a rigid body, which are stored only once.
  /// The hitboxes of an articulated body at this tick, in the body's frame. They are copied. Each is interpolated from
  /// the previous tick if the list had the same ids in the same order then.
  std::span<const Part> parts;
  /// Set this after a teleport. Like a new body, it then stays at `pose` for the whole step, and cannot be hit between
  /// its old and new positions.
  bool teleported = false;
};

/// A time within step `tick`: `fraction` is 0 at tick `tick - 1`, and 1 at tick `tick`.
struct Instant {
  Tick tick = 0;
  float fraction = 1;
};

/// A straight segment of a projectile's flight, in world space.
struct RoundPath {
  Vec3d from, to;
};

struct BodyHit {
  std::uint32_t round = 0;  ///< For `sweep`, the index into `rounds`.
  BodyId body = no_body;
  std::uint16_t part_id = 0;
  float fraction = 0;  ///< How far along the ray or path the hit lies, from 0 to 1.
  Instant when;
  Pose body_pose;  ///< The body's pose at `when`.
  Vec3d point;     ///< In world space. For a sphere cast, this is the sphere's centre.
  Vec3f point_in_part;
};

struct HistoryConfig {
  std::size_t ticks = 128;  ///< How many steps of history to keep, from 1 to 65,536.
  /// The allocator, which must outlive the history. Once more than `ticks` ticks have been recorded, the history
  /// allocates only when a tick or a query is larger than any before it.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
};

/// A ring buffer of past hitbox poses. Use it from one thread at a time, even for queries. A call that fails changes
/// nothing. Returned hits are valid until the next query.
class FAIRSHOT_API History {
 public:
  static Result<History> create(const HistoryConfig& config = {});
  History(History&&) noexcept;
  History& operator=(History&&) noexcept;
  ~History();

  /// Copies a rigid hull, for any number of bodies to share. Fails if a part's size or position is not finite.
  Result<HullId> add_hull(std::span<const Part> parts);

  /// Records everything that can be hit at `tick`, in any order. A body that is left out cannot be hit during that
  /// step, but can still be hit in earlier ones. `tick` must be the next tick or one that is still stored. Recording a
  /// stored tick replaces it and discards all later ticks. Fails on any other tick, an id given twice, an unknown hull,
  /// or a pose or part that is not valid.
  std::optional<Error> record(Tick tick, std::span<const Body> bodies);
  /// Discards all ticks, so that recording can restart at any tick. Hulls are kept.
  void clear();

  /// The range of steps that can be queried. If the history is empty, `oldest_tick()` is greater than `newest_tick()`.
  Tick oldest_tick() const;
  Tick newest_tick() const;
  /// Returns nothing if the body did not exist then, or the step is not stored.
  std::optional<Pose> pose(BodyId body, Instant when) const;

  /// Returns every part that `ray` hits, nearest first. Fails if the step is not stored, so clamp the time that a
  /// client claims.
  Result<std::span<const BodyHit>> cast(const Ray& ray, Instant when, BodyId ignored = no_body);

  /// Sweeps projectiles against the recorded motion of the bodies. Each round moves at constant speed along its path
  /// from `start` to `end`. Returns the first hit of each round that hits, in the order of `rounds`. The interval may
  /// span several stored steps, and must be at least a thousandth of a step long.
  Result<std::span<const BodyHit>> sweep(std::span<const RoundPath> rounds, Instant start, Instant end,
                                         BodyId ignored = no_body, std::uint32_t layers = all_layers);

 private:
  struct FAIRSHOT_HIDDEN Store;
  History() = default;
  Store* store_ = nullptr;
};

}  // namespace fairshot
