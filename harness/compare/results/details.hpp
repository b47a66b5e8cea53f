// What report.html shows of a case beyond its figures. It is kept in details.json, so that summary.json stays small and
// `merge`, `gate` and `--resume` can still write the whole page.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "compare/results/summary.hpp"
#include "compare/results/timeline.hpp"
#include "fairshot/exhibits.hpp"

namespace fairshot::harness {

struct CaseDetails {
  std::optional<Timeline> timeline;  ///< Of the seed with the lowest score.
  std::vector<RoundSheet> rounds;    ///< The kinds that were fired.
};

/// By the case's id. A case may have none.
using Details = std::map<std::string, CaseDetails, std::less<>>;

/// The text of details.json, for the cases that `summary` has.
std::string details_json(const Summary& summary, const Details& details);
/// What `folder` holds of these very results. Throws `InputError` if it has a details.json that cannot be read.
Details read_details(const std::filesystem::path& folder, const Summary& summary);

/// `path` is a summary.json, or a folder that has one.
inline std::filesystem::path results_folder_of(const std::filesystem::path& path) {
  if (is_directory(path)) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// As details.json and the page hold them.
nlohmann::json stored_json(const Timeline& timeline);
nlohmann::json stored_json(const RoundSheet& sheet);

}  // namespace fairshot::harness
