// Lag compensation by itself: record where everything stood at each tick, and shoot into the past.
//
//   history.record(tick, bodies);                         // after each of your own ticks
//   auto hits = history.cast(ray, {seen_tick, 0.4f}, me);  // when a shot arrives
//
// It needs no `Game`, `Server` or description, and `fairshot::rewind` links it without the rest of the library.
// Between two ticks, a body and each of its parts move by `lerp`.
#pragma once

#include "fairshot/sweep.hpp"

namespace fairshot {

/// Your own number for something that can be hit: any but `no_body`.
using BodyId = std::uint64_t;
inline constexpr BodyId no_body = ~BodyId{0};

/// From `History::add_hull`.
using HullId = std::uint32_t;
inline constexpr HullId no_hull = ~HullId{0};

/// One body at one tick. Give it either `hull` or `parts`.
struct Body {
  BodyId id = 0;
  Pose pose;
  HullId hull = no_hull;  ///< For a rigid body. Its parts are stored once.
  /// For an articulated body: its parts at this tick, in its own frame. They are copied. Each moves from where it was
  /// a tick before, if the list had the same ids in the same order then.
  std::span<const Part> parts;
  /// It jumped here. Like a body that is new, it stands at `pose` for the whole step, and nothing hits it on the way.
  bool teleported = false;
};

/// A time within step `tick`: `fraction` is 0 at tick `tick - 1`, and 1 at tick `tick`.
struct Instant {
  Tick tick = 0;
  float fraction = 1;
};

/// A stretch of a round's flight, in the world.
struct RoundPath {
  Vec3d from, to;
};

struct BodyHit {
  std::uint32_t round = 0;  ///< `sweep`: its place in `rounds`.
  BodyId body = no_body;
  std::uint16_t part_id = 0;
  float fraction = 0;  ///< Of the way along the ray or path.
  Instant when;
  Pose body_pose;  ///< At `when`.
  Vec3d point;     ///< In the world. For a thick ray, the centre of its sphere.
  Vec3f point_in_part;
};

struct HistoryConfig {
  std::size_t ticks = 128;  ///< How many of the newest steps can be asked about, from 1 to 65,536.
  /// Holds all that is stored, and must outlive the history. Nothing more is taken from it once over `ticks` ticks have
  /// been recorded, until a tick or a query is larger than any before.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
};

/// For one thread at a time, queries too. A call that fails changes nothing. Hits are valid until the next query.
class FAIRSHOT_API History {
 public:
  static Result<History> create(const HistoryConfig& config = {});
  History(History&&) noexcept;
  History& operator=(History&&) noexcept;
  ~History();

  /// Copies a rigid hull, for any number of bodies to share. Fails on a part with no finite size and place.
  Result<HullId> add_hull(std::span<const Part> parts);

  /// Everything that can be hit at `tick`, in any order. A body that is left out is gone for that whole step, and can
  /// still be hit in earlier ones. `tick` follows the newest, or is one that is held: that replaces it, and forgets
  /// those after it. Fails on any other tick, an id given twice, an unknown hull, or a pose or part that is not valid.
  std::optional<Error> record(Tick tick, std::span<const Body> bodies);
  /// Forgets every tick, so that any can come next. Hulls stay.
  void clear();

  /// The steps that can be asked about. With none, `oldest_tick()` is the greater.
  Tick oldest_tick() const;
  Tick newest_tick() const;
  /// Nothing if the body was not there, or the step is not held.
  std::optional<Pose> pose(BodyId body, Instant when) const;

  /// Every part that `ray` meets, nearest first. Fails on a step that is not held, so clamp what a client claims.
  Result<std::span<const BodyHit>> cast(const Ray& ray, Instant when, BodyId ignored = no_body);

  /// Each round moves evenly along its path from `start` to `end`, while the bodies move as they did. Gives the first
  /// hit of each round that has one, in the order of `rounds`. The time may span several steps, which must be held,
  /// and must be at least a thousandth of one.
  Result<std::span<const BodyHit>> sweep(std::span<const RoundPath> rounds, Instant start, Instant end,
                                         BodyId ignored = no_body, std::uint32_t layers = all_layers);

 private:
  struct FAIRSHOT_HIDDEN Store;
  History() = default;
  Store* store_ = nullptr;
};

}  // namespace fairshot
