#include "data/catalogue.hpp"

#include <algorithm>

namespace fairshot::sim {
namespace {

/// The same whatever the file's line ends are.
std::uint32_t stamp_of(DataSource file) {
  std::erase(file.text, '\r');
  return static_cast<std::uint32_t>(Random::key(file.text));
}

}  // namespace

std::shared_ptr<const Catalogue> Catalogue::with(std::span<const DataSource> user_files) {
  static const std::shared_ptr<const Catalogue> built_in = [] {
    const DataSource embedded[] = {
#include "built_in_data.inc"
    };
    auto catalogue = std::make_shared<Catalogue>();
    for (const DataSource& file : embedded) {
      catalogue->files_.emplace_back(file);
      catalogue->version_ += stamp_of(file);
    }
    return catalogue;
  }();
  if (user_files.empty()) return built_in;

  // Each client of a match asks for the same files, and a large map is too big to hold once for each.
  static std::mutex in_use_mutex;
  static std::vector<std::pair<std::vector<DataSource>, std::weak_ptr<const Catalogue>>> in_use;
  const std::lock_guard lock(in_use_mutex);
  std::erase_if(in_use, [](const auto& each) { return each.second.expired(); });
  for (const auto& [sources, shared] : in_use) {
    if (auto same = shared.lock(); same && std::ranges::equal(sources, user_files)) return same;
  }

  std::vector<std::string_view> kinds;
  for (const DataFile& file : built_in->files_) {
    if (std::count(kinds.begin(), kinds.end(), file.kind()) == 0) kinds.emplace_back(file.kind());
  }
  auto catalogue = std::make_shared<Catalogue>();
  std::vector<DataFile>& files = catalogue->files_;
  files = built_in->files_;
  catalogue->version_ = built_in->version_;
  std::vector<bool> is_users(files.size() + user_files.size());
  for (const DataSource& given : user_files) {
    const DataFile file(given, kinds);
    catalogue->version_ += stamp_of(given);
    const auto twin = std::find_if(files.begin(), files.end(), [&](const DataFile& other) {
      return other.kind() == file.kind() && same_name(other.name(), file.name());
    });
    const auto place = twin - files.begin();
    if (is_users[place]) throw InputError(file.path() + ": has the same kind and name as " + twin->path());
    is_users[place] = true;
    if (twin == files.end()) {
      files.push_back(file);
    } else {
      *twin = file;
    }
  }
  in_use.emplace_back(std::vector(user_files.begin(), user_files.end()), catalogue);
  return catalogue;
}

}  // namespace fairshot::sim
