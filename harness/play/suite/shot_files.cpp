#include "play/suite/shot_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/errors.hpp"
#include "score/scoring/shots_csv.hpp"

namespace fairshot::harness {

ShotSpool::ShotSpool(std::filesystem::path folder) : folder_(std::move(folder)), header_(shots_csv_header()) {
  create_directories(folder_);
}

std::filesystem::path ShotSpool::piece(std::size_t case_index, std::uint64_t seed) const {
  return folder_ / fmt::format("{}-{}", case_index, seed);
}

bool ShotSpool::has(const CaseSummary& result) const {
  return std::ranges::all_of(result.per_seed, [&](auto& played) { return exists(piece(result.index, played.seed)); });
}

void ShotSpool::take_in(const std::filesystem::path& file, const Summary& summary) {
  std::ifstream rows(file, std::ios::binary);
  if (!rows) throw InputError(file.string() + ": cannot be read");
  const auto refuse = [&] {
    throw InputError(fmt::format("{}: its rows are not those of the summary.json beside it", file.string()));
  };
  std::string row;
  if (!std::getline(rows, row) || !row.starts_with("case,seed,")) refuse();
  header_ = row + '\n';
  const auto read_row = [&] { return std::getline(rows, row) && !rows.eof(); };
  bool has_row = read_row();
  // A seed has one line for each of its rounds, and one for each further victim: names hold no line ends.
  for (const CaseSummary& result : summary.cases) {
    for (const SeedFigures& played : result.per_seed) {
      AtomicFile copy(piece(result.index, played.seed));
      for (double left = find_figure(played.metrics, "rounds").value_or(0); left > 0; --left) {
        if (!has_row) refuse();
        do {
          copy.stream() << row << '\n';
          has_row = read_row();
        } while (has_row && is_further_victim(header_, row));
      }
      copy.commit();
    }
  }
  if (has_row || !row.empty()) refuse();
}

void ShotSpool::write_shots(const std::filesystem::path& folder, const Summary& summary) const {
  AtomicFile file(folder / "shots.csv");
  file.stream() << header_;
  for (const CaseSummary& result : summary.cases) {
    for (const SeedFigures& played : result.per_seed) {
      read_in_pieces(piece(result.index, played.seed), [&](std::string_view rows) { file.stream() << rows; });
    }
  }
  file.commit();
}

void ShotWriter::round_scored(const RoundRecord& /*round*/, const ShotRow& verdict) {
  row_.clear();
  append_shot_row(row_, case_id_, verdict);
  file_.stream() << row_;
}

}  // namespace fairshot::harness
