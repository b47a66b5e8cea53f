#include "reports/replay/replay.hpp"

#include <fstream>

#include "harness/recording/clips.hpp"
#include "harness/support/input_error.hpp"
#include "reports/page.hpp"

namespace fairshot::reports {

std::vector<Replay> worst_rounds(const std::filesystem::path& results_folder, const harness::Summary& summary,
                                 const harness::CaseSummary& result, std::size_t most) {
  std::vector<Replay> replays;
  for (const std::filesystem::path& path : harness::ClipFolder(results_folder, summary).of_case(result.index)) {
    if (replays.size() == most) break;
    try {
      std::ifstream clip(path, std::ios::binary);
      if (Replay replay = read_replay(clip, path.string()); replay.first_unfair) replays.push_back(std::move(replay));
    } catch (const harness::InputError&) {
      // The results are worth more than one clip. `fairshot view` says what is wrong with it.
    }
  }
  return replays;
}

std::string replay_page(const Replay& replay) {
  return page_html(
      {.title = "Replay of " + replay.title, .data = {{"replay", '"' + replay.payload + '"'}}, .main = &replay_bundle});
}

}  // namespace fairshot::reports
