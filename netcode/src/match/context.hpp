// A game's description and the match's settings, worked out once into what the hot paths need.
#pragma once

#include "description/attachment.hpp"
#include "description/edit_merger.hpp"
#include "description/exact_fields.hpp"
#include "description/interpolator.hpp"
#include "description/timing.hpp"
#include "fairshot/game.hpp"
#include "history/pose_history.hpp"
#include "inputs/input_counter.hpp"
#include "snapshots/state_codec.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// Room for any type's state, on the stack.
struct alignas(8) AnyState {
  std::array<std::byte, max_state_bytes> bytes;
};

struct TypeInfo {
  TypeInfo(TypeId type_id, const EntityType& described, const Settings& settings, const Timing& timing);

  void* copy(void* to, const void* from) const { return std::memcpy(to, from, state_bytes); }
  void* reset(void* state) const { return copy(state, type.initial_state.data()); }
  /// Whether steps can read it. State with no position is there to be read.
  bool interacts() const { return type.interaction != Interaction::none || !roles.has_position(); }
  bool is_shared() const { return type.interaction == Interaction::shared; }
  /// Whether there is a way between two states, along which they can be blended.
  bool is_continuous(Posed a, Posed b) const {
    return a.teleports == b.teleports && attachment.parent(a.state) == attachment.parent(b.state);
  }
  void push(void* state, Vec3f change_mps) const { roles.set_velocity(state, roles.velocity(state) + change_mps); }

  /// The state without what it derives from a parent, which the two sides do not share. It may use `scratch`.
  const void* underived(const void* state, void* scratch) const;
  void quantise(const void* state, Lane* lanes) const;
  /// In all that a predicting client is sent and reconciles.
  bool is_same(Posed a, Posed b) const;
  std::uint32_t checksum(EntityId entity, Posed posed) const;

  TypeId id;
  const EntityType& type;
  std::size_t state_bytes;
  RoleReader roles;
  Quantiser quantiser;
  Interpolator interpolator;
  ExactFields exact;
  EditMerger edits;
  Attachment attachment;
  StateCodec codec;
  int parent_lane = -1;  ///< Of a state as sent.
  float radius_m = 0;    ///< Of a sphere about the position that holds the hull.
  float view_bound_m;
  int max_delay, lead;  ///< Of its view, in subticks.
  Vec3f centre;         ///< The mean of its parts' centres at rest.
};

struct MatchContext {
  MatchContext(const Game& played, const Settings& chosen, std::uint64_t match_seed, Memory resource);
  MatchContext(const MatchContext&) = delete;
  MatchContext& operator=(const MatchContext&) = delete;

  Moment moment(Tick tick, Reason reason) const { return {tick, timing.dt_s, reason}; }
  /// How many steps a round flies if nothing stops it.
  Tick life_ticks(const RoundKind& kind) const {
    return static_cast<Tick>(std::ceil(kind.lifetime_s * static_cast<float>(timing.tick_hz)));
  }
  /// Whether each entity of the type is drawn with a delay of its own.
  bool chooses_delay(const TypeInfo& type) const { return type.max_delay > 0 && policy.drawing == Drawing::per_entity; }

  const Game& game;
  const Description& description;
  Settings settings;
  PolicyRow policy;
  Timing timing;
  std::uint64_t seed;
  Memory memory;
  Quantiser input;
  std::vector<InputCounter> input_counters;
  std::vector<TypeInfo> types;
  std::size_t largest_state_bytes = 0;
  bool has_delayed_views = false, has_interactions = false, has_shared_bodies = false, has_step_spawns = false;
  bool has_riders = false, has_relevance = false, has_sleepers = false, has_spacing = false;
};

/// A step whose rounds and effects are dropped: an extrapolation, or a client's replay.
class QuietStep : public Step {
 public:
  QuietStep(const MatchContext& context, Tick at, Reason why) {
    static_cast<Moment&>(*this) = context.moment(at, why);
    seed = context.seed;
  }
  virtual ~QuietStep() = default;
  void fire(const StepItem& /*shooter*/, const Shot& /*shot*/) override {}
  void emit(const StepItem& /*source*/, const Effect& /*effect*/) override {}
};

}  // namespace fairshot::detail
