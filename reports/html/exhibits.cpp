#include "html/exhibits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "messages/text.hpp"
#include "play/recording/clips.hpp"
#include "replay/replay.hpp"

namespace fairshot::reports {
namespace {

constexpr std::size_t replay_budget_bytes = 3'000'000, timeline_budget_bytes = 2'000'000;
constexpr std::size_t bytes_per_timeline_value = 4;

nlohmann::json worst_round_json(Replay& replay) {
  const UnfairRound& round = *replay.first_unfair;
  nlohmann::json facts = nlohmann::json::array();
  // Nothing is measured against a target that was no longer there.
  if (round.cause != "target_dead") facts.push_back({{"label", "gap"}, {"text", distance_text(round.gap_m)}});
  for (const auto& [label, text] : {std::pair("seed", std::to_string(round.seed)),
                                    {"at", fmt::format("{:.2f} s", round.time_s)},
                                    {"client", fmt::format("{}, of {}", round.client, round.group)},
                                    {"weapon", round.weapon},
                                    {"round", std::to_string(round.number)}}) {
    facts.push_back({{"label", label}, {"text", text}});
  }
  return {{"cause", round.cause},   {"summary", round.summary},  {"seed", round.seed},
          {"time_s", round.time_s}, {"facts", std::move(facts)}, {"payload", std::move(replay.payload)}};
}

}  // namespace

void Exhibits::add_timeline(nlohmann::json& page, const harness::Timeline& timeline) {
  if (timeline_bytes_ >= timeline_budget_bytes) {
    page["timeline_left_out"] = true;
    return;
  }
  page["timeline"] = harness::stored_json(timeline);
  for (const harness::Timeline::Lane& lane : timeline.lanes) {
    for (const auto& [name, values] : lane.series) timeline_bytes_ += values.size() * bytes_per_timeline_value;
  }
}

void Exhibits::add_worst_rounds(nlohmann::json& page, const harness::CaseSummary& result,
                                std::string_view suspected_cause) {
  std::vector<std::filesystem::path> clips = harness::ClipFolder(folder_, summary_).of_case(result.index);
  // The second half of the budget goes further at a round for each case.
  const std::size_t most = replay_bytes_ >= replay_budget_bytes       ? 0
                           : replay_bytes_ >= replay_budget_bytes / 2 ? 1
                                                                      : clips.size();
  if (most > 0 && !suspected_cause.empty()) {
    const auto suspect = std::ranges::find_if(clips, [&](const std::filesystem::path& clip) {
      const std::optional<Replay> replay = read_clip(clip);
      return replay && replay->first_unfair->cause == suspected_cause;
    });
    if (suspect != clips.end()) std::rotate(clips.begin(), suspect, suspect + 1);
  }
  for (std::size_t place = 0; place < clips.size(); ++place) {
    if (place >= most) {
      const std::string file = (clips[place].parent_path().filename() / clips[place].filename()).string();
      page["clips_left_out"].push_back(
          {{"label", fmt::format("Round {}", place + 1)}, {"text", "fairshot view " + shell_word(file)}});
    } else if (std::optional<Replay> replay = read_clip(clips[place])) {
      replay_bytes_ += replay->payload.size();
      page["worst"].push_back(worst_round_json(*replay));
    }
  }
}

}  // namespace fairshot::reports
