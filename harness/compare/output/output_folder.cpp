#include "compare/output/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "common/files.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_of(OutputFolder::Purpose purpose) {
  if (purpose == OutputFolder::Purpose::verdicts) return {"gate.html", "gate.json", "gate.md", "gate.xml"};
  std::vector<std::string> names = {"details.json", "junit.xml", "report.html", "summary.json", "summary.md"};
  if (purpose == OutputFolder::Purpose::results_with_shots) names.emplace_back("shots.csv");
  names.emplace_back("timing.json");
  return names;
}

std::set<std::string> files_below(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

bool begins_with_file(const fs::path& whole, const fs::path& start) {
  std::ifstream a(whole, std::ios::binary), b(start, std::ios::binary);
  using Byte = std::istreambuf_iterator<char>;
  return a && b && std::mismatch(Byte(a), Byte(), Byte(b), Byte()).second == Byte();
}

/// What a killed run of the first release left.
void remove_abandoned_spools(const fs::path& folder) {
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (fnmatch(".shots.+([0-9]).part", entry.filename().c_str(), FNM_EXTMATCH) == 0) remove_all(entry);
  }
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, Purpose purpose, std::span<const std::string> inputs)
    : folder_(std::move(folder)), work_(folder_ / ".fairshot-work"), purpose_(purpose) {
  try {
    lock();
    for (const fs::path& own : {work_, folder_ / "clips", folder_ / "recordings"}) {
      const fs::file_status found = symlink_status(own);
      if (exists(found) && !is_directory(found) && (own == work_ || purpose != Purpose::verdicts)) {
        throw InputError(own.string() + ": it is in the way of a folder; move it, or give another --out");
      }
    }
    if (exists(work_ / "ready")) complete_swap();
    // This proves that the folder can be written, and leaves nothing if the process is stopped before it has results.
    create_directories(scratch());
    remove_all(scratch());
    rmdir(work_.c_str());
    manifest_ = read_manifest(folder_);
    for (const std::string& name : files_of(Purpose::results_with_shots)) {
      std::error_code absent;
      const auto is_it = [&](const std::string& input) { return equivalent(folder_ / name, input, absent); };
      if (std::ranges::any_of(inputs, is_it)) inputs_.insert(name);
    }
    for (const std::string& name : files_of(purpose)) check_free(name);
    for (const auto& [name, digest] : manifest_.digests) {
      if (purpose != Purpose::verdicts && name.starts_with("clips/")) check_free(name);
    }
  } catch (const std::system_error& error) {
    release();
    throw InputError(
        fmt::format("--out {}: results cannot be written there: {}", folder_.string(), error.code().message()));
  } catch (...) {
    release();
    throw;
  }
}

OutputFolder::~OutputFolder() { release(); }

void OutputFolder::lock() {
  is_new_ = create_directories(folder_);
  // The kernel lets go of it however the process ends, so no lock is ever stale.
  const int descriptor = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
    descriptor_ = descriptor;
    return;
  }
  const int cause = errno;
  if (descriptor >= 0) close(descriptor);
  if (cause != EWOULDBLOCK) throw std::system_error(cause, std::generic_category());
  throw InputError(folder_.string() + ": another fairshot is writing there; wait for it, or give another --out");
}

void OutputFolder::release() {
  if (descriptor_ < 0) return;
  std::error_code ignored;
  if (is_directory(symlink_status(work_, ignored))) remove_all(scratch(), ignored);
  // These go only if they are empty.
  rmdir(work_.c_str());
  if (is_new_) rmdir(folder_.c_str());
  close(descriptor_);
}

void OutputFolder::check_free(const std::string& name) const {
  const fs::path file = folder_ / name;
  if (!exists(symlink_status(file))) return;
  if (!inputs_.contains(name) && manifest_.vouches_for(folder_, name)) return;
  const char* cause = inputs_.contains(name)             ? "this command reads it"
                      : manifest_.digests.contains(name) ? "it has changed since Fairshot wrote it"
                                                         : "Fairshot did not write it for this purpose";
  throw InputError(
      fmt::format("{}: it would be replaced, but {}; move it, or give another --out", file.string(), cause));
}

fs::path OutputFolder::draft() const {
  fs::path draft = scratch() / "draft";
  remove_all(draft);
  create_directories(draft);
  return draft;
}

void OutputFolder::publish(const RecordingNames& recordings) {
  Manifest next = manifest_;
  if (purpose_ != Purpose::verdicts) {
    std::erase_if(next.digests, [&](const auto& entry) { return !inputs_.contains(entry.first); });
    next.recordings = recordings;
  }
  swap_in_draft(std::move(next));
}

void OutputFolder::amend(const std::string& name, std::string_view text) {
  const fs::path amended = draft();
  const std::string earlier = name + ".earlier";
  if (exists(folder_ / name) && !manifest_.digests.contains(earlier)) copy_file(folder_ / name, amended / earlier);
  write_file(amended / name, text);
  swap_in_draft(manifest_);
}

void OutputFolder::swap_in_draft(Manifest next) {
  const fs::path draft = scratch() / "draft";
  for (const std::string& name : files_below(draft)) {
    // A file may have come since the folder was opened.
    check_free(name);
    next.digests[name] = file_digest(draft / name);
  }
  write_manifest(draft, next);
  // Were the swap cut short, a folder with no manifest could no longer be told by its contents.
  write_manifest(folder_, manifest_);
  rename(draft, work_ / "ready");
  complete_swap();
  manifest_ = std::move(next);
}

/// Every step can be repeated, and the manifest moves last.
void OutputFolder::complete_swap() {
  const fs::path ready = work_ / "ready";
  if (exists(ready / manifest_name)) {
    const Manifest before = read_manifest(folder_), after = read_manifest(ready);
    for (const auto& [name, digest] : before.digests) {
      if (!after.digests.contains(name) && before.vouches_for(folder_, name)) remove(folder_ / name);
    }
    for (const std::string& name : files_below(ready)) {
      if (name == manifest_name) continue;
      create_directories((folder_ / name).parent_path());
      rename(ready / name, folder_ / name);
    }
    rename(ready / manifest_name, folder_ / manifest_name);
  }
  remove_all(ready);
  remove_abandoned_spools(folder_);
}

void OutputFolder::discard_progress() const {
  if (!exists(progress())) return;
  // In one step, so that half of it is never taken for the whole.
  create_directories(scratch());
  rename(progress(), scratch() / "discarded");
  remove_all(scratch() / "discarded");
}

fs::path OutputFolder::start_recording(const std::string& name) const {
  return (exists(symlink_status(folder_ / name)) ? scratch() : folder_) / name;
}

std::string OutputFolder::keep_recording(const std::string& name, const fs::path& file) const {
  for (int number = 1;; ++number) {
    fs::path variant = name;
    if (number > 1) variant.replace_extension(fmt::format(".{}{}", number, variant.extension().string()));
    const fs::path place = folder_ / variant;
    if (place == file) return variant;
    if (exists(symlink_status(place))) {
      if (!is_plain_file(place) || !begins_with_file(file, place)) continue;
      if (file_size(place) == file_size(file)) return variant;
      // It is this very match, cut short by a run that was stopped, and now gets its end.
    }
    const fs::path own = scratch() / name;
    create_directories(own.parent_path());
    if (own != file) copy_file(file, own, fs::copy_options::overwrite_existing);
    create_directories(place.parent_path());
    rename(own, place);
    return variant;
  }
}

fs::path unused_folder(const fs::path& wanted) {
  fs::path folder = wanted;
  for (int number = 2; exists(symlink_status(folder)) && !(is_directory(folder) && is_empty(folder)); ++number) {
    folder = fmt::format("{}-{}", wanted.string(), number);
  }
  return folder;
}

}  // namespace fairshot::harness
