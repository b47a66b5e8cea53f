// Writes each match's results, and remembers which of their files a page may fetch.
#pragma once

#include "rooms/stretch.hpp"

namespace fairshot::playground {

/// Throws `InputError` unless folders could be made in `folder`. It makes nothing.
void check_can_write_in(const std::filesystem::path& folder);

class ResultShelf {
 public:
  /// Each match gets a new folder in `folder`. With an empty one, nothing is kept. `out` is shown each report.
  ResultShelf(std::filesystem::path folder, std::ostream& out, std::ostream& log)
      : folder_(std::move(folder)), out_(out), log_(log) {}

  struct Shelved {
    std::filesystem::path folder;
    std::map<std::string, std::string> urls;  ///< Relative to the page, by the names of report.html and the `extras`.
  };
  /// A case for each stretch. `extras` are further files, by name.
  Shelved write(std::span<const StretchResult> stretches, const std::map<std::string, std::string>& extras);

  /// For a match that failed before it had a score.
  void write_files(const std::string& game, const std::map<std::string, std::string>& files);
  /// For a match that failed, or could not write its results.
  void report_failure(std::string_view why);
  bool has_failed() const { return has_failed_; }

  /// None unless `write` gave out that URL.
  std::optional<std::filesystem::path> find(const std::string& url) const;

 private:
  std::filesystem::path folder_;
  std::ostream &out_, &log_;
  bool has_failed_ = false;
  std::size_t matches_ = 0;
  std::map<std::string, std::filesystem::path> files_;
};

}  // namespace fairshot::playground
