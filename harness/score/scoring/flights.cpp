#include "score/scoring/flights.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

/// Rounds that are culled together. Neighbours in firing order are near each other.
constexpr std::size_t rounds_per_bundle = 16;

/// Keeps the earlier of `nearest` and the chord's impact on `target`. A tie goes to the lower slot.
void try_target(std::optional<Impact>& nearest, const Chord& chord, const Scene& scene, const Mover& target,
                std::uint32_t layers) {
  const auto touch = scene.touch(target, chord, layers);
  if (!touch) return;
  if (nearest && std::pair(nearest->touch.share, nearest->target->id.slot) <= std::pair(touch->share, target.id.slot))
    return;
  nearest = {&scene, &target, *touch, chord.fraction_at(touch->share), chord.point_at(touch->share)};
}

}  // namespace

/// Rounds of one kind that have reached the same tick, in the arrays that `Game::fly_rounds` takes.
struct Flights::Volley {
  struct Tag {
    OpenRound* record;  ///< Null once the round has ended.
    Tick last_tick;
    EntityId shooter;
  };

  RoundKindId kind = 0;
  Tick next_tick = 0;
  std::vector<Launch> waiting;  ///< For their own tick.
  std::vector<Tag> tags;
  std::array<std::vector<double>, 3> from, to;
  std::array<std::vector<float>, 3> velocity;
  std::vector<float> start_fraction, reach;

  bool idle() const { return tags.empty() && waiting.empty(); }
  Vec3d from_of(std::size_t i) const { return {from[0][i], from[1][i], from[2][i]}; }
  Vec3d to_of(std::size_t i) const { return {to[0][i], to[1][i], to[2][i]}; }

  void admit(const Launch& launch, Tick steps) {
    const Shot& shot = launch.shot;
    tags.push_back({launch.record, launch.key.tick + steps - 1, launch.key.entity});
    const std::array origin{shot.origin.x, shot.origin.y, shot.origin.z};
    const std::array speed{shot.velocity_mps.x, shot.velocity_mps.y, shot.velocity_mps.z};
    for (int axis = 0; axis < 3; ++axis) {
      from[axis].push_back(origin[axis]);
      velocity[axis].push_back(speed[axis]);
    }
    start_fraction.push_back(shot.fraction);
  }

  RoundBatch batch() {
    for (auto& column : to) column.resize(tags.size());
    reach.assign(tags.size(), 1);
    return {tags.size(),           from[0].data(),     from[1].data(),     from[2].data(),
            start_fraction.data(), velocity[0].data(), velocity[1].data(), velocity[2].data(),
            to[0].data(),          to[1].data(),       to[2].data(),       reach.data()};
  }

  /// Starts the next step with the rounds that are left, in order. Each run of survivors moves down as a block.
  void advance() {
    from.swap(to);
    const auto each_column = [&](auto&& act) {
      act(tags);
      for (auto& column : from) act(column);
      for (auto& column : velocity) act(column);
    };
    std::size_t kept = 0;
    for (std::size_t first = 0, end = 0; first < tags.size(); first = end + 1) {
      for (end = first; end < tags.size() && tags[end].record != nullptr;) ++end;
      if (kept != first && end != first) {
        each_column([&](auto& column) { std::copy(column.data() + first, column.data() + end, column.data() + kept); });
      }
      kept += end - first;
    }
    each_column([&](auto& column) { column.resize(kept); });
    start_fraction.assign(kept, 0);
  }
};

Flights::Flights(const ScoringRules& rules, const SceneHistory& scenes, FlightEvents events)
    : rules_(rules), scenes_(scenes), events_(std::move(events)) {}

Flights::~Flights() = default;

void Flights::launch(const Key& key, const Shot& shot, OpenRound& record) {
  const RoundKind& kind = rules_.description.rounds[shot.kind];
  if (!kind.is_plain()) return paths_.launch(key, shot, record);
  if (kind.is_instant()) {
    rays_.push_back({key, shot, &record});
    return;
  }
  auto volley = std::ranges::find_if(volleys_, [&](const Volley& each) {
    return each.kind == shot.kind && (each.idle() || each.next_tick <= key.tick);
  });
  if (volley == volleys_.end()) volley = volleys_.insert(volley, Volley{.kind = shot.kind});
  if (volley->idle()) volley->next_tick = key.tick;
  volley->waiting.push_back({key, shot, &record});
}

void Flights::fly_through(Tick tick) {
  paths_.fly_through(tick);
  std::erase_if(rays_, [&](const Launch& ray) {
    if (ray.key.tick <= tick) cast(ray);
    return ray.key.tick <= tick;
  });
  for (Volley& volley : volleys_) {
    for (; volley.next_tick <= tick && !volley.idle(); ++volley.next_tick) step(volley);
  }
}

void Flights::drop_all() {
  paths_.drop_all();
  for (const Launch& ray : std::exchange(rays_, {})) events_.ended(*ray.record);
  for (const Volley& volley : std::exchange(volleys_, {})) {
    for (const Volley::Tag& tag : volley.tags) events_.ended(*tag.record);
    for (const Launch& launch : volley.waiting) events_.ended(*launch.record);
  }
}

void Flights::cast(const Launch& launch) {
  const Shot& shot = launch.shot;
  const RoundKind& kind = rules_.description.rounds[shot.kind];
  const auto [tick, fraction] = FiringTime(launch.key.tick, shot.fraction);
  const Vec3d end = shot.origin + normalised(Vec3d(shot.velocity_mps)) * double{kind.instant_range_m};
  const Chord ray{shot.origin, lerp(shot.origin, end, double{rules_.game.cast_world(shot.origin, end)}), fraction,
                  fraction};
  std::optional<Impact> impact;
  if (const Scene* scene = scenes_.at(tick)) {
    scene->for_each_target_near(Box::around(ray.from, ray.to), [&](const Mover& target) {
      if (target.id != launch.key.entity) try_target(impact, ray, *scene, target, kind.layers);
    });
  }
  if (impact) {
    impact->velocity_mps = shot.velocity_mps;
    events_.hit(*launch.record, *impact);
  }
  events_.ended(*launch.record);
}

void Flights::step(Volley& volley) {
  const Tick tick = volley.next_tick;
  std::erase_if(volley.waiting, [&](const Launch& launch) {
    if (launch.key.tick == tick) volley.admit(launch, rules_.lifetime_steps(volley.kind));
    return launch.key.tick == tick;
  });
  const std::size_t count = volley.tags.size();
  if (count == 0) return;
  rules_.game.fly_rounds(volley.kind, rules_.moment(tick), volley.batch());

  if (const Scene* scene = scenes_.at(tick)) strike(volley, *scene);
  for (std::size_t i = 0; i < count; ++i) {
    Volley::Tag& tag = volley.tags[i];
    if (tag.record != nullptr && (volley.reach[i] < 1 || tag.last_tick <= tick)) {
      events_.ended(*std::exchange(tag.record, nullptr));
    }
  }
  volley.advance();
}

void Flights::strike(Volley& volley, const Scene& scene) {
  const std::size_t count = volley.tags.size();
  bundles_.clear();
  Box whole{volley.from_of(0), volley.from_of(0)};
  for (std::size_t first = 0; first < count; first += rounds_per_bundle) {
    Box bundle{volley.from_of(first), volley.from_of(first)};
    for (std::size_t i = first, end = std::min(count, first + rounds_per_bundle); i < end; ++i) {
      bundle = bundle.with(Box::around(volley.from_of(i), volley.to_of(i)));
    }
    whole = whole.with(bundles_.emplace_back(bundle));
  }
  targets_.clear();
  scene.for_each_target_near(whole, [&](const Mover& target) {
    const Box box = Box::around(target.from.position, target.to.position, rules_.types[target.type].radius_m);
    if (!box.misses(whole)) targets_.push_back({box, &target});
  });
  for (std::size_t first = 0; first < count && !targets_.empty(); first += rounds_per_bundle) {
    strike_bundle(volley, first, std::min(count, first + rounds_per_bundle), bundles_[first / rounds_per_bundle],
                  scene);
  }
}

void Flights::strike_bundle(Volley& volley, std::size_t first, std::size_t end, const Box& bundle, const Scene& scene) {
  near_.clear();
  for (const Target& target : targets_) {
    if (!target.box.misses(bundle)) near_.push_back(&target);
  }
  if (near_.empty()) return;

  const std::uint32_t layers = rules_.description.rounds[volley.kind].layers;
  for (std::size_t i = first; i < end; ++i) {
    Volley::Tag& tag = volley.tags[i];
    const Chord whole{volley.from_of(i), volley.to_of(i), volley.start_fraction[i], 1};
    const Box box = Box::around(whole.from, whole.to);
    std::optional<Impact> impact;
    for (const Target* target : near_) {
      const Mover& mover = *target->mover;
      if (mover.id == tag.shooter || target->box.misses(box)) continue;
      const Chord chord{whole.from, whole.point_at(volley.reach[i]), whole.from_fraction,
                        whole.fraction_at(volley.reach[i])};
      try_target(impact, chord, scene, mover, layers);
    }
    if (!impact) continue;
    impact->velocity_mps = {volley.velocity[0][i], volley.velocity[1][i], volley.velocity[2][i]};
    events_.hit(*tag.record, *impact);
    events_.ended(*std::exchange(tag.record, nullptr));
  }
}

}  // namespace fairshot::harness
