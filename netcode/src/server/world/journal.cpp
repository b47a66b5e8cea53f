#include "server/world/journal.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

std::size_t words_for(std::size_t bytes) { return (bytes + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t); }

bool moves_or_revives(const RoleReader& roles, const void* before, const void* after) {
  return roles.position(before) != roles.position(after) || (!roles.alive(before) && roles.alive(after));
}

}  // namespace

Journal::Journal(const MatchContext& context)
    : kept_ticks_(context.timing.history),
      provisional_ticks_(context.timing.late_window + 1),
      entries_(context.memory),
      payloads_(context.memory),
      being_edited_(context.memory),
      repeated_(with_room<const Entry*>(64, context.memory)) {}

template <typename Visit>
void Journal::for_each_since(const Entity& entity, Tick tick, Visit visit) const {
  for (Index i = entity.last_change; entries_.holds(i) && entries_[i].tick >= tick; i = entries_[i].previous)
    visit(entries_[i]);
}

Journal::Entry& Journal::add(Entity& entity, Tick tick, Kind kind, std::size_t payload_bytes) {
  const Index index = entries_.append(1);
  Index* link = &entity.last_change;
  while (entries_.holds(*link) && entries_[*link].tick > tick) link = &entries_[*link].previous;
  return entries_[index] = {.tick = tick,
                            .previous = std::exchange(*link, index),
                            .payload = payload_bytes > 0 ? payloads_.append(words_for(payload_bytes)) : payloads_.end(),
                            .kind = kind,
                            .former_controller = entity.controller};
}

void Journal::expect_changes(std::size_t controlled_count, const TypeInfo& type) {
  entries_.reserve(controlled_count * kept_ticks_);
  payloads_.reserve(controlled_count * provisional_ticks_ * words_for(type.state_bytes));
  being_edited_.reserve(std::bit_ceil(controlled_count));
}

void Journal::note_spawn(Entity& entity, Tick tick) {
  entity.last_change = entity.open_edit = -1;
  add(entity, tick, Kind::spawn);
}

void Journal::note_removal(Entity& entity, Tick tick) { add(entity, tick, Kind::removal); }
void Journal::note_controller(Entity& entity, Tick tick) { add(entity, tick, Kind::controller); }

void* Journal::state_after(const Entry& edit, const TypeInfo& type) {
  return &payloads_[edit.payload + static_cast<Index>(words_for(type.state_bytes))];
}

void Journal::open_edit(Entity& entity, Tick tick) {
  const TypeInfo& type = *entity.type;
  const Entry& edit = add(entity, tick, Kind::edit, 2 * sizeof(std::uint64_t) * words_for(type.state_bytes));
  type.copy(state_before(edit), entity.states.state(tick));
  if (std::exchange(entity.open_edit, entity.last_change) < 0) being_edited_.push_back(&entity);
}

void Journal::close_edit(Entity& entity) {
  Entry& edit = entries_[entity.open_edit];
  const void* after = entity.type->copy(state_after(edit, *entity.type), entity.states.state(edit.tick));
  edit.moved = moves_or_revives(entity.type->roles, state_before(edit), after);
}

// Each call is an edit of its own, so that a teleport does not take in a hit of the same tick.
void Journal::note_edit(Entity& entity, Tick tick) {
  if (!entity.may_step_again(tick)) {
    // It is never repeated, but the client that predicts the entity has to be corrected.
    if (entity.controller != no_client && !has_change_at(entity, tick)) add(entity, tick, Kind::edit);
    return;
  }
  if (entity.open_edit >= 0) {
    Entry& open = entries_[entity.open_edit];
    if (std::memcmp(state_before(open), entity.states.state(tick), entity.type->state_bytes) == 0) {
      open.is_asked_for = true;
      return;
    }
    close_edit(entity);
  }
  open_edit(entity, tick);
}

void Journal::apply(Entity& entity, Tick tick, World::ChangeFunction function, Bytes argument) {
  if (entity.open_edit >= 0) close_edit(entity);
  Entry& entry = add(entity, tick, Kind::function, std::max<std::size_t>(argument.size(), 1));
  entry.function = function;
  std::ranges::copy(argument, reinterpret_cast<std::byte*>(&payloads_[entry.payload]));
  void* state = entity.states.state(tick);
  const Vec3d position = entity.type->roles.position(state);
  function(state, &payloads_[entry.payload]);
  entry.moved = entity.type->roles.position(state) != position;
  if (entity.open_edit < 0) return;
  open_edit(entity, tick);
  entries_[entity.open_edit].is_asked_for = false;
}

void Journal::push(Entity& entity, Tick tick, Vec3f change_mps) {
  assert(entity.open_edit < 0);
  store(&payloads_[add(entity, tick, Kind::push, sizeof change_mps).payload], 0, change_mps);
  entity.type->push(entity.states.state(tick), change_mps);
}

void Journal::close_tick(Tick tick) {
  for (Entity* entity : being_edited_) {
    close_edit(*entity);
    entity->open_edit = -1;
  }
  being_edited_.clear();

  Index oldest = entries_.begin();
  while (oldest < entries_.end() && entries_[oldest].tick <= tick - kept_ticks_) ++oldest;
  entries_.drop_before(oldest);
  payloads_.drop_before(oldest < entries_.end() ? entries_[oldest].payload : payloads_.end());
}

bool Journal::repeat(Entity& entity, Tick tick) {
  assert(entity.open_edit < 0);
  bool teleports = false, any_moved = false;
  const Entry* last_edit = nullptr;
  repeated_.clear();
  for_each_since(entity, tick, [&](const Entry& entry) {
    if (entry.tick > tick) return;
    teleports |= entry.kind == Kind::teleport;
    any_moved |= entry.moved;
    if (last_edit == nullptr && entry.kind == Kind::edit && entry.is_asked_for) last_edit = &entry;
    repeated_.push_back(&entry);
  });
  const TypeInfo& type = *entity.type;
  void* state = entity.states.state(tick);
  for (auto each = repeated_.rbegin(); each != repeated_.rend(); ++each) {
    const Entry& entry = **each;
    if (entry.kind == Kind::function) entry.function(state, &payloads_[entry.payload]);
    if (entry.kind == Kind::push) type.push(state, load<Vec3f>(&payloads_[entry.payload], 0));
    if (entry.kind != Kind::edit) continue;
    // An edit cannot show that it put the entity where its guess already stood.
    const bool is_jump = teleports && (any_moved ? entry.moved : &entry == last_edit);
    type.edits.repeat(is_jump ? EditKind::teleport : EditKind::relative, state_before(entry), state_after(entry, type),
                      state);
  }
  return teleports;
}

ClientId Journal::controller_at(const Entity& entity, Tick tick) const {
  ClientId controller = entity.controller;
  if (tick >= entity.controlled_since) return controller;
  for_each_since(entity, tick + 1, [&](const Entry& entry) {
    if (entry.kind == Kind::controller) controller = entry.former_controller;
  });
  return controller;
}

bool Journal::has_change_at(const Entity& entity, Tick tick) const {
  bool found = false;
  for_each_since(entity, tick, [&](const Entry& entry) { found |= entry.tick == tick; });
  return found;
}

bool Journal::has_change_after(const Entity& entity, Tick tick) const {
  return entries_.holds(entity.last_change) && entries_[entity.last_change].tick > tick;
}

std::optional<Error> Journal::validate(const Entity& entity) const {
  FAIRSHOT_INVARIANT(entity.last_change < entries_.end());
  FAIRSHOT_INVARIANT(entity.open_edit < 0 || entries_[entity.open_edit].kind == Kind::edit);
  Tick newer = max_tick;
  for (Index i = entity.last_change; entries_.holds(i); i = entries_[i].previous) {
    const Entry& entry = entries_[i];
    FAIRSHOT_INVARIANT(entry.previous != i && entry.tick >= entity.spawn_tick);
    FAIRSHOT_INVARIANT(entry.tick <= newer);
    newer = entry.tick;
    FAIRSHOT_INVARIANT((entry.kind == Kind::spawn) == (entry.previous < 0));
    FAIRSHOT_INVARIANT(entry.kind != Kind::removal || entry.tick >= entity.last_tick);
    FAIRSHOT_INVARIANT(entry.kind != Kind::controller || entry.tick <= entity.controlled_since || !entity.is_live());
    const bool may_be_repeated =
        entity.may_step_again(entry.tick) && (entry.kind == Kind::edit || entry.kind == Kind::function);
    FAIRSHOT_INVARIANT(!may_be_repeated || payloads_.holds(entry.payload));
  }
  return std::nullopt;
}

}  // namespace fairshot::detail
