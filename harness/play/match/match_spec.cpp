#include "play/match/match_spec.hpp"

#include <fmt/format.h>

#include "messages/errors.hpp"
#include "play/match/roster.hpp"

namespace fairshot::harness {
namespace {

void require_within(std::string_view place, std::string_view key, double value, double min, double max) {
  if (value >= min && value <= max) return;
  throw InputError(fmt::format("{}{}{} must be from {} to {}", place, place.empty() ? "" : ": ", key, min, max));
}

void validate_group(const ClientGroup& group, double match_s) {
  require_within(group.place, "count", group.count, 1, max_clients);
  require_within(group.place, "frame_hz", group.frame_hz, min_frame_hz, max_frame_hz);
  require_within(group.place, "clock_drift_ppm", group.clock_drift_ppm, -max_clock_drift_ppm, max_clock_drift_ppm);
  if (!(group.join_s >= 0 && group.join_s < match_s)) {
    throw InputError(
        fmt::format("{}: join_s must be within the match, which lasts {} s with its warm-up", group.place, match_s));
  }
  if (group.leave_s && !(*group.leave_s > group.join_s)) {
    throw InputError(fmt::format("{}: leave_s must be later than join_s", group.place));
  }
  for (const Hitch& hitch : group.hitches) {
    require_within(group.place, "a hitch's at_s", hitch.at_s, 0, max_match_s);
    require_within(group.place, "a hitch's duration_ms", hitch.duration_ms, 0, max_match_s * 1000);
    if (hitch.every_s != 0 && !(hitch.every_s * 1000 > hitch.duration_ms)) {
      throw InputError(fmt::format("{}: a hitch's every_s must be longer than the hitch", group.place));
    }
  }
}

}  // namespace

void validate(const MatchSpec& spec) {
  throw_if_error<InputError>(check(spec.settings));
  require_within("", "warmup_s", spec.warmup_s, 0, max_match_s);
  require_within("", "duration_s", spec.duration_s, 0, max_match_s);
  if (spec.fair_distance_m) require_within("", "fair_distance_m", *spec.fair_distance_m, 0, 1e6);
  double clients = 0;
  for (const ClientGroup& group : spec.groups) {
    validate_group(group, spec.warmup_s + spec.duration_s);
    clients += group.count;
  }
  require_within(spec.groups.empty() ? "" : spec.groups.back().place, "the number of clients", clients, 1, max_clients);

  const auto game = make_match_game(spec, 1);
  throw_if_error<InputError>(check(game->description()),
                             fmt::format("the game '{}' is badly described", spec.game.name));
  make_roster(spec, *game, 1);
  for (const ClientGroup& group : spec.groups) make_group_bot(group, *game, Random({1}));
}

}  // namespace fairshot::harness
