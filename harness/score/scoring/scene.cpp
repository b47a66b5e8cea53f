#include "score/scoring/scene.hpp"

#include <algorithm>

namespace fairshot::harness {

void Scene::fill(Tick tick, std::span<const EntityView> entities, const Scene* before,
                 std::span<const EntityId> struck) {
  std::size_t words = 0;
  for (const EntityView& entity : entities) words += rules_.types[entity.type].state_words();
  // The tick that spawns a world is far larger than the rest, in which most of it sleeps.
  if (const std::size_t roomy = 4 * entities.size() + 64; std::max(movers_.size(), place_of_slot_.size()) > roomy) {
    movers_ = std::vector<Mover>();
    states_ = std::vector<std::uint64_t>();
    place_of_slot_ = {};
  }
  states_.resize(words);
  tick_ = tick;
  movers_.clear();
  movers_.reserve(entities.size() + struck.size());
  covers_.clear();
  changes_.clear();
  posed_parts_.clear();
  posed_at_.clear();
  edges_.clear();
  searches_ = 0;

  std::uint64_t* state = states_.data();
  for (const EntityView& entity : entities) {
    const ScoringRules::Type& type = rules_.types[entity.type];
    if (!type.roles.has_position()) continue;
    std::memcpy(state, entity.state, type.state_bytes);
    const Mover* earlier = before != nullptr ? before->find_at_end(entity.id) : nullptr;
    const bool continuous = earlier != nullptr && earlier->teleports == entity.teleports;
    const bool alive = type.roles.alive(entity.state);
    if (type.is_cover) covers_.push_back(static_cast<std::uint32_t>(movers_.size()));
    place_of_slot_[entity.id.slot] = static_cast<std::uint16_t>(movers_.size());
    // Filled in place: a copy from the stack would wait for each of these small stores.
    Mover& mover = movers_.emplace_back();
    mover.id = entity.id;
    mover.type = entity.type;
    mover.teleports = entity.teleports;
    mover.owner = entity.owner;
    mover.alive = alive;
    mover.hittable = alive && type.radius_m > 0;
    mover.continuous = continuous;
    mover.to = type.roles.pose(entity.state);
    mover.velocity_to_mps = type.roles.velocity(entity.state);
    mover.state_to = state;
    const Mover& start = continuous ? *earlier : mover;
    mover.from = start.to;
    mover.velocity_from_mps = start.velocity_to_mps;
    mover.state_from = start.state_to;
    state += type.state_words();
    if ((!continuous || type.parent_at) && before != nullptr && entity.owner != no_client) note_changes(mover, earlier);
  }
  present_ = movers_.size();

  for (const EntityId id : struck) {
    const Mover* earlier = before != nullptr ? before->find_at_end(id) : nullptr;
    if (earlier != nullptr && earlier->alive && find(id) == find_at_end(id)) keep_struck(*earlier);
  }
}

void Scene::note_changes(const Mover& mover, const Mover* earlier) {
  const ScoringRules::Type& type = rules_.types[mover.type];
  if (earlier == nullptr) {
    if (type.is_spawned) changes_.push_back({Change::Kind::spawn, mover.id, mover.owner});
    return;
  }
  if (!mover.continuous) changes_.push_back({Change::Kind::jump, mover.id, mover.owner, mover.teleports});
  if (const EntityId parent = type.parent(mover.state_to); parent != type.parent(earlier->state_to)) {
    changes_.push_back({Change::Kind::new_parent, mover.id, mover.owner, parent.value()});
  }
}

void Scene::keep_struck(const Mover& earlier) {
  const Mover* now = find_at_end(earlier.id);
  const bool stayed = now != nullptr && now->continuous;
  if (stayed && now->alive) return;
  Mover ended = stayed ? *now : earlier;
  if (!stayed) {
    // Where it had got to is on no record, so it coasts.
    ended.from = earlier.to;
    ended.to.position += Vec3d(earlier.velocity_to_mps * rules_.moment(tick_).dt_s);
    ended.state_from = earlier.state_to;
  }
  ended.hittable = rules_.types[ended.type].radius_m > 0;
  if (now != nullptr) movers_[place_of_slot_[earlier.id.slot]].hittable = false;
  if (rules_.types[ended.type].is_cover) covers_.push_back(static_cast<std::uint32_t>(movers_.size()));
  movers_.push_back(ended);
}

const Mover* Scene::find(EntityId id) const {
  for (const Mover& ended : movers().subspan(present_)) {
    if (ended.id == id) return &ended;
  }
  return find_at_end(id);
}

std::span<const Scene::Edge> Scene::edges_near(const Box& box) const {
  if (edges_.empty()) {
    widest_m_ = 0;
    for (std::uint32_t place = 0; place < movers_.size(); ++place) {
      const Mover& mover = movers_[place];
      const Box swept = Box::around(mover.from.position, mover.to.position, rules_.types[mover.type].radius_m);
      if (!std::isfinite(swept.high.x - swept.low.x)) continue;
      edges_.emplace_back(swept.low.x, place);
      widest_m_ = std::max(widest_m_, swept.high.x - swept.low.x);
    }
    std::ranges::sort(edges_);
  }
  const auto first = std::ranges::lower_bound(edges_, box.low.x - widest_m_, {}, &Edge::first);
  return {first, std::ranges::upper_bound(first, edges_.end(), box.high.x, {}, &Edge::first)};
}

HullMotion Scene::hull(const Mover& mover) const {
  const EntityType& type = rules_.description.types[mover.type];
  HullMotion motion{mover.from, mover.to, type.hull, type.hull, rules_.types[mover.type].radius_m};
  if (type.articulated_radius_m <= 0) return motion;

  const std::size_t count = type.hull.size();
  auto posed = std::ranges::find(posed_at_, &mover, &decltype(posed_at_)::value_type::first);
  if (posed == posed_at_.end()) {
    posed = posed_at_.emplace(posed, &mover, posed_parts_.size());
    const Tick tick_from = mover.continuous ? tick_ - 1 : tick_;
    for (const auto& [tick, state] : {std::pair(tick_from, mover.state_from), std::pair(tick_, mover.state_to)}) {
      posed_parts_.insert(posed_parts_.end(), type.hull.begin(), type.hull.end());
      rules_.game.pose_hull(mover.type, rules_.moment(tick), state, std::span(posed_parts_).last(count));
    }
  }
  motion.parts_from = std::span(posed_parts_).subspan(posed->second, count);
  motion.parts_to = std::span(posed_parts_).subspan(posed->second + count, count);
  return motion;
}

Vec3d Scene::eye_at_end(const Mover& mover) const {
  const EntityType& type = rules_.description.types[mover.type];
  if (type.hull.empty()) return mover.to.position;
  if (type.articulated_radius_m <= 0) return mover.to.to_world(type.hull.front().centre);
  std::vector<Part>& parts = rules_.scratch_parts;
  parts = type.hull;
  rules_.game.pose_hull(mover.type, rules_.moment(tick_), mover.state_to, parts);
  return mover.to.to_world(parts.front().centre);
}

const Scene& SceneHistory::add(Tick tick, std::span<const EntityView> entities, std::span<const EntityId> struck) {
  if (spare_.empty()) spare_.push_back(std::make_unique<Scene>(rules_, sleepers_));
  const Scene* before = !scenes_.empty() && scenes_.back()->tick() == tick - 1 ? scenes_.back().get() : nullptr;
  scenes_.push_back(std::move(spare_.back()));
  spare_.pop_back();
  scenes_.back()->fill(tick, entities, before, struck);
  return *scenes_.back();
}

const Scene& SceneHistory::add_changes(Tick tick, std::span<const EntityView> awake, std::span<const EntityId> removed,
                                       std::span<const EntityId> struck) {
  const auto slot_of = [](const EntityView& entity) { return entity.id.slot; };
  for (const Mover& mover : !scenes_.empty() ? scenes_.back()->movers_at_end() : std::span<const Mover>{}) {
    if (rules_.types[mover.type].sleeps && !std::ranges::binary_search(awake, mover.id.slot, {}, slot_of)) {
      sleepers_.fall_asleep(mover, tick);
    }
  }
  for (const EntityId id : removed) sleepers_.wake(id, tick);
  for (const EntityView& entity : awake) sleepers_.wake(entity.id, tick);
  return add(tick, awake, struck);
}

const Scene* SceneHistory::at(Tick tick) const {
  if (tick < oldest_ || scenes_.empty()) return nullptr;
  const Tick place_without_gaps = std::ssize(scenes_) - 1 - (newest_tick() - tick);
  if (tick <= newest_tick() && place_without_gaps >= 0 && scenes_[place_without_gaps]->tick() == tick) {
    return scenes_[place_without_gaps].get();
  }
  const auto found = std::ranges::lower_bound(scenes_, tick, {}, [](const auto& scene) { return scene->tick(); });
  return found != scenes_.end() && (*found)->tick() == tick ? found->get() : nullptr;
}

void SceneHistory::forget_before(Tick tick) {
  oldest_ = tick;
  // The oldest scene on offer refers to the states of the one before it.
  sleepers_.forget_before(tick - 1);
  const auto kept = std::ranges::find_if(scenes_, [&](const auto& scene) { return scene->tick() >= tick - 1; });
  std::move(scenes_.begin(), kept, std::back_inserter(spare_));
  scenes_.erase(scenes_.begin(), kept);
}

void SceneHistory::clear() {
  oldest_ = std::numeric_limits<Tick>::min();
  std::ranges::move(scenes_, std::back_inserter(spare_));
  scenes_.clear();
}

}  // namespace fairshot::harness
