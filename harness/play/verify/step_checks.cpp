// Whether `Game::step` depends on its arguments alone, and on only those that the other side has too.
#include <fmt/format.h>

#include "play/verify/inspector.hpp"
#include "play/verify/verify.hpp"

namespace fairshot::harness {
namespace {

/// About as far back as a replay goes.
constexpr Tick replay_age_ticks = 30;
constexpr std::size_t max_step_outputs = 256;
/// Enough that a coin tossed in the step is seldom taken for the effect of an experiment.
constexpr int confirming_runs = 8;
constexpr const char* hidden_state_advice =
    "It reads something besides its arguments, such as a member, a static, a clock or rand(). Keep that in the state, "
    "or use Step::random";

std::optional<std::string> shot_fault(const Description& description, const Shot& shot) {
  if (shot.kind >= description.rounds.size()) return fmt::format("of kind {}, which is not described", shot.kind);
  const float earliest = description.rounds[shot.kind].is_instant() ? -1 : 0;
  if (!(shot.fraction >= earliest && shot.fraction <= 1)) {
    return fmt::format("at the fraction {}, outside {} to 1", shot.fraction, earliest);
  }
  if (!(length(shot.origin) < 1e9 && length(shot.velocity_mps) < 1e9)) return "whose origin or velocity is not finite";
  return std::nullopt;
}

}  // namespace

bool Inspector::survives(const Game& game, const StepCall& call, const Stepped& expected, const Experiment& experiment,
                         const Game& other_game, const StepCall& other_call, Audience narrowest) {
  const auto difference = [&](const Game& in, const StepCall& of) {
    return step_difference(description_, expected, of.run(in)[of.subject], narrowest);
  };
  const std::optional<FieldRemark> remark = difference(other_game, other_call);
  if (!remark) return true;
  if (has_reported({experiment.check, description_.types[call.type].name, remark->field})) return false;
  // Hidden state that seldom shows must not be blamed on whichever experiment happened to be running.
  bool is_cause = true;
  for (int run = 0; run < confirming_runs; ++run) {
    is_cause = is_cause && difference(other_game, other_call) && !difference(game, call);
  }
  if (!is_cause) types_with_hidden_state_.insert(call.type);
  const Experiment blamed = is_cause ? experiment : Experiment{"hidden-state", "run again", hidden_state_advice};
  report({blamed.check,
          description_.types[call.type].name,
          remark->field,
          {},
          call.moment.tick,
          fmt::format("when the step is {}, {}. {}", blamed.circumstance, remark->text, blamed.advice)});
  return false;
}

void Inspector::check_step(const Game& game, StepCall& call, std::span<const Stepped> results) {
  static const Experiment batch{"batch", "run for this entity alone",
                                "One entity's step reads another's, and a client steps its own alone. Read it with "
                                "Step::neighbours or Step::find"},
      reason{"reason", "a replay instead of live, or the reverse",
             "It must do the same for both, rounds and effects included"},
      instance{"instance", "run on another instance of the game",
               "It reads a member that play has changed, and clients have instances of their own. Keep that in the "
               "state"};
  for (std::size_t i = 0; i < results.size() && !types_with_hidden_state_.contains(call.type); ++i) {
    const Stepped& expected = results[i];
    call.subject = i;
    const StepCall alone = call.alone();
    StepCall other_reason = alone;
    if (call.moment.reason != Reason::extrapolate) {
      other_reason.moment.reason = call.moment.reason == Reason::live ? Reason::replay : Reason::live;
    }
    if (!survives(game, call, expected, batch, game, alone) ||
        !survives(game, alone, expected, reason, game, other_reason) ||
        !survives(game, alone, expected, instance, *fresh_, alone)) {
      continue;
    }
    check_reads(game, alone, expected);
    if (alone.items[0].input.empty()) continue;
    check_server_fields(game, alone, expected);
    check_input_gaps(game, alone, expected);
  }
}

void Inspector::check_state_gaps(const Game& game, const StepCall& call) {
  const EntityType& type = description_.types[call.type];
  const StateCopy& state = call.items[0].state;
  // Held controls are overwritten in every step that has an input, so they show only in one that has none.
  StepCall kept = call;
  kept.moment.reason = Reason::extrapolate;
  kept.items[0] = {{.id = call.items[0].given.id}, state};
  for (const Gap& gap : gaps_[call.type]) {
    if (!gap.differs(state.data(), type.initial_state.data())) continue;
    StepCall wiped = kept;
    gap.copy(type.initial_state.data(), wiped.items[0].state.data());
    const auto consequence = [&]() -> std::optional<std::string> {
      const Stepped with = kept.run(game)[0], without = wiped.run(game)[0];
      if (step_difference(description_, with, kept.run(game)[0])) return std::nullopt;
      const auto remark = step_difference(description_, with, without);
      if (remark) return fmt::format("and when others carry it forward without it, {}", remark->text);
      // Padding is kept, or filled with litter. Only a member's new value follows from its old one.
      const auto is_new = [&](const void* other) { return gap.differs(with.state.data(), other); };
      if (is_new(state.data()) && is_new(type.initial_state.data()) && is_new(without.state.data()) &&
          !is_new(kept.run(game)[0].state.data())) {
        return "and the step updates it";
      }
      return std::nullopt;
    };
    const std::optional<std::string> found = consequence();
    if (found && found == consequence()) report_gap(type.name, type, gap, call.moment.tick, *found);
  }
}

void Inspector::check_server_fields(const Game& game, const StepCall& call, const Stepped& expected) {
  const EntityType& type = description_.types[call.type];
  for (const Field& field : type.fields) {
    const Gap extent = extent_of(field);
    if (field.audience != Audience::server || !extent.differs(call.items[0].state.data(), type.initial_state.data())) {
      continue;
    }
    StepCall as_owner = call;
    extent.copy(type.initial_state.data(), as_owner.items[0].state.data());
    survives(game, call, expected,
             {"audience", fmt::format("run without the server's value of '{}'", field.name),
              "The owner predicts without it. Give it to Audience::owner"},
             game, as_owner, Audience::owner);
  }
}

void Inspector::check_input_gaps(const Game& game, const StepCall& call, const Stepped& expected) {
  for (const Gap& gap : input_gaps_) {
    if (!gap.differs(written_input_.data(), call.items[0].input.data())) continue;
    StepCall as_written = call;
    gap.copy(written_input_.data(), as_written.items[0].input.data());
    const auto remark = step_difference(description_, expected, as_written.run(game)[0]);
    if (!remark || step_difference(description_, expected, call.run(game)[0]) ||
        !step_difference(description_, expected, as_written.run(game)[0])) {
      continue;
    }
    report_gap("input", description_.input, gap, call.moment.tick,
               fmt::format("and with what a bot put there, {}", remark->text));
  }
}

void Inspector::check_input(Tick tick, const void* input) {
  const Record& record = description_.input;
  check_values("input", record, input, tick);
  for (const Gap& gap : input_gaps_) {
    if (gap.differs(input, record.initial_state.data())) gap.copy(input, written_input_.data());
  }
}

void Inspector::check_outputs(const Stepped& result) {
  if (!result.shots.empty() && fired_steps_.emplace(result.tick, result.id.value()).second) {
    result_.rounds += result.shots.size();
  }
  const std::string& type = description_.types[result.type].name;
  for (const Shot& shot : result.shots) {
    if (const auto fault = shot_fault(description_, shot)) {
      report({"round", type, "rounds", {}, result.tick, fmt::format("it fires a round {}, so it is dropped", *fault)});
    } else {
      check_shot(result.tick, shot);
    }
  }
  for (const auto& [what, count] : {std::pair("rounds", result.shots.size()), {"effects", result.effects.size()}}) {
    if (count <= max_step_outputs) continue;
    report({"round",
            type,
            what,
            {},
            result.tick,
            fmt::format("it makes {} {} in one step, and all but {} are dropped", count, what, max_step_outputs)});
  }
}

void Inspector::check_true_step(const Game& game, StepCall call, std::vector<Stepped> results, bool is_sampled) {
  bool has_outputs = false;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const StepCall::Item& item = call.items[i];
    if (!item.given.guessed) check_outputs(results[i]);
    check_actions(results[i], call.moment.reason);
    has_outputs |= results[i].has_outputs();
    saw_control_ |= !item.input.empty();
    if (results[i].teleported || results[i].removed) continue;
    check_jump(call.moment, {.type = call.type, .state = item.state.data()},
               {.type = call.type, .state = results[i].state.data()}, Mover::step);
  }
  // A late input first runs in a replay, and on a poor link that is where most rounds are fired.
  const bool is_live = call.moment.reason == Reason::live;
  if (is_live || is_sampled || has_outputs) check_step(game, call, results);
  if (!is_live) return;
  result_.steps += results.size();
  for (call.subject = 0; call.subject < call.items.size() && !types_with_hidden_state_.contains(call.type);
       ++call.subject) {
    noting_call(step_without_input, description_.types[call.type].name, call.moment.tick,
                [&] { check_state_gaps(game, call.alone()); });
  }

  // What the game shares between its instances, such as a global that step_world sets, shows only after it changes.
  for (; !earlier_steps_.empty() && earlier_steps_.front().first.moment.tick + replay_age_ticks <= call.moment.tick;
       earlier_steps_.pop_front()) {
    const auto& [earlier, expected] = earlier_steps_.front();
    const std::vector<Stepped> again = earlier.run(game);
    for (std::size_t i = 0; i < again.size(); ++i) {
      const auto remark = step_difference(description_, expected[i], again[i]);
      if (remark && types_with_hidden_state_.insert(earlier.type).second) {
        report({"hidden-state",
                description_.types[earlier.type].name,
                remark->field,
                {},
                earlier.moment.tick,
                fmt::format("when the step is run again {} ticks later, {}. {}", replay_age_ticks, remark->text,
                            hidden_state_advice)});
      }
    }
  }
  earlier_steps_.emplace_back(std::move(call), std::move(results));
}

}  // namespace fairshot::harness
