#include "play/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/errors.hpp"
#include "play/match/roster.hpp"
#include "play/verify/repeat_checks.hpp"
#include "toml/toml_value.hpp"

namespace fairshot::harness {
namespace {

std::string trial_group(std::size_t count, std::string_view key, const std::string& name) {
  // Poor enough for late inputs, rewinds and long extrapolations.
  return fmt::format("[[clients]]\ncount = {}\nlink = {{ rtt_ms = 150, jitter_ms = 20, loss = 0.2 }}\n{}\n", count,
                     name.empty() ? "" : fmt::format("{} = {}", key, TomlValue{.content = name}.json()));
}

void play_inspected(const MatchSpec& match, std::uint64_t seed, Inspector& inspector, const Verification& result) {
  play_wrapped(match, seed, [&](auto game) { return inspected(std::move(game), inspector); });
  inspector.check_round_uses();
  if (!inspector.saw_control()) {
    inspector.report({"idle",
                      "",
                      "",
                      {},
                      inspector.tick(),
                      "no player controlled an entity, so next to nothing was checked. `seat` must spawn one that has "
                      "the player's client as its owner"});
  }
  // Such a game is known not to repeat.
  const auto is_hidden_state = [](const Finding& finding) { return finding.check == "hidden-state"; };
  if (std::ranges::none_of(result.findings, is_hidden_state)) check_repeats(match, seed, inspector);
  for (const ChangedGap& changed : inspector.changed_gaps()) {
    const EntityType& type = inspector.description().types[changed.type];
    if (changed.gap.is_surely_member())
      inspector.report_gap(type.name, type, changed.gap, changed.tick, "and it changes");
  }
}

void verify_seed(const Case& one, std::uint64_t seed, Verification& result) {
  Inspector inspector(make_match_game(one.match, seed), result, one.id, seed);
  try {
    play_inspected(one.match, seed, inspector, result);
  } catch (...) {
    const GameCall call = std::exchange(current_game_call(), {});
    const bool is_known = call.function != nullptr;
    inspector.report(
        {"exception",
         call.type,
         "",
         {},
         is_known ? call.tick : inspector.tick(),
         fmt::format("play ended{}: {}", is_known ? fmt::format(" in {}", call.function) : "", thrown_text())});
  }
}

}  // namespace

std::vector<Case> trial_cases(const GameMaker& game, ScenarioOptions options) {
  constexpr std::size_t least_aces = 6;
  options.games = {&game, 1};
  // The world comes first, because its options may add vehicles.
  ScenarioOptions world_only = options;
  std::erase_if(world_only.sets, [](const std::string& set) { return !set.starts_with("world"); });
  const auto sample = make_match_game(parse_cases("[[clients]]", game.name, world_only).front().match, 1);

  std::vector<std::string> vehicles = sample->vehicles();
  if (vehicles.empty()) vehicles.emplace_back();
  const std::vector<std::string> bots = sample->bots();
  std::string text;
  for (const std::string& vehicle : vehicles) {
    text += trial_group((least_aces + vehicles.size() - 1) / vehicles.size(), "vehicle", vehicle);
  }
  for (std::size_t bot = 1; bot < bots.size(); ++bot) {
    // A bot that needs an option, such as recorded motion, is checked only through a scenario that gives it.
    DefaultOptions defaults;
    if (sample->make_bot(bot, defaults, Random({1}))) text += trial_group(1, "bot", bots[bot]);
  }
  return parse_cases(text, game.name, options);
}

std::vector<Verification> verify_cases(std::span<const Case> cases) {
  std::vector<Verification> results;
  for (const Case& one : cases) {
    auto result = std::ranges::find(results, one.match.game.name, &Verification::game);
    if (result == results.end()) {
      result = results.insert(result, {one.match.game.name});
      const auto game = make_match_game(one.match, one.first_seed);
      for (const EntityType& type : game->description().types) result->unseen_types.push_back(type.name);
    }
    for (std::uint64_t seed = 0; seed < one.seeds; ++seed) verify_seed(one, one.first_seed + seed, *result);
  }
  return results;
}

}  // namespace fairshot::harness
