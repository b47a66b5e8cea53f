#include "server/flight/pose_sampler.hpp"

namespace fairshot::detail {
namespace {

constexpr double truth_interval_ms = 50;
constexpr double least_watch_ms = 500;
/// Entities that have long been asleep are visited a few at a time, and each at most once in this time.
constexpr double sleeper_sweep_ms = 2000;
constexpr std::size_t slots_per_sweep_step = 128;

bool is_solid_sleeper(const TypeInfo& type) { return type.type.sleeps && !type.type.hull.empty(); }

}  // namespace

PoseSampler::PoseSampler(const MatchContext& context, const EntityStore& store, const Connections& connections,
                         RecordPages& pages)
    : context_(context),
      store_(store),
      connections_(connections),
      pages_(pages),
      views_(context, store),
      stride_(std::max(1, context.timing.ticks(truth_interval_ms))),
      next_tick_(store.tick()),
      has_solid_sleepers_(std::ranges::any_of(context.types, is_solid_sleeper)),
      watches_(context.memory) {}

void PoseSampler::reset_client(ClientId client) {
  watches_.resize(connections_.id_count());
  watches_[client] = {};
}

PoseSampler::Watch* PoseSampler::watch(ClientId client, EntityId target, Tick tick, const Detail& detail) {
  const Tick stride = std::max(1, context_.timing.ticks(detail.interval_ms));
  const Tick first = tick - detail.before * stride, last = tick + detail.after * stride;
  std::array<Watch, 4>& watches = watches_[client];
  for (Watch& each : watches) {
    if (each.target != target || first > each.last + stride) continue;
    each.stride = stride;
    each.wanted_first = std::min(each.wanted_first, first);
    each.last = std::max(each.last, last);
    return &each;
  }
  const auto free = std::ranges::find_if(
      watches, [&](const Watch& each) { return each.next > each.last && each.kept_until <= store_.tick(); });
  if (free == watches.end()) return nullptr;
  *free = {target, stride, first, tick, tick, last, store_.tick() + context_.timing.ticks(least_watch_ms)};
  return &*free;
}

void PoseSampler::watch_awarded(ClientId client, EntityId target, Tick tick) {
  Watch* watched = watch(client, target, tick, brief);
  if (watched != nullptr && watched->next + stride_ >= tick)
    watched->next = std::max(watched->next, tick + watched->stride);
}

void PoseSampler::watch_briefly(ClientId client, EntityId target, Tick tick) { watch(client, target, tick, brief); }

void PoseSampler::watch_disputed(ClientId client, EntityId target, Tick tick) {
  Watch* watched = watch(client, target, tick, close);
  if (watched != nullptr && watched->disputed < 0) watched->disputed = tick;
}

void PoseSampler::finish_update() {
  if (store_.tick() < next_turn_) return;
  next_turn_ = store_.tick() + stride_;
  record_through(final_tick(store_, connections_));
}

void PoseSampler::flush() { record_through(store_.tick()); }

void PoseSampler::record_through(Tick tick) {
  for (; next_tick_ <= tick; next_tick_ += stride_) {
    if (store_.remembers(next_tick_)) add_truth(next_tick_);
  }
  for (const Connection* each : connections_.all()) {
    for (Watch& watch : watches_[each->id()]) {
      if (watch.next <= watch.last || watch.wanted_first < watch.first || watch.disputed >= 0) add_views(*each, watch);
    }
  }
}

void PoseSampler::add_truth(Tick tick) {
  for (const TypeInfo& type : context_.types) {
    if (!type.roles.has_position() || (type.type.sleeps && type.type.hull.empty())) continue;
    store_.for_each_active(type, [&](const Entity& entity) {
      if (entity.exists_at(tick)) return add_true_body(entity, tick, false);
      if (type.type.sleeps && entity.last_tick < tick && entity.last_tick >= tick - stride_)
        pages_.add(FlightRecord::body, FlightBody{.tick = tick, .id = entity.id, .type = type.id, .is_gone = 1});
    });
  }
  if (has_solid_sleepers_ && tick >= next_sweep_) add_still_sleepers(tick);
}

// A door that has not moved for a minute can still decide a hit.
void PoseSampler::add_still_sleepers(Tick tick) {
  const std::span<Entity* const> left = store_.slots().subspan(next_sleeper_);
  for (const Entity* entity : left.first(std::min(left.size(), slots_per_sweep_step))) {
    if (entity->is_asleep && entity->exists_at(tick) && is_solid_sleeper(*entity->type))
      add_true_body(*entity, tick, entity->states.held_since() <= tick);
  }
  const bool is_done = left.size() <= slots_per_sweep_step;
  next_sleeper_ = is_done ? 0 : next_sleeper_ + slots_per_sweep_step;
  if (is_done) next_sweep_ = tick + context_.timing.ticks(sleeper_sweep_ms);
}

void PoseSampler::add_true_body(const Entity& entity, Tick tick, bool is_still) {
  const TypeInfo& type = *entity.type;
  const Posed posed = entity.states.at(tick);
  if (posed.state == nullptr) return;
  pages_.add(FlightRecord::body,
             FlightBody{.tick = tick,
                        .pose = type.roles.pose(posed.state),
                        .id = entity.id,
                        .owner = store_.journal().controller_at(entity, tick),
                        .type = type.id,
                        .teleports = posed.teleports,
                        .alive = type.roles.alive(posed.state),
                        .is_still = is_still},
             state_to_keep(type, posed.state));
}

void PoseSampler::add_views(const Connection& viewer, Watch& watch) {
  const Tick settled = viewer.inputs().settled_tick(), oldest = store_.tick() - context_.timing.history;
  for (Tick tick = watch.first - watch.stride; tick >= std::max(watch.wanted_first, oldest); tick -= watch.stride)
    add_view(viewer, watch.target, watch.first = tick);
  watch.wanted_first = watch.first;
  if (watch.disputed >= 0 && watch.disputed <= settled) {
    add_view(viewer, watch.target, watch.disputed - 1);
    add_view(viewer, watch.target, std::exchange(watch.disputed, -1));
  }
  for (watch.next = std::max(watch.next, oldest); watch.next <= std::min(watch.last, settled);
       watch.next += watch.stride) {
    // The judge has most likely just extrapolated to the newest tick, which makes that one cheap.
    if (watch.next + stride_ > settled) watch.next = settled;
    add_view(viewer, watch.target, watch.next);
  }
}

void PoseSampler::add_view(const Connection& viewer, EntityId target, Tick tick) {
  Entity* entity = store_.find(target);
  // A pose depends on the views of the ticks whose corrections still fade.
  const bool is_known =
      store_.remembers(tick - 2 * Tick{context_.timing.fade} - 2) && tick <= viewer.inputs().settled_tick();
  if (entity == nullptr || !is_known || tick < entity->spawn_tick ||
      !store_.remembers(std::min(tick, entity->last_tick)))
    return;
  const TypeInfo& type = *entity->type;
  AnyState state;
  views_.start_query();
  Posed drawn = store_.truth(*entity, tick);
  if (!views_.is_predicted(viewer, *entity, tick)) {
    const ViewSample sample = views_.sampled(viewer, viewer.inputs().views().log(), *entity, tick, &state);
    drawn = sample.status == ViewSample::Status::drawn ? Posed{&state, sample.teleports} : Posed{};
  }
  drawn = views_.placed(&viewer, type, drawn, tick, &state);
  if (drawn.state == nullptr) return;
  pages_.add(FlightRecord::body,
             FlightBody{.tick = tick,
                        .pose = type.roles.pose(drawn.state),
                        .id = target,
                        .viewer = viewer.id(),
                        .owner = store_.journal().controller_at(*entity, tick),
                        .type = type.id,
                        .teleports = drawn.teleports,
                        .alive = type.roles.alive(drawn.state)},
             state_to_keep(type, drawn.state));
}

}  // namespace fairshot::detail
