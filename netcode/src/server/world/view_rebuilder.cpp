#include "server/world/view_rebuilder.hpp"

#include "match/interactions.hpp"
#include "views/parent_change.hpp"

namespace fairshot::detail {

class ViewRebuilder::Source final : public ViewSource {
 public:
  Source(ViewRebuilder& rebuilder, const Connection& its_viewer, const ViewLog& its_views)
      : viewer(its_viewer), views(its_views), rebuilder_(rebuilder) {}
  virtual ~Source() = default;

  std::optional<EntityView> sample(EntityId id, Tick tick, void* scratch) override {
    const EntityStore& store = rebuilder_.store_;
    Entity* entity = store.find(id);
    if (entity == nullptr || !store.remembers(std::min(tick, entity->last_tick))) return std::nullopt;
    Posed posed;
    if (rebuilder_.is_predicted(viewer, *entity, tick)) {
      posed = store.truth(*entity, tick);
    } else if (const ViewSample drawn = rebuilder_.sampled_alone(viewer, views, *entity, tick, scratch);
               drawn.status == ViewSample::Status::drawn) {
      posed = {scratch, drawn.teleports};
    }
    if (posed.state == nullptr) return std::nullopt;
    return EntityView{.id = id, .type = entity->type->id, .teleports = posed.teleports, .state = posed.state};
  }

  const Connection& viewer;
  const ViewLog& views;

 private:
  ViewRebuilder& rebuilder_;
};

bool ViewRebuilder::is_predicted(const Connection& viewer, const Entity& entity, Tick tick) const {
  const ClientId controller = store_.journal().controller_at(entity, tick);
  return controller == viewer.id() ||
         (controller == no_client && entity.type->is_shared() && viewer.predicted().shares(entity.id));
}

// A client has its own new entity before any snapshot does.
bool ViewRebuilder::is_hidden(const Connection& viewer, const Entity& entity, Tick tick) const {
  return viewer.replication().is_hidden(entity.id, entity.type->type) && !is_predicted(viewer, entity, tick);
}

Posed ViewRebuilder::rewound(const Connection& viewer, const Entity& entity, Tick tick, void* state) const {
  const int delay = is_predicted(viewer, entity, tick) ? 0 : view_at(viewer, viewer.inputs().views().log(), tick).delay;
  const Posed later = store_.truth(entity, tick - delay / subticks);
  const Posed earlier = store_.truth(entity, tick - delay / subticks - 1);
  if (delay % subticks == 0 || later.state == nullptr) return later;
  if (earlier.state == nullptr || !entity.type->is_continuous(earlier, later)) return earlier;
  entity.type->interpolator.blend_from(earlier.state, 1 - static_cast<float>(delay % subticks) / subticks,
                                       entity.type->copy(state, later.state));
  return {state, later.teleports};
}

ViewSample ViewRebuilder::sampled_alone(const Connection& viewer, const ViewLog& views, Entity& entity, Tick tick,
                                        void* state) {
  const ViewLog* used = &views;
  if (tick > viewer.inputs().settled_tick()) {
    for (Tick each = tick - context_.timing.fade; each <= tick; ++each) {
      guessed_views_[each] = view_at(viewer, views, each);
      guessed_views_[each].tick = each;
    }
    used = &guessed_views_;
  }
  if (viewer.inputs().views().is_stale((*used)[tick])) return {.status = ViewSample::Status::forgotten};
  const RecordLog* records = viewer.replication().records(entity.id);
  if (records == nullptr) return {};
  const SpinLock::Guard guard(entity.sampling);
  return sample_view(context_, entity.snapshots, *records, *used, tick, state);
}

ViewSample ViewRebuilder::sampled_unspaced(Source& source, Entity& entity, Tick tick, void* state) {
  const TypeInfo& type = *entity.type;
  for (std::size_t i = 0; i < remembered_.size(); ++i) {
    const Remembered& each = remembered_[i];
    if (each.slot != entity.id.slot || each.tick != tick || each.views != &source.views) continue;
    type.copy(state, remembered_states_[i]);
    return each.sample;
  }
  const ViewSample sample = sampled_alone(source.viewer, source.views, entity, tick, state);
  fade_parent_change(context_, source, entity.id, sample, tick, state);
  if (keeps_spacing(context_, type) && sample.status == ViewSample::Status::drawn &&
      remembered_.size() < remembered_states_.size()) {
    type.copy(remembered_states_[remembered_.size()], state);
    remembered_.push_back({&source.views, tick, entity.id.slot, sample});
  }
  return sample;
}

ViewSample ViewRebuilder::sampled(const Connection& viewer, const ViewLog& views, Entity& entity, Tick tick,
                                  void* state) {
  const TypeInfo& type = *entity.type;
  Source source(*this, viewer, views);
  const ViewSample sample = sampled_unspaced(source, entity, tick, state);
  if (sample.status != ViewSample::Status::drawn || !keeps_spacing(context_, type) || !takes_up_space(type, state))
    return sample;
  const Vec3d position = type.roles.position(state);
  const Tick viewed_tick = context_.timing.tick_of(view_at(viewer, views, tick).applied.newest());
  near_.clear();
  store_.paths().list_near(position, near_slots_, [&](const TypeInfo& other) {
    return keeps_spacing(context_, other)
               ? std::optional<double>((type.type.spacing_m + other.type.spacing_m) / 2 + other.view_bound_m)
               : std::nullopt;
  });
  for (const std::uint16_t slot : near_slots_) {
    Entity* other = store_.slots()[slot];
    const TypeInfo& other_type = *other->type;
    if (other == &entity || is_predicted(viewer, *other, tick)) continue;
    if (!may_be_drawn_near(*other, position, (type.type.spacing_m + other_type.type.spacing_m) / 2, tick, viewed_tick))
      continue;
    AnyState drawn;
    const ViewSample seen = sampled_unspaced(source, *other, tick, &drawn);
    if (seen.status == ViewSample::Status::drawn && takes_up_space(other_type, &drawn))
      near_.emplace_back(other->id, other_type, Posed{&drawn, seen.teleports});
  }
  SpacedBody(entity.id, type, {state, sample.teleports}).give_way(near_, source, tick, state);
  return sample;
}

// A view can still show an entity where it was before a jump or its removal.
bool ViewRebuilder::may_be_drawn_near(const Entity& entity, Vec3d point, double radius_m, Tick tick,
                                      Tick viewed_tick) const {
  // A view is delayed by at most three times its type's delay.
  const Tick oldest_drawn = viewed_tick - 3 * entity.type->max_delay / subticks;
  if (viewed_tick < tick && entity.teleport_tick >= oldest_drawn) return true;
  const double reach_m = radius_m + entity.type->view_bound_m;
  const auto is_near_at = [&](Tick then) {
    const Posed posed = store_.truth(entity, then);
    return posed.state != nullptr && is_within(entity.type->roles.position(posed.state), point, reach_m);
  };
  return is_near_at(tick) || (viewed_tick < tick && is_near_at(viewed_tick));
}

bool ViewRebuilder::may_be_unknown(const Connection& viewer, const Entity& entity, Tick tick,
                                   const ViewSample& sample) {
  return sample.status != ViewSample::Status::forgotten &&
         static_cast<double>(tick - entity.spawn_tick) <= viewer.inputs().views().age_limit();
}

bool ViewRebuilder::bring_within_bound(const TypeInfo& type, const void* truth, void* state) {
  const auto distance_m = static_cast<float>(length(type.roles.position(state) - type.roles.position(truth)));
  if (!(distance_m > type.view_bound_m)) return false;
  type.interpolator.blend_from(truth, type.view_bound_m / distance_m, state);
  return true;
}

// Unlike a target, a neighbour that has died, jumped or gone is still where it was drawn.
Posed ViewRebuilder::reconstructed(const Connection& viewer, Entity& entity, Tick tick, void* state) {
  const Posed truth = store_.truth(entity, tick);
  if (is_predicted(viewer, entity, tick)) return truth;
  const ViewSample sample = sampled(viewer, viewer.inputs().views().log(), entity, tick, state);
  if (sample.status != ViewSample::Status::drawn)
    return may_be_unknown(viewer, entity, tick, sample) || is_hidden(viewer, entity, tick) ? Posed{} : truth;
  const Posed posed{state, sample.teleports};
  if (truth.state != nullptr && truth.teleports == posed.teleports && !entity.type->attachment.parent(state))
    bring_within_bound(*entity.type, truth.state, state);
  return posed;
}

std::optional<EntityView> ViewRebuilder::drawn(const Connection* viewer, EntityId id, Tick tick, void* state) {
  Entity* entity = store_.find(id);
  if (entity == nullptr || !entity->type->interacts() || !store_.remembers(std::min(tick, entity->last_tick)))
    return std::nullopt;
  const Judging judging = viewer != nullptr ? context_.policy.judging : Judging::present;
  // What a step reads comes back to its client in corrections.
  if (viewer != nullptr && judging != Judging::view && is_hidden(*viewer, *entity, tick)) return std::nullopt;
  const Posed posed = judging == Judging::present   ? store_.truth(*entity, tick)
                      : judging == Judging::history ? rewound(*viewer, *entity, tick, state)
                                                    : reconstructed(*viewer, *entity, tick, state);
  if (posed.state == nullptr) return std::nullopt;
  return EntityView{id, entity->type->id, store_.journal().controller_at(*entity, tick), posed.teleports, posed.state};
}

Posed ViewRebuilder::placed(const Connection* viewer, const TypeInfo& type, Posed posed, Tick tick, void* state) {
  if (posed.state == nullptr || !type.attachment.parent(posed.state)) return posed;
  if (posed.state != state) posed.state = type.copy(state, posed.state);
  const auto read = [&](EntityId parent, void* scratch) { return drawn(viewer, parent, tick, scratch); };
  return place_on_parent(context_, type, state, read) ? posed : Posed{};
}

}  // namespace fairshot::detail
