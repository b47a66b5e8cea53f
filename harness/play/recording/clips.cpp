#include "play/recording/clips.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/files.hpp"
#include "play/recording/container.hpp"
#include "score/scoring/shot.hpp"

namespace fairshot::harness {
namespace {

constexpr std::string_view clip_name_start = "clip-";
/// No cause goes without a clip, since the one that fails a gate may be the rarest.
constexpr std::size_t usual_clips = 3, most_clips = cause_texts.size();

/// Letters and digits, with one dash for each run of anything else. It fits any file system, shell and CI artefact.
std::string file_name_part(std::string_view text, std::size_t longest) {
  std::string name;
  for (const char c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  name.resize(std::min(name.size(), longest));
  return name.empty() || name.back() == '-' ? name : name + '-';
}

}  // namespace

void CaseClips::add(std::vector<Clip> offered) {
  for (Clip& clip : offered) {
    std::vector<Clip>& kept = by_cause_[clip.cause];
    kept.push_back(std::move(clip));
    std::ranges::sort(kept, {}, [](const Clip& each) { return std::pair(-each.gap_m, each.seed); });
    kept.resize(std::min(kept.size(), usual_clips));
  }
}

std::vector<std::string> CaseClips::worst(const CauseCounts& causes) const {
  std::multimap<std::pair<std::size_t, std::int64_t>, const Clip*> ranked;
  for (const auto& [cause, clips] : by_cause_) {
    const auto count = causes.find(cause);
    const auto rounds = static_cast<std::int64_t>(count != causes.end() ? count->second : 0);
    for (std::size_t place = 0; place < clips.size(); ++place) ranked.emplace(std::pair(place, -rounds), &clips[place]);
  }
  std::vector<std::string> chosen;
  EntryPacker packer;
  for (const auto& [rank, clip] : ranked) {
    if (rank.first == 0 || chosen.size() < usual_clips) chosen.emplace_back(packer.pack(clip->entries));
  }
  return chosen;
}

ClipFolder::ClipFolder(const std::filesystem::path& results_folder, const Summary& summary)
    : folder_(results_folder / "clips"), prefix_(std::string(clip_name_start) + file_name_part(summary.suite, 12)) {}

std::filesystem::path ClipFolder::file(std::size_t case_index, std::size_t place) const {
  return folder_ / fmt::format("{}{}-{}{}", prefix_, case_index, place + 1, recording_extension);
}

std::vector<std::filesystem::path> ClipFolder::of_case(std::size_t case_index) const {
  std::vector<std::filesystem::path> files;
  while (files.size() < most_clips && is_regular_file(file(case_index, files.size()))) {
    files.push_back(file(case_index, files.size()));
  }
  return files;
}

void ClipFolder::write(std::size_t case_index, const std::vector<std::string>& clips) const {
  if (!clips.empty()) create_directories(folder_);
  for (std::size_t place = 0; place < most_clips; ++place) {
    if (place < clips.size()) {
      write_file(file(case_index, place), clips[place]);
    } else {
      remove(file(case_index, place));
    }
  }
}

void ClipFolder::take_in(const std::filesystem::path& part_folder, const Summary& part) const {
  const ClipFolder source(part_folder, part);
  for (const CaseSummary& result : part.cases) {
    std::vector<std::string> clips;
    for (const auto& path : source.of_case(result.index)) clips.push_back(read_file(path, max_entry_bytes));
    write(result.index, clips);
  }
}

std::string recording_name(std::size_t case_index, std::string_view case_id, std::uint64_t seed) {
  return fmt::format("recordings/{}-{}seed-{}{}", case_index, file_name_part(case_id, 120), seed, recording_extension);
}

}  // namespace fairshot::harness
