#include "harness/suite/shot_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <system_error>

#include "harness/scoring/shots_csv.hpp"
#include "harness/support/files.hpp"
#include "harness/support/input_error.hpp"

namespace fairshot::harness {
namespace {

bool skip_shots_header(std::istream& rows) {
  std::string start(shots_csv_header().size(), '\0');
  return rows.read(start.data(), static_cast<std::streamsize>(start.size())) && start == shots_csv_header();
}

}  // namespace

ShotSpool::ShotSpool(const std::filesystem::path& results_folder)
    : results_folder_(results_folder), folder_(results_folder / fmt::format(".shots.{}.part", getpid())) {
  remove_all(folder_);
  create_directories(folder_);
}

ShotSpool::~ShotSpool() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

std::filesystem::path ShotSpool::piece(std::size_t case_index, std::uint64_t seed) const {
  return folder_ / fmt::format("{}-{}", case_index, seed);
}

void ShotSpool::take_in(const std::filesystem::path& results_folder, const Summary& summary) const {
  const std::filesystem::path file = results_folder / "shots.csv";
  std::ifstream rows(file, std::ios::binary);
  if (!rows) throw InputError(fmt::format("{}: cannot be read; was that run given --shots?", file.string()));
  const auto refuse = [&] {
    throw InputError(fmt::format("{}: its rows are not those of the summary.json beside it", file.string()));
  };
  if (!skip_shots_header(rows)) refuse();
  // A case has one line for each of its rounds: names hold no line ends.
  std::string row;
  for (const CaseSummary& result : summary.cases) {
    if (result.per_seed.empty()) continue;
    AtomicFile copy(piece(result.index, result.per_seed.front().seed));
    for (double left = find_figure(result.metrics, "rounds").value_or(0); left > 0; --left) {
      if (!std::getline(rows, row) || rows.eof()) refuse();
      copy.stream() << row << '\n';
    }
    copy.commit();
  }
  if (rows.peek() != std::ifstream::traits_type::eof()) refuse();
}

void ShotSpool::write_shots(const Summary& summary) const {
  AtomicFile file(results_folder_ / "shots.csv");
  file.stream() << shots_csv_header();
  std::vector<char> block(1 << 18);
  for (const CaseSummary& result : summary.cases) {
    for (const SeedFigures& seed : result.per_seed) {
      const std::filesystem::path path = piece(result.index, seed.seed);
      // Rows that were taken in are all in the first seed's piece.
      if (!exists(path) && &seed != &result.per_seed.front()) continue;
      std::ifstream rows(path, std::ios::binary);
      while (rows.read(block.data(), static_cast<std::streamsize>(block.size())) || rows.gcount() > 0) {
        file.stream().write(block.data(), rows.gcount());
      }
      if (!rows.eof()) throw std::system_error(errno, std::generic_category(), path.string() + ": cannot be read");
      remove(path);
    }
  }
  file.commit();
}

void remove_old_shots(const std::filesystem::path& results_folder) {
  const std::filesystem::path file = results_folder / "shots.csv";
  std::ifstream rows(file, std::ios::binary);
  if (exists(results_folder / "summary.json") && skip_shots_header(rows)) remove(file);
}

}  // namespace fairshot::harness
