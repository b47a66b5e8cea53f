#include "history/body_store.hpp"

#include <algorithm>

namespace fairshot::detail {
namespace {

/// The radius about the body's origin that holds each part on its way from `from` to `to`.
float moving_radius_m(std::span<const Part> from, std::span<const Part> to) {
  assert(from.size() == to.size());
  float radius_m = 0;
  for (std::size_t i = 0; i < to.size(); ++i) {
    radius_m = std::max(radius_m, std::max(length(from[i].centre), length(to[i].centre)) + to[i].radius_m());
  }
  return radius_m * 1.0001f;  // For rounding.
}

}  // namespace

BodyStore::BodyStore(std::size_t ticks, Memory memory)
    : hulls_(memory), slots_(memory), slot_is_kept_(memory), steps_(memory) {
  steps_.reserve(ticks + 1);
  for (std::size_t i = 0; i <= ticks; ++i) steps_.emplace_back(memory);
}

HullId BodyStore::add_hull(std::span<const Part> parts) {
  hulls_.push_back({Vector<Part>(parts.begin(), parts.end(), hulls_.get_allocator()), moving_radius_m(parts, parts)});
  return static_cast<HullId>(hulls_.size() - 1);
}

void BodyStore::record(Tick tick, std::span<const Body* const> bodies) {
  assert(empty() || holds(tick) || tick == newest_ + 1);
  if (empty()) first_ = furthest_ = tick;
  newest_ = tick;
  furthest_ = std::max(furthest_, tick);

  Step& step = steps_[place(tick)];
  keep_slots(tick > first_ ? steps_[place(tick - 1)].targets : std::span<const Target>(), bodies, step);
  std::size_t part_count = 0;
  for (const Body* body : bodies) part_count += body->parts.size();
  step.parts.clear();
  step.parts.reserve(part_count);
  step.bounds.resize(bodies.size());
  std::uint32_t next_free = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    std::uint32_t& slot = step.targets[i].slot;
    const bool moves = slot != no_slot;
    if (!moves) slot = free_slot(next_free), next_free = slot + 1;
    step.bounds[i] = record_body(*bodies[i], slots_[slot], moves, step.parts);
  }
}

/// Lists the step's targets. A body that moves on from the step before keeps its slot, and the others have none yet.
void BodyStore::keep_slots(std::span<const Target> earlier, std::span<const Body* const> bodies, Step& step) {
  // There are never more slots in use than bodies.
  while (slots_.size() < bodies.size()) {
    PoseHistory history(slots_.get_allocator().resource());
    history.reset(sizeof(State), std::bit_ceil(steps_.size()));
    slots_.push_back(std::move(history));
  }
  slot_is_kept_.assign(slots_.size(), 0);
  step.targets.resize(bodies.size());
  auto before = earlier.begin();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = *bodies[i];
    assert(i == 0 || bodies[i - 1]->id < body.id);
    while (before != earlier.end() && before->id < body.id) ++before;
    const bool moves = !body.teleported && before != earlier.end() && before->id == body.id;
    step.targets[i] = {body.id, moves ? before->slot : no_slot};
    if (moves) slot_is_kept_[before->slot] = 1;
  }
}

std::uint32_t BodyStore::free_slot(std::uint32_t from) {
  const auto found = std::find(slot_is_kept_.begin() + from, slot_is_kept_.end(), 0);
  assert(found != slot_is_kept_.end());
  return static_cast<std::uint32_t>(found - slot_is_kept_.begin());
}

TargetBound BodyStore::record_body(const Body& body, PoseHistory& history, bool moves, Vector<Part>& parts) const {
  // A new body counts as a teleport of whichever had the slot before.
  const Posed before = history.at(newest_ - 1);
  const auto teleports = static_cast<std::uint8_t>(before.teleports + (moves ? 0 : 1));
  auto* state = new (history.record(newest_, teleports))
      State{{body.pose.position, normalised(body.pose.orientation)}, {}, body.hull, false};
  const StepMotion motion(reader, before, {state, teleports});
  if (body.hull != no_hull) return motion.bound(hulls_[body.hull].radius_m);

  assert(parts.size() + body.parts.size() <= parts.capacity());
  state->parts = {parts.insert(parts.end(), body.parts.begin(), body.parts.end()), body.parts.size()};
  const std::span<const Part> was = StateReader::of(motion.from()).parts;
  state->parts_move = std::ranges::equal(was, body.parts, {}, &Part::id, &Part::id);
  return motion.bound(moving_radius_m(state->parts_move ? was : body.parts, body.parts));
}

MovingHull BodyStore::hull(const Target& target, Tick tick) const {
  const StepMotion<StateReader> moving = motion(target, tick);
  const State& state = StateReader::of(moving.to());
  if (state.hull != no_hull) return moving.hull(hulls_[state.hull].parts, hulls_[state.hull].parts);
  return moving.hull(state.parts_move ? StateReader::of(moving.from()).parts : state.parts, state.parts);
}

}  // namespace fairshot::detail
