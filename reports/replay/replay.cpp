#include "replay/replay.hpp"

#include <fstream>

#include "messages/errors.hpp"
#include "page/page.hpp"

namespace fairshot::reports {

std::optional<Replay> read_clip(const std::filesystem::path& clip) {
  try {
    std::ifstream file(clip, std::ios::binary);
    if (Replay replay = read_replay(file, clip.string()); replay.first_unfair) return replay;
  } catch (const InputError&) {
    // The results are worth more than one clip. `fairshot view` says what is wrong with it.
  }
  return std::nullopt;
}

std::string replay_page(const Replay& replay) {
  return page_html(
      {.title = "Replay of " + replay.title, .data = {{"replay", '"' + replay.payload + '"'}}, .main = &replay_bundle});
}

}  // namespace fairshot::reports
