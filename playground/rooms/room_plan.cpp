#include "rooms/room_plan.hpp"

#include <fmt/format.h>

#include <ostream>

#include "describe/scenario/shipped.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/match/roster.hpp"

namespace fairshot::playground {
namespace {

using harness::ClientGroup;

constexpr int usual_bots = 3, most_client_bots = 63;
constexpr int usual_match_s = 300;

harness::Case game_case(const std::string& game, bool with_bots, const harness::ScenarioOptions& options) {
  const std::string bots = with_bots ? fmt::format("[[clients]]\nname = 'bots'\ncount = {}\n", usual_bots) : "";
  const std::string text = fmt::format("game = '{}'\nduration_s = {}\nwarmup_s = 0\n{}[[clients]]\nname = '{}'\n", game,
                                       usual_match_s, bots, player_group);
  return harness::parse_cases(text, game, options).front();
}

RoomPlan plan_of(harness::Case scenario) {
  RoomPlan plan{.scenario = std::move(scenario)};
  harness::MatchSpec& match = plan.scenario.match;
  match.mirror = match.hit_parity = false;
  plan.scenario.limits.clear();
  plan.scenario.parameters.clear();
  plan.scenario.seeds = 1;

  const auto named = std::ranges::find(match.groups, player_group, &ClientGroup::name);
  const auto first_player = std::ranges::find(match.groups, false, &ClientGroup::spectator);
  if (named != match.groups.end()) {
    plan.player = std::move(*named);
    match.groups.erase(named);
  } else if (first_player != match.groups.end()) {
    plan.player = {.vehicle = first_player->vehicle, .team = first_player->team, .link = first_player->link};
  }
  plan.player.count = 1;
  plan.player.guest = true;
  plan.player.leave_s.reset();
  plan.player.hitches.clear();

  plan.shown = std::make_shared<ShownGame>(harness::make_match_game(match, plan.scenario.first_seed));
  for (std::size_t type = 0; type < plan.shown->roles.size(); ++type) plan.shown->controls(static_cast<TypeId>(type));
  plan.vehicle = vehicle_of(plan.player, plan.shown->game->vehicles());
  plan.shown->game->describe_room_bots(plan.room_bots);
  for (const ClientGroup& group : match.groups) plan.bots.count += group.count;
  if (plan.bots.count + guest_places > static_cast<int>(max_clients)) {
    throw InputError(fmt::format("{}: its {} clients leave no room for people, who need {} of the {} seats",
                                 plan.scenario.name, plan.bots.count, guest_places, max_clients));
  }
  plan.max_bots = std::max(plan.bots.count, most_client_bots);
  return plan;
}

RoomPlan game_plan(const std::string& game, const harness::ScenarioOptions& options) {
  RoomPlan plan = plan_of(game_case(game, true, options));
  if (plan.room_bots.count_key.empty()) return plan;
  plan = plan_of(game_case(game, false, options));
  plan.bots.count = plan.room_bots.count;
  plan.max_bots = plan.room_bots.max_count;
  if (!plan.room_bots.speed_key.empty()) plan.bots.speed_percent = plan.room_bots.speed_percent;
  return plan;
}

RoomPlan scenario_plan(const std::filesystem::path& file, const harness::ScenarioOptions& options,
                       std::ostream& notes) {
  std::vector<harness::Case> cases = harness::load_cases({&file, 1}, options);
  if (cases.empty()) throw InputError(file.string() + ": there is no case to play");
  if (cases.size() > 1) {
    notes << printable(fmt::format("{} has {} cases. This plays the first, {}; --set picks another.\n", file.string(),
                                   cases.size(), cases.front().id));
  }
  RoomPlan plan = plan_of(std::move(cases.front()));
  plan.are_bots_fixed = true;
  plan.max_bots = plan.bots.count += plan.room_bots.count;
  return plan;
}

}  // namespace

std::size_t vehicle_of(const ClientGroup& group, const std::vector<std::string>& vehicles) {
  const auto found = std::ranges::find(vehicles, group.vehicle.name);
  return found == vehicles.end() ? 0 : found - vehicles.begin();
}

harness::Case RoomPlan::case_for(const BotChoice& choice) const {
  harness::Case chosen = scenario;
  harness::MatchSpec& match = chosen.match;
  const auto set = [&](const std::string& key, std::int64_t value) {
    match.world.set(key, {.content = value, .place = "the lobby"});
  };
  if (!are_bots_fixed && !room_bots.count_key.empty()) {
    set(room_bots.count_key, choice.count);
    if (choice.speed_percent) set(room_bots.speed_key, *choice.speed_percent);
  } else if (!are_bots_fixed) {
    for (ClientGroup& group : match.groups) group.count = choice.count;
    if (choice.count == 0) match.groups.clear();
  }
  for (int place = 1; place <= guest_places; ++place) {
    match.groups.emplace_back(player).name = fmt::format("{} {}", player_group, place);
  }
  return chosen;
}

std::vector<RoomPlan> read_room_plans(const std::string& source, const harness::ScenarioOptions& options,
                                      std::ostream& notes) {
  std::vector<std::string> games;
  for (const GameMaker& game : options.games) games.push_back(game.name);
  if (std::ranges::count(games, source) > 0) return {game_plan(source, options)};
  if (source.empty()) {
    std::vector<RoomPlan> plans;
    plans.reserve(games.size());
    for (const std::string& game : games) {
      try {
        plans.push_back(game_plan(game, options));
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}; name a game to play it alone", game, error.what()));
      }
    }
    // After the plug-ins' games come those that were made to be played.
    std::stable_partition(plans.begin() + static_cast<std::ptrdiff_t>(options.plugin_games), plans.end(),
                          [](const RoomPlan& plan) { return !plan.room_bots.count_key.empty(); });
    return plans;
  }
  if (std::error_code ignored; !exists(harness::find_scenario(source), ignored)) {
    throw InputError(fmt::format("'{}' is neither a game nor a scenario{}", source, suggestion(source, games)));
  }
  return {scenario_plan(source, options, notes)};
}

}  // namespace fairshot::playground
