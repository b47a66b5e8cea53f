// What steps read of other entities and do to them. The server and a client run the same code, each on its own world.
#pragma once

#include "match/keyed_step.hpp"

namespace fairshot::detail {

/// The entities of interacting types, as one side knows them.
class KnownWorld {
 public:
  /// Appends, in slot order, at least all that the step of `reader` finds within `radius_m` of `centre` at `tick`.
  virtual void list_near(EntityId reader, Tick tick, Vec3d centre, float radius_m, Vector<EntityId>& near) = 0;
  /// As the step of `reader` after `tick` sees it. The state may be in `scratch`, and need not be placed on its parent.
  virtual std::optional<EntityView> read(EntityId reader, EntityId id, Tick tick, void* scratch) = 0;
  /// The step of `reader` has asked for its neighbours, or else for one entity wherever that is.
  virtual void note_reading(EntityId /*reader*/, bool /*is_by_distance*/) {}

 protected:
  ~KnownWorld() = default;
};

/// Places a state on its parent, as `read(id, scratch)` gives that and its own parents. False if one is unknown.
template <typename Read>
bool place_on_parent(const MatchContext& context, const TypeInfo& type, void* state, Read read, int depth = 0) {
  const EntityId parent_id = type.attachment.parent(state);
  if (!parent_id) return true;
  AnyState scratch;
  const std::optional<EntityView> parent = depth < max_attachment_depth ? read(parent_id, &scratch) : std::nullopt;
  if (!parent) return false;
  const TypeInfo& parent_type = context.types[parent->type];
  if (!parent_type.roles.has_position()) return false;
  if (parent->state != &scratch) parent_type.copy(&scratch, parent->state);
  if (!place_on_parent(context, parent_type, &scratch, read, depth + 1)) return false;
  type.attachment.place(state, parent_type.roles, &scratch);
  return true;
}

/// What the steps of one tick did, apart from moving their own entities, firing and emitting.
struct StepActions {
  struct Spawn {
    EntityId source;
    const TypeInfo* type;
    std::size_t first_word;
  };
  struct Push {
    EntityId source, target;
    Vec3f change_mps;
  };

  explicit StepActions(Memory memory)
      : spawns(memory), pushes(memory), removals(memory), teleports(memory), words(memory) {}
  void clear() { spawns.clear(), pushes.clear(), removals.clear(), teleports.clear(), words.clear(); }
  const void* state_of(const Spawn& spawn) const { return &words[spawn.first_word]; }

  Vector<Spawn> spawns;
  Vector<Push> pushes;
  Vector<EntityId> removals, teleports;
  Vector<std::uint64_t> words;
};

/// The memory that interacting steps use from tick to tick.
struct Interactions {
  Interactions(const MatchContext& context, KnownWorld& known);

  KnownWorld& world;
  StepActions actions;
  Vector<EntityId> near;
  Vector<EntityView> found;
  StateArray found_states;
};

/// One tick's step on the server or a predicting client.
class InteractingStep final : public KeyedStep {
 public:
  InteractingStep(const MatchContext& context, Tick at, Reason why, Vector<FiredRound>& rounds,
                  Vector<KeyedEffect>& effects, Interactions& interactions);

  /// Places the attached ones on their parents, and has the game step them.
  void run(const TypeInfo& type, std::span<const StepItem> items);

  std::span<const EntityView> neighbours(const StepItem& item, float radius_m) override;
  std::optional<EntityView> find(const StepItem& item, EntityId id) override;
  void spawn(const StepItem& spawner, TypeId type, const void* state) override;
  void remove(const StepItem& item) override;
  void teleport(const StepItem& item) override;
  void push(const StepItem& source, EntityId target, Vec3f change_mps) override;

 private:
  bool place(EntityId reader, const TypeInfo& type, void* state);
  std::optional<EntityView> read_placed(EntityId reader, EntityId id, void* state);

  const MatchContext& context_;
  Interactions& interactions_;
  const TypeInfo* stepped_type_ = nullptr;
};

}  // namespace fairshot::detail
