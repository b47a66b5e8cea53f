#include "recording/record_folder.hpp"

#include <fmt/chrono.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "fairshot/flight.hpp"

namespace fairshot::detail {
namespace {

constexpr std::array<std::string_view, 2> record_extensions = {flight_extension, ".shots.csv"};
constexpr std::size_t max_room_letters = 48;

/// Whether a writer could have given this name to a file of the kind, or to its draft.
bool is_record_name(const std::string& name, std::size_t kind) {
  const std::string pattern = fmt::format(
      "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]T[0-9][0-9][0-9][0-9][0-9][0-9]Z-*-[0-9]*{}", record_extensions[kind]);
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
         fnmatch(("." + pattern + ".part").c_str(), name.c_str(), 0) == 0;
}

/// It fits any file system and shell.
std::string room_in_name(std::string_view room) {
  std::string part(room.substr(0, max_room_letters));
  const auto is_plain = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  std::ranges::replace_if(part, std::not_fn(is_plain), '_');
  return part;
}

}  // namespace

RecordFolder::RecordFolder(std::filesystem::path path, std::uint64_t max_bytes)
    : path_(std::move(path)), max_bytes_(max_bytes) {
  create_directories(path_);
  { const Draft trial(*this, RecordFile::flight, "trial"); }
  named_files_ = 0;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(path_)) {
    for (std::size_t kind = 0; kind < shelves_.size(); ++kind) {
      if (!is_regular_file(entry.symlink_status()) || !is_record_name(entry.path().filename(), kind)) continue;
      shelves_[kind].files.emplace_back(entry.path(), entry.file_size());
      shelves_[kind].used_bytes += shelves_[kind].files.back().second;
    }
  }
  // A name starts with its time, and the drafts that a crash left come first.
  for (Shelf& each : shelves_) std::ranges::sort(each.files);
}

bool RecordFolder::make_room(RecordFile kind, std::uint64_t bytes) {
  Shelf& own = shelf(kind);
  for (; own.used_bytes + bytes > max_bytes_of_a_kind(); own.files.pop_front()) {
    if (own.files.empty()) return false;
    // One that has been moved away takes no room either.
    std::error_code error;
    deleted_files_ += remove(own.files.front().first, error) ? 1 : 0;
    if (error) return false;
    own.used_bytes -= own.files.front().second;
  }
  return true;
}

RecordFolder::Draft::Draft(RecordFolder& folder, RecordFile kind, std::string_view room, std::string_view label)
    : folder_(folder), kind_(kind) {
  std::error_code unknown;
  do {
    const std::string name =
        fmt::format("{:%Y%m%dT%H%M%S}Z-{}-{}{}{}", fmt::gmtime(std::time(nullptr)), room_in_name(room),
                    ++folder.named_files_, label, record_extensions[static_cast<std::size_t>(kind)]);
    path_ = folder.path_ / name;
    hidden_path_ = folder.path_ / ("." + name + ".part");
  } while (exists(path_, unknown) || exists(hidden_path_, unknown));
  file_ = std::fopen(hidden_path_.c_str(), "wbxe");
  if (file_ == nullptr) fail(errno);
}

RecordFolder::Draft::~Draft() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (is_published_) return;
  std::error_code ignored;
  remove(hidden_path_, ignored);
  folder_.shelf(kind_).used_bytes -= size_;
}

void RecordFolder::Draft::fail(int code) const {
  throw std::system_error(code, std::generic_category(), path_.string() + ": cannot be written");
}

void RecordFolder::Draft::write(std::string_view bytes) {
  if (!folder_.make_room(kind_, bytes.size())) fail(EDQUOT);
  size_ += bytes.size();
  folder_.shelf(kind_).used_bytes += bytes.size();
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(errno);
}

std::filesystem::path RecordFolder::Draft::publish() {
  if (std::fflush(file_) != 0 || fsync(fileno(file_)) != 0 || std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(hidden_path_.c_str(), path_.c_str()) != 0)
    fail(errno);
  is_published_ = true;
  folder_.shelf(kind_).files.emplace_back(path_, size_);
  return path_;
}

}  // namespace fairshot::detail
