// What the lobby offers: a game or a scenario, with a place for people.
#pragma once

#include "describe/scenario/scenario.hpp"
#include "fairshot/controls.hpp"
#include "seat/shown_game.hpp"

namespace fairshot::playground {

/// The group of a scenario that says how people play: their link, team, spawn and vehicle.
inline constexpr std::string_view player_group = "player";
/// How many times people may join one match.
inline constexpr int guest_places = 16;

struct BotChoice {
  int count = 0;
  std::optional<int> speed_percent;
};

struct RoomPlan {
  /// With the bots that were chosen, unless they are fixed, and then a group for each place that a person can take.
  harness::Case case_for(const BotChoice& choice) const;

  harness::Case scenario;  ///< Its groups are the bots.
  harness::ClientGroup player;
  std::shared_ptr<const ShownGame> shown;
  std::size_t vehicle = 0;  ///< The default.
  RoomBotOptions room_bots;
  BotChoice bots;  ///< The default.
  int max_bots = 0;
  bool are_bots_fixed = false;
};

/// `source` is a game's name or a scenario. With none, there is a room for every game. Of a scenario with several
/// cases, the first is played, and `notes` is told so. Throws `InputError`.
std::vector<RoomPlan> read_room_plans(const std::string& source, const harness::ScenarioOptions& options,
                                      std::ostream& notes);

/// A place in `vehicles`.
std::size_t vehicle_of(const harness::ClientGroup& group, const std::vector<std::string>& vehicles);

}  // namespace fairshot::playground
