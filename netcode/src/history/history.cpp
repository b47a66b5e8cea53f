#include "fairshot/history.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>

#include "history/body_store.hpp"
#include "support/errors.hpp"
#include "sweep/check_parts.hpp"
#include "sweep/scratch.hpp"

namespace fairshot {
namespace {

constexpr std::size_t most_history_ticks = 65'536;
/// Leaves room to add and subtract ticks.
constexpr Tick furthest_history_tick = std::numeric_limits<Tick>::max() / 4;
/// A path is lengthened to the end of its last step, which must not make it absurdly long.
constexpr double shortest_sweep_steps = 0.000999;

bool is_finite_point(Vec3d point) { return std::isfinite(point.x + point.y + point.z); }

std::optional<Error> check_body(const Body& body, std::size_t hulls) {
  if (body.id == no_body) return Error{"its id is no_body"};
  if (!is_finite_point(body.pose.position)) return Error{"its position is not finite"};
  if (!detail::is_rotation(body.pose.orientation)) return Error{"its orientation is not a unit quaternion"};
  if (body.hull == no_hull) return detail::check_parts(body.parts);
  if (body.hull >= hulls) return Error{"hull " + std::to_string(body.hull) + " did not come from add_hull"};
  if (!body.parts.empty()) return Error{"it has both a hull and parts"};
  return std::nullopt;
}

}  // namespace

struct History::Store final : detail::TargetScene<BodyId> {
  explicit Store(const HistoryConfig& config)
      : TargetScene(config.memory),
        memory(config.memory),
        bodies(config.ticks, memory),
        sorted(memory),
        flying(memory),
        coordinates(memory),
        start_fractions(memory),
        hits(memory) {}

  using TargetScene::cast_at_targets;
  using TargetScene::sweep_targets;

  bool holds(Instant when) const { return bodies.holds(when.tick) && when.fraction >= 0 && when.fraction <= 1; }

  std::string held() const {
    if (bodies.empty()) return "the history is empty";
    return "the history holds ticks " + std::to_string(bodies.oldest()) + " to " + std::to_string(bodies.newest());
  }
  Error not_held(Instant when) const {
    if (!(when.fraction >= 0 && when.fraction <= 1)) return {"a fraction must be from 0 to 1"};
    return {"tick " + std::to_string(when.tick) + " is not held: " + held()};
  }

  /// Makes step `tick` the one that targets belong to, and returns their bounds.
  std::span<const TargetBound> select(Tick tick) {
    const detail::BodyStore::Step& step = bodies.step(selected_tick = tick);
    targets = step.targets;
    return step.bounds;
  }
  BodyId target_id(std::uint32_t target) const override { return targets[target].id; }
  std::optional<MovingHull> target_hull(std::uint32_t target) override {
    return bodies.hull(targets[target], selected_tick);
  }

  void add_hit(const Contact& contact, std::uint32_t round, Vec3d from, Vec3d to, double share, Instant when) {
    hits.push_back({round, target_id(contact.target), contact.part_id, static_cast<float>(share), when,
                    bodies.pose(targets[contact.target], when), lerp(from, to, share), contact.point_in_part});
  }

  /// The rounds still flying, from `from_share` to `to_share` of their paths.
  Segments segments(std::span<const RoundPath> rounds, double from_share, double to_share, float start_fraction) {
    const std::size_t count = flying.size();
    double* const values = detail::room_for(6 * count, coordinates);
    float* const starts = detail::room_for(count, start_fractions);
    for (std::size_t i = 0; i < count; ++i) {
      const RoundPath& path = rounds[flying[i]];
      const Vec3d from = lerp(path.from, path.to, from_share), to = lerp(path.from, path.to, to_share);
      const std::array columns{from.x, from.y, from.z, to.x, to.y, to.z};
      for (std::size_t column = 0; column < columns.size(); ++column) values[column * count + i] = columns[column];
      starts[i] = start_fraction;
    }
    const auto column = [&](std::size_t index) { return values + index * count; };
    return {count, column(0), column(1), column(2), column(3), column(4), column(5), starts};
  }

  std::pmr::memory_resource* memory;
  detail::BodyStore bodies;
  std::pmr::vector<const Body*> sorted;

  Tick selected_tick = 0;
  std::span<const detail::BodyStore::Target> targets;
  std::pmr::vector<std::uint32_t> flying;
  std::pmr::vector<double> coordinates;
  std::pmr::vector<float> start_fractions;
  std::pmr::vector<BodyHit> hits;
};

Result<History> History::create(const HistoryConfig& config) {
  if (config.ticks < 1 || config.ticks > most_history_ticks) return Error{"ticks must be from 1 to 65536"};
  if (config.memory == nullptr) return Error{"memory must not be null"};
  History history;
  history.store_ = std::pmr::polymorphic_allocator<>(config.memory).new_object<Store>(config);
  return history;
}

History::History(History&& other) noexcept : store_(std::exchange(other.store_, nullptr)) {}

History& History::operator=(History&& other) noexcept {
  std::swap(store_, other.store_);
  return *this;
}

History::~History() {
  if (store_ != nullptr) std::pmr::polymorphic_allocator<>(store_->memory).delete_object(store_);
}

Result<HullId> History::add_hull(std::span<const Part> parts) {
  if (std::optional<Error> error = detail::check_parts(parts)) return *std::move(error);
  return store_->bodies.add_hull(parts);
}

std::optional<Error> History::record(Tick tick, std::span<const Body> bodies) {
  Store& store = *store_;
  if (tick < -furthest_history_tick || tick > furthest_history_tick ||
      (!store.bodies.empty() && (tick < oldest_tick() || tick > newest_tick() + 1))) {
    return Error{"tick " + std::to_string(tick) + " cannot be recorded: " + store.held()};
  }
  store.sorted.clear();
  for (const Body& body : bodies) {
    if (const std::optional<Error> error = check_body(body, store.bodies.hull_count())) {
      return detail::error_in("body " + std::to_string(body.id), *error);
    }
    store.sorted.push_back(&body);
  }
  const auto id_of = [](const Body* body) { return body->id; };
  if (!std::ranges::is_sorted(store.sorted, {}, id_of)) std::ranges::sort(store.sorted, {}, id_of);
  if (const auto twice = std::ranges::adjacent_find(store.sorted, {}, id_of); twice != store.sorted.end()) {
    return Error{"body " + std::to_string((*twice)->id) + " is given twice"};
  }

  store.bodies.record(tick, store.sorted);
  return std::nullopt;
}

void History::clear() { store_->bodies.clear(); }

Tick History::oldest_tick() const { return store_->bodies.oldest(); }
Tick History::newest_tick() const { return store_->bodies.newest(); }

std::optional<Pose> History::pose(BodyId body, Instant when) const {
  if (!store_->holds(when)) return std::nullopt;
  const auto& targets = store_->bodies.step(when.tick).targets;
  const auto found = std::ranges::lower_bound(targets, body, {}, &detail::BodyStore::Target::id);
  if (found == targets.end() || found->id != body) return std::nullopt;
  return store_->bodies.pose(*found, when);
}

Result<std::span<const BodyHit>> History::cast(const Ray& ray, Instant when, BodyId ignored) {
  Store& store = *store_;
  if (!store.holds(when)) return store.not_held(when);
  if (!is_finite_point(ray.to - ray.from) || !(ray.radius_m >= 0) || !std::isfinite(ray.radius_m)) {
    return Error{"the ray is not finite, or its radius is negative"};
  }
  store.hits.clear();
  for (const Contact& contact : store.cast_at_targets(ray, when.fraction, store.select(when.tick), ignored)) {
    store.add_hit(contact, 0, ray.from, ray.to, contact.fraction, when);
  }
  return std::span<const BodyHit>(store.hits);
}

Result<std::span<const BodyHit>> History::sweep(std::span<const RoundPath> rounds, Instant start, Instant end,
                                                BodyId ignored, std::uint32_t layers) {
  Store& store = *store_;
  // A step in which no time is spent need not be held.
  if (start.fraction == 1 && start.tick < newest_tick()) start = {start.tick + 1, 0};
  if (end.fraction == 0 && end.tick > oldest_tick()) end = {end.tick - 1, 1};
  if (!store.holds(start)) return store.not_held(start);
  if (!store.holds(end)) return store.not_held(end);
  const auto steps_to = [&](Tick tick, double fraction) {
    return static_cast<double>(tick - start.tick) + fraction - start.fraction;
  };
  const double duration = steps_to(end.tick, end.fraction);
  if (duration < shortest_sweep_steps) return Error{"a sweep must end after it starts: for one instant, use cast"};
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    if (!is_finite_point(rounds[i].to - rounds[i].from)) return Error{"round " + std::to_string(i) + " is not finite"};
  }

  store.hits.clear();
  store.hits.reserve(std::bit_ceil(rounds.size()));
  store.flying.resize(rounds.size());
  std::iota(store.flying.begin(), store.flying.end(), 0u);
  constexpr std::uint32_t stopped = ~std::uint32_t{0};
  for (Tick tick = start.tick; tick <= end.tick && !store.flying.empty(); ++tick) {
    // The sweeper flies to the end of a step, so the last path is lengthened, and what it meets too late is dropped.
    const float from = tick == start.tick ? start.fraction : 0, until = tick == end.tick ? end.fraction : 1;
    const Segments segments =
        store.segments(rounds, steps_to(tick, from) / duration, steps_to(tick, 1) / duration, from);
    for (const Contact& contact : store.sweep_targets(segments, store.select(tick), layers, ignored)) {
      if (contact.fraction > until) continue;
      const std::uint32_t round = std::exchange(store.flying[contact.segment], stopped);
      const double share = std::clamp(steps_to(tick, contact.fraction) / duration, 0.0, 1.0);
      store.add_hit(contact, round, rounds[round].from, rounds[round].to, share, {tick, contact.fraction});
    }
    std::erase(store.flying, stopped);
  }
  if (end.tick > start.tick) std::ranges::sort(store.hits, {}, &BodyHit::round);
  return std::span<const BodyHit>(store.hits);
}

}  // namespace fairshot
