#include "harness/recording/clips.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "harness/recording/container.hpp"
#include "harness/scoring/shot.hpp"
#include "harness/support/files.hpp"
#include "harness/support/input_error.hpp"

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

struct FolderRecordings {
  std::vector<std::filesystem::path> own, others;
};

/// Split by whether `summary` has their case. A seed that could not be played has a recording too, but no figures.
FolderRecordings recordings_in(const std::filesystem::path& results_folder, const Summary& summary) {
  FolderRecordings found;
  if (!is_directory(results_folder / "recordings")) return found;
  std::set<std::size_t> cases;
  for (const CaseSummary& result : summary.cases) cases.insert(result.index);
  const std::string pattern = fmt::format("+([0-9])-*seed-+([0-9]){}", recording_extension);
  for (const auto& entry : std::filesystem::directory_iterator(results_folder / "recordings")) {
    const std::string name = entry.path().filename().string();
    std::size_t index = 0;
    if (fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH) != 0) continue;
    std::from_chars(name.data(), name.data() + name.size(), index);
    (cases.contains(index) ? found.own : found.others).push_back(entry.path());
  }
  return found;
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

void ClipFolder::keep_only(const Summary& summary) const {
  if (!is_directory(folder_)) return;
  std::set<std::filesystem::path> stale;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(clip_name_start) && name.ends_with(recording_extension)) stale.insert(entry.path());
  }
  for (const CaseSummary& result : summary.cases) {
    for (std::size_t place = 0; place < most_clips; ++place) stale.erase(file(result.index, place));
  }
  for (const std::filesystem::path& path : stale) remove(path);
}

std::filesystem::path recording_path(const std::filesystem::path& results_folder, std::size_t case_index,
                                     std::string_view case_id, std::uint64_t seed) {
  return results_folder / "recordings" /
         fmt::format("{}-{}seed-{}{}", case_index, file_name_part(case_id, 120), seed, recording_extension);
}

void keep_only_recordings(const std::filesystem::path& results_folder, const Summary& summary) {
  for (const std::filesystem::path& path : recordings_in(results_folder, summary).others) remove(path);
}

void take_in_recordings(const std::filesystem::path& results_folder, const std::filesystem::path& part_folder,
                        const Summary& part) {
  if (equivalent(results_folder, part_folder)) return;
  for (const std::filesystem::path& path : recordings_in(part_folder, part).own) {
    std::ifstream source(path, std::ios::binary);
    if (!source) throw InputError(path.string() + ": cannot be read");
    create_directories(results_folder / "recordings");
    AtomicFile copy(results_folder / "recordings" / path.filename());
    copy.stream() << source.rdbuf();
    copy.commit();
  }
}

}  // namespace fairshot::harness
