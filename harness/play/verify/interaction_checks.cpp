// Whether a game keeps the rules for reading neighbours, spawning, pushing and attaching.
#include <fmt/format.h>

#include <algorithm>

#include "play/verify/inspector.hpp"

namespace fairshot::harness {
namespace {

const Field* parent_field(const EntityType& type) {
  const auto found = std::ranges::find(type.fields, Role::parent, &Field::role);
  return found != type.fields.end() ? &*found : nullptr;
}

EntityId parent_in(const EntityType& type, const void* state) {
  EntityId parent;
  if (const Field* field = parent_field(type)) {
    std::memcpy(&parent, static_cast<const std::byte*>(state) + field->offset, sizeof parent);
  }
  return parent;
}

}  // namespace

void Inspector::check_reads(const Game& game, const StepCall& call, const Stepped& expected) {
  const StepCall::Item& item = call.items[0];
  if (item.reads.query_count() > 1) {
    StepCall spoiling = call;
    spoiling.spoils_old_reads = true;
    survives(
        game, call, expected,
        {"neighbour", "run with each query overwriting the last one's answer",
         "It keeps what Step::neighbours or Step::find gave past the next call of either. Copy what it needs first"},
        game, spoiling);
  }
  const EntityType& type = description_.types[call.type];
  if (type.interaction != Interaction::shared || !item.input.empty()) return;
  StepCall near = call;
  if (!near.items[0].reads.forget_beyond(description_, RoleReader(type).position(item.state.data()), type.reach_m))
    return;
  survives(game, call, expected,
           {"reach", fmt::format("run without the entities beyond its reach_m of {} m", type.reach_m),
            "The server resimulates it only with what is within reach, so a late input from further off is missed. "
            "Raise reach_m"},
           game, near);
}

void Inspector::check_actions(const Stepped& result, Reason reason) {
  const EntityType& type = description_.types[result.type];
  const auto report_that = [&](const char* check, std::string field, std::string message) {
    report({check, type.name, std::move(field), {}, result.tick, std::move(message)});
  };
  if (result.written_neighbour) {
    report_that(
        "neighbour", "",
        fmt::format("its step writes to the state of a '{}' that it read. A step changes only its own entity. Use "
                    "Step::push, or let the other's step read this one",
                    description_.types[*result.written_neighbour].name));
  }
  for (const auto& [spawned, state] : result.spawns) {
    if (spawned >= description_.types.size()) {
      report_that("spawn", "spawns", fmt::format("its step spawns type {}, which is not described", spawned));
    } else if (const EntityType& made = description_.types[spawned]; !made.spawned_by_steps) {
      report_that(
          "spawn", "spawns",
          fmt::format("its step spawns a '{}', and nothing appears. Set that type's spawned_by_steps", made.name));
    } else {
      check_values(made.name, made, state.data(), result.tick);
    }
  }
  for (const auto& [target, change_mps] : result.pushes) {
    if (!std::isfinite(length(change_mps)))
      report_that("not-finite", "pushes", "a push is not finite, so it is dropped");
  }
  // A replay is in the past, where the others may have had other parents.
  const EntityId parent = parent_in(type, result.state.data());
  if (reason == Reason::live && parent_field(type) != nullptr) links_[result.id] = {result.type, parent};
  check_parent(result.type, result.id, parent, result.tick, reason == Reason::live);
}

void Inspector::note_parents(const World& world) {
  if (std::ranges::none_of(description_.types, [](const EntityType& type) { return parent_field(type) != nullptr; }))
    return;
  links_.clear();
  for (const EntityView& entity : world.entities()) {
    links_[entity.id] = {entity.type, parent_in(description_.types[entity.type], entity.state)};
  }
  for (const auto& [id, link] : links_) check_parent(link.type, id, link.parent, tick_, true);
}

void Inspector::check_parent(TypeId type, EntityId child, EntityId parent, Tick tick, bool may_loop) {
  auto link = links_.find(parent);
  if (link == links_.end()) return;
  const EntityType &own = description_.types[type], &carrier = description_.types[link->second.type];
  const auto report_that = [&](std::string message) {
    report({"parent", own.name, parent_field(own)->name, {}, tick, std::move(message)});
  };
  if (carrier.interaction == Interaction::none) {
    return report_that(
        fmt::format("its parent is a '{}', which it cannot ride. Set that type's interaction", carrier.name));
  }
  for (std::size_t depth = 1; may_loop && link != links_.end() && depth <= links_.size(); ++depth) {
    if (link->first == child) {
      return report_that(
          fmt::format("it is its own ancestor, in a loop of {}, so it has no place in the world", depth));
    }
    link = links_.find(link->second.parent);
  }
}

}  // namespace fairshot::harness
