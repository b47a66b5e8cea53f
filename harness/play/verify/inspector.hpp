// The checks that are made during play. Each runs a call again with one thing changed that must not matter.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "fairshot/harness.hpp"
#include "play/verify/step_call.hpp"

namespace fairshot::harness {

/// An undescribed place that was seen to leave its initial value. Padding does too.
struct ChangedGap {
  TypeId type = 0;
  Gap gap;
  Tick tick = 0;
};

/// Checks one seed of one case. In each function, `game` is the instance that the match called.
class Inspector {
 public:
  /// `fresh` is an instance that takes no part in the match.
  Inspector(std::unique_ptr<Playable> fresh, Verification& result, std::string case_id, std::uint64_t seed);

  // In step_checks.cpp.
  void check_step(const Game& game, StepCall& call, std::span<const Stepped> results);
  /// A step on the server, live or replayed. A replay that gives out nothing is run again only if `is_sampled`.
  void check_true_step(const Game& game, StepCall call, std::vector<Stepped> results, bool is_sampled);
  void check_input(Tick tick, const void* input);

  // In shape_checks.cpp.
  void check_hull(const Game& game, const Moment& moment, const EntityView& entity);
  /// Flies the rounds for real, too.
  void check_flight(const Game& game, RoundKindId kind, const Moment& moment, const RoundBatch& rounds);
  void check_cast(Vec3d from, Vec3d to, float share);

  // In round_checks.cpp.
  void check_surface(Vec3d point, Vec3d direction, const Surface& surface);
  /// After play, for the mistakes that only many rounds show.
  void check_round_uses();

  // In inspector.cpp.
  /// Of an instance that has just been made, or has finished playing.
  void check_description(const Game& game);
  /// The world as the server's rules have left it.
  void check_world(const Game& game, const World& world);
  enum class Mover : std::uint8_t { rules, step };
  /// An entity's state before and after `mover` ran on the server.
  void check_jump(const Moment& moment, const EntityView& before, const EntityView& after, Mover mover);
  void report_refusal(ChannelId channel, std::string_view why);
  void count_hit() { ++result_.hits; }

  /// Keeps the first of each check, type, field and offset.
  void report(Finding finding);
  /// `consequence` follows the member's place in a sentence.
  void report_gap(const std::string& type, const Record& record, Gap gap, Tick tick, const std::string& consequence);

  const Description& description() const { return description_; }
  const std::vector<ChangedGap>& changed_gaps() const { return changed_gaps_; }
  Tick tick() const { return tick_; }
  bool saw_control() const { return saw_control_; }

 private:
  /// What running a call again with one thing changed shows, if the result changes.
  struct Experiment {
    const char* check;
    std::string circumstance, advice;
  };

  struct RoundUse {
    std::size_t fired = 0, with_target = 0, buried = 0;
  };

  bool has_reported(const Finding& finding) const;
  bool survives(const Game& game, const StepCall& call, const Stepped& expected, const Experiment& experiment,
                const Game& other_game, const StepCall& other_call, Audience narrowest = Audience::server);
  void check_server_fields(const Game& game, const StepCall& call, const Stepped& expected);
  void check_input_gaps(const Game& game, const StepCall& call, const Stepped& expected);
  void check_state_gaps(const Game& game, const StepCall& call);
  void check_outputs(const Stepped& result);
  void check_shot(Tick tick, const Shot& shot);
  // In interaction_checks.cpp.
  void check_reads(const Game& game, const StepCall& call, const Stepped& expected);
  void check_actions(const Stepped& result, Reason reason);
  void note_parents(const World& world);
  void check_parent(TypeId type, EntityId child, EntityId parent, Tick tick, bool may_loop);

  void check_entity(const Game& game, const Moment& moment, const EntityView& entity);
  void check_values(const std::string& type, const Record& record, const void* state, Tick tick);
  void check_reach(const EntityType& type, Tick tick, std::span<const Part> parts);

  std::unique_ptr<Playable> fresh_;
  const Description description_;
  Verification& result_;
  std::string case_id_;
  std::uint64_t seed_;
  Tick tick_ = 0;
  bool saw_control_ = false;
  std::vector<RoundUse> round_uses_{description_.rounds.size()};  ///< By kind.
  std::size_t surface_count_ = 0;
  bool has_thin_wall_ = false;
  std::vector<std::vector<Gap>> gaps_, unchanged_gaps_;  ///< By type.
  std::vector<ChangedGap> changed_gaps_;
  std::vector<Gap> input_gaps_;
  StateCopy written_input_;  ///< In each gap, the last thing but its initial value that a bot left there.
  std::deque<std::pair<StepCall, std::vector<Stepped>>> earlier_steps_;
  /// Their steps do not repeat, so every further experiment would only find that again.
  std::set<TypeId> types_with_hidden_state_;
  struct Link {
    TypeId type = 0;
    EntityId parent;
  };
  std::map<EntityId, Link> links_;  ///< Of every entity in the live world, if any type can have a parent.
  std::set<std::pair<Tick, std::uint32_t>> fired_steps_;  ///< With their entities, so that a round counts once.
};

/// `game`, with its calls and its bots' inputs shown to `inspector`.
std::unique_ptr<Playable> inspected(std::unique_ptr<Playable> game, Inspector& inspector);

}  // namespace fairshot::harness
