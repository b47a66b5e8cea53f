#include "describe/scenario/motion_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "common/files.hpp"
#include "messages/errors.hpp"
#include "score/logs/csv_cells.hpp"
#include "score/logs/csv_rows.hpp"

namespace fairshot::harness {
namespace {

/// Nobody on foot is this fast, so a clip that is has other units.
constexpr double max_clip_speed_mps = 100;
/// A longer gap leaves nothing to follow, and is what times in milliseconds look like.
constexpr double max_sample_gap_s = 2;
constexpr double max_motion_figure = 1e12;

class MotionReader {
 public:
  explicit MotionReader(const std::string& source) : source_(source) {}

  static bool is_header(const CsvRow& row) {
    return std::ranges::count_if(row.cells, [](std::string_view cell) { return column_of(cell).has_value(); }) >= 2;
  }

  void take(const CsvRow& row) {
    if (header_cells_ == 0) return take_header(row);
    // Files that were put end to end repeat their header.
    if (column_of(cell(row, t_s)) == t_s) return;
    const auto extra = row.cells.subspan(std::min(header_cells_, row.cells.size()));
    if (!std::ranges::all_of(extra, &std::string_view::empty)) {
      refuse(row.line, fmt::format("the row has {} cells, and the header has {}", row.cells.size(), header_cells_));
    }
    if (++samples_ > max_motion_samples) refuse(row.line, fmt::format("over the limit of {} rows", max_motion_samples));
    const std::string_view name = cell(row, clip);
    if (name.empty()) refuse(row.line, "the row has no clip");
    MotionSample sample{number(row, t_s), {number(row, x_m), number(row, y_m), 0}};
    if (!cell(row, vx_mps).empty() || !cell(row, vy_mps).empty()) {
      sample.velocity_mps = {number(row, vx_mps), number(row, vy_mps), 0};
    }
    const auto [place, is_new] = places_.try_emplace(std::string(name), clips_.size());
    if (is_new) clips_.emplace_back();
    clips_[place->second].push_back({sample, row.line});
  }

  std::vector<MotionClip> finish() {
    std::vector<MotionClip> clips;
    for (std::vector<Row>& rows : clips_) {
      MotionClip samples = in_order(std::move(rows));
      if (samples.size() >= 2) clips.push_back(std::move(samples));
    }
    if (clips.empty()) throw InputError(source_ + ": no clip has two rows or more");
    return clips;
  }

 private:
  enum Column : std::uint8_t { clip, t_s, x_m, y_m, vx_mps, vy_mps };
  static constexpr std::array<std::string_view, 6> titles = {"clip", "t_s", "x_m", "y_m", "vx_mps", "vy_mps"};

  struct Row {
    MotionSample sample;
    std::uint64_t line = 0;
  };

  static std::optional<Column> column_of(std::string_view title) {
    if (title.empty() || title.front() == '-' || (title.front() >= '0' && title.front() <= '9')) return std::nullopt;
    const auto* found = std::ranges::find(titles, column_key(title), column_key);
    return found == titles.end() ? std::nullopt : std::optional(static_cast<Column>(found - titles.begin()));
  }

  [[noreturn]] void refuse(std::uint64_t line, const std::string& complaint) const {
    throw InputError(fmt::format("{}:{}: {}", source_, line, complaint));
  }

  void take_header(const CsvRow& row) {
    header_cells_ = row.cells.size();
    for (std::size_t place = 0; place < row.cells.size(); ++place) {
      const std::optional<Column> column = column_of(row.cells[place]);
      if (column && std::exchange(columns_[*column], place)) {
        refuse(row.line, fmt::format("there are two columns named {}", titles[*column]));
      }
    }
    const Column last_needed = columns_[vx_mps] || columns_[vy_mps] ? vy_mps : y_m;
    for (std::size_t column = 0; column <= last_needed; ++column) {
      if (!columns_[column]) refuse(row.line, fmt::format("there is no column named {}", titles[column]));
    }
  }

  std::string_view cell(const CsvRow& row, Column column) const {
    const std::size_t place = columns_[column].value_or(row.cells.size());
    return place < row.cells.size() ? without_padding(row.cells[place]) : std::string_view();
  }

  double number(const CsvRow& row, Column column) const {
    const std::optional<double> value = real_in_cell(cell(row, column), row.separator);
    if (value && std::abs(*value) <= max_motion_figure) return *value;
    refuse(row.line, fmt::format("{} must be a number, not '{}'", titles[column], cell(row, column).substr(0, 80)));
  }

  MotionClip in_order(std::vector<Row> rows) const {
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.sample.t_s; });
    MotionClip samples{rows.front().sample};
    double path_m = 0;
    for (const auto& [sample, line] : std::span(rows).subspan(1)) {
      const double gap_s = sample.t_s - samples.back().t_s, step_m = length(sample.position - samples.back().position);
      if (gap_s == 0 && step_m == 0) continue;
      if (gap_s == 0) refuse(line, fmt::format("this clip is in two places at t_s = {}", sample.t_s));
      if (gap_s > max_sample_gap_s) {
        refuse(line, fmt::format("t_s is {:g} after the row before, and may be {} at most: give seconds, and start a "
                                 "new clip after a gap",
                                 gap_s, max_sample_gap_s));
      }
      path_m += step_m;
      samples.push_back(sample);
    }
    if (path_m > max_clip_speed_mps * (samples.back().t_s - samples.front().t_s)) {
      refuse(rows.front().line, fmt::format("this clip moves at over {} m/s: give metres", max_clip_speed_mps));
    }
    return samples;
  }

  const std::string& source_;
  std::array<std::optional<std::size_t>, titles.size()> columns_;
  std::size_t header_cells_ = 0, samples_ = 0;
  std::map<std::string, std::size_t> places_;
  std::vector<std::vector<Row>> clips_;
};

}  // namespace

std::vector<MotionClip> parse_motion(std::istream& bytes, const std::string& source) {
  MotionReader reader(source);
  if (!read_csv_rows(bytes, source, MotionReader::is_header, [&](const CsvRow& row) { reader.take(row); })) {
    throw InputError(source + ": there is no header with the columns clip, t_s, x_m and y_m");
  }
  return reader.finish();
}

std::vector<MotionClip> read_motion_file(const std::filesystem::path& path) {
  std::istringstream bytes(read_file(path, max_motion_bytes));
  return parse_motion(bytes, path.string());
}

}  // namespace fairshot::harness
