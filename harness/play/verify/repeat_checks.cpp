#include "play/verify/repeat_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "play/verify/wrapped_game.hpp"

namespace fairshot::harness {
namespace {

/// A longer match is compared only this far.
constexpr std::size_t max_course_bytes = 256 << 20;
/// Each takes several plays to find.
constexpr int max_members_sought = 16;

/// Gives `on_step` what each of the server's steps made.
class FollowedGame final : public WrappedGame {
 public:
  FollowedGame(std::unique_ptr<Playable> wrapped, std::span<const ChangedGap> wiped,
               const std::function<void(Stepped)>& on_step)
      : WrappedGame(std::move(wrapped)), wiped_(wiped), on_step_(on_step) {}

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    if (!makes_truth(step)) return pass_on_step(type, step, items);
    const EntityType& described = description().types[type];
    std::vector<std::pair<StateCopy, StateCopy>> sleepers;  // Before and after the wiping.
    for (const StepItem& item : items) {
      if (described.sleeps) sleepers.emplace_back(copy_state(described, item.state), StateCopy());
      for (const ChangedGap& place : wiped_) {
        if (place.type == type) place.gap.copy(described.initial_state.data(), item.state);
      }
      if (described.sleeps) sleepers.back().second = copy_state(described, item.state);
    }
    for (Stepped& result : watch_step(game(), type, step, items)) on_step_(std::move(result));
    // Wiping its padding is no change that should keep a sleeper awake.
    for (std::size_t i = 0; i < sleepers.size(); ++i) {
      const auto& [before, wiped] = sleepers[i];
      if (copy_state(described, items[i].state) == wiped)
        std::memcpy(items[i].state, before.data(), described.initial_state.size());
    }
  }

 private:
  std::span<const ChangedGap> wiped_;
  const std::function<void(Stepped)>& on_step_;
};

struct Departure {
  Tick tick = 0;
  std::string type;
  FieldRemark remark;
};

/// The server's steps in one play of a seed.
class Course {
 public:
  Course(const MatchSpec& spec, std::uint64_t seed, const Description& description)
      : spec_(spec), seed_(seed), description_(description) {
    std::size_t bytes = 0;
    play({}, [&](Stepped result) {
      bytes += sizeof result + result.state.size();
      steps_.push_back(std::move(result));
      return bytes < max_course_bytes;
    });
  }

  /// Where another play first leaves it.
  std::optional<Departure> departure(std::span<const ChangedGap> wiped) const {
    std::optional<Departure> found;
    std::size_t next = 0;
    play(wiped, [&](const Stepped& result) {
      if (next == steps_.size()) return false;
      const Stepped& expected = steps_[next++];
      const bool is_same_step =
          std::tie(result.tick, result.type, result.id) == std::tie(expected.tick, expected.type, expected.id);
      const auto remark = is_same_step ? step_difference(description_, expected, result)
                                       : FieldRemark{"", "other entities are in the world"};
      if (remark) found = {std::min(result.tick, expected.tick), description_.types[expected.type].name, *remark};
      return !found;
    });
    return found;
  }

 private:
  void play(std::span<const ChangedGap> wiped, const std::function<bool(Stepped)>& goes_on) const {
    std::atomic<bool> stop = false;
    const std::function<void(Stepped)> on_step = [&](Stepped result) { stop = stop || !goes_on(std::move(result)); };
    play_wrapped(
        spec_, seed_, [&](auto game) { return std::make_unique<FollowedGame>(std::move(game), wiped, on_step); },
        &stop);
  }

  const MatchSpec& spec_;
  std::uint64_t seed_;
  const Description& description_;
  std::vector<Stepped> steps_;
};

}  // namespace

void play_wrapped(MatchSpec spec, std::uint64_t seed, const GameWrapper& wrap, const std::atomic<bool>* stop) {
  spec.hit_parity = false;
  spec.game.make = [make = spec.game.make, &wrap](const MatchSetup& setup, Options& world) {
    std::unique_ptr<Playable> game = make(setup, world);
    return game ? wrap(std::move(game)) : nullptr;
  };
  play_match(spec, seed, {.stop = stop});
}

void check_repeats(const MatchSpec& spec, std::uint64_t seed, Inspector& inspector) {
  const Course course(spec, seed, inspector.description());
  std::vector<ChangedGap> suspects = inspector.changed_gaps();
  for (int found = 0; found < max_members_sought; ++found) {
    std::optional<Departure> departure = course.departure(suspects);
    if (!departure) return;
    if (const auto unprovoked = suspects.empty() ? departure : course.departure({})) {
      return inspector.report(
          {"unrepeatable",
           unprovoked->type,
           unprovoked->remark.field,
           {},
           unprovoked->tick,
           fmt::format("when the same seed is played again, {}. The server's rules or a bot read a static, a clock, an "
                       "address or rand(), so results cannot be reproduced or gated",
                       unprovoked->remark.text)});
    }
    // The culprit is the last of the fewest suspects, from the first on, whose wiping changes the match.
    const auto culprit = std::partition_point(suspects.begin(), suspects.end() - 1, [&](const ChangedGap& last) {
      const std::optional<Departure> with_fewer = course.departure({suspects.data(), &last + 1});
      if (with_fewer) departure = with_fewer;
      return !with_fewer;
    });
    const EntityType& type = inspector.description().types[culprit->type];
    inspector.report_gap(type.name, type, culprit->gap, departure->tick,
                         fmt::format("and without it, {}", departure->remark.text));
    suspects.erase(culprit);
  }
}

}  // namespace fairshot::harness
