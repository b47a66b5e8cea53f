#include "network/traces/timed_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "messages/errors.hpp"
#include "network/traces/formats.hpp"

namespace fairshot::harness {
namespace {

/// How unevenly the rows are spaced, if each was stamped `delay_share` of its delay after it was sent.
double roughness_s(const std::vector<TimedRow>& rows, double delay_share) {
  const auto at_s = [&](std::size_t row) { return rows[row].at_s - delay_share * rows[row].delay_ms / 1000; };
  if (rows.size() < 3) return 0;
  std::vector<double> changes_s;
  for (std::size_t i = 2; i < rows.size(); ++i) changes_s.push_back(std::abs(at_s(i) - 2 * at_s(i - 1) + at_s(i - 2)));
  return quantile(std::move(changes_s), 0.25);
}

/// The usual step from row to row, and the shortest gap in which rows are missing.
struct Cadence {
  double step_s, least_gap_s;
  double tick_s;  ///< The part of a gap that a row before it accounts for.
};

Cadence cadence_of(const std::vector<double>& gaps_s, double ties) {
  const auto count = static_cast<double>(gaps_s.size());
  const double median_s = quantile(gaps_s, 0.5);
  // Stamps coarser than the pace show only a silence that skips one of their ticks.
  if (ties > count / 9) return {median_s * (count + 1) / (count + ties + 1), 1.5 * median_s, median_s};
  const double short_s = quantile(gaps_s, 0.25);
  double sum_s = 0, singles = 0;
  for (const double gap_s : gaps_s) {
    if (std::abs(gap_s / short_s - 1) >= 0.5) continue;
    sum_s += gap_s;
    ++singles;
  }
  const double step_s = sum_s / singles;
  const auto near = [&](double steps, double within) {
    return static_cast<double>(
        std::ranges::count_if(gaps_s, [&](double s) { return std::abs(s / step_s - steps) < within; }));
  };
  const auto long_ones = static_cast<double>(std::ranges::count_if(gaps_s, [&](double s) { return s > 3.5 * step_s; }));
  // Lost rows leave whole steps. A sender that is merely late leaves a step and a half as often as two.
  const bool is_steady =
      near(1, 0.25) + near(2, 0.25) + near(3, 0.25) + long_ones >= 0.8 * count && 10 * near(1.5, 0.2) <= near(2, 0.2);
  return is_steady ? Cadence{step_s, 1.5 * step_s, step_s} : Cadence{median_s, 5 * quantile(gaps_s, 0.9), median_s};
}

/// The same gap time after time is a slower pace.
void excuse_slower_paces(std::vector<double>& missing) {
  constexpr std::ptrdiff_t least_repeats = 8;
  for (auto start = missing.begin(), end = start; start != missing.end(); start = end) {
    end = std::find_if(start, missing.end(), [&](double rows) { return rows != *start; });
    if (end - start >= least_repeats) std::fill(start, end, 0);
  }
}

/// A loop that takes a little over a second, stamped in whole seconds, skips one of them at regular times.
bool may_be_rounding(const std::vector<TimedRow>& rows, const std::vector<double>& missing, double step_s) {
  const auto on_tick = [&](const TimedRow& row) { return std::fmod(row.at_s, step_s) == 0; };
  if ((step_s != 1 && step_s != 60) || !std::ranges::all_of(rows, on_tick)) return false;
  std::vector<double> apart;
  for (auto skip = std::ranges::find(missing, 1), next = skip; skip != missing.end(); skip = next) {
    next = std::find(skip + 1, missing.end(), 1);
    if (next != missing.end()) apart.push_back(static_cast<double>(next - skip));
  }
  if (apart.size() < 2) return false;
  std::ranges::sort(apart);
  const double least = apart[apart.size() / 10], most = apart[apart.size() - 1 - apart.size() / 10];
  return most <= 1.5 * least + 1 && most * static_cast<double>(apart.size() + 3) >= static_cast<double>(rows.size());
}

}  // namespace

std::vector<TimedRow> timed_rows(const std::vector<double>& delays_ms, const std::vector<Stamp>& stamps) {
  std::vector<double> steps_s;
  for (std::size_t i = 1; i < stamps.size(); ++i) {
    steps_s.push_back((stamps[i].at_s - stamps[i - 1].at_s) /
                      static_cast<double>(stamps[i].probe - stamps[i - 1].probe));
  }
  const double step_s = quantile(std::move(steps_s), 0.5);
  std::vector<TimedRow> rows;
  rows.reserve(delays_ms.size());
  for (std::size_t row = 0, stamp = 0; row < delays_ms.size(); ++row) {
    if (stamp + 1 < stamps.size() && stamps[stamp + 1].probe == row) ++stamp;
    const double steps = static_cast<double>(row) - static_cast<double>(stamps[stamp].probe);
    rows.push_back({stamps[stamp].at_s + steps * step_s, delays_ms[row]});
  }
  return rows;
}

void order_rows(std::vector<TimedRow>& rows, const std::string& file) {
  if (rows.front().at_s > rows.back().at_s && std::ranges::is_sorted(rows, std::greater(), &TimedRow::at_s)) {
    std::ranges::reverse(rows);
  }
  // Many tools stamp a reply when it arrives, which shows in the stamps' following the delays.
  if (std::ranges::count(rows, lost_probe, &TimedRow::delay_ms) == 0 &&
      roughness_s(rows, 1) < roughness_s(rows, 0) / 2) {
    for (TimedRow& row : rows) row.at_s -= row.delay_ms / 1000;
  }
  // A late reply is sorted into its place. A clock that starts again, or is put far back, begins a new run.
  constexpr double latest_reply_s = 10;
  std::size_t runs = 0;
  for (auto start = rows.begin(), end = start; start != rows.end(); start = end) {
    end = std::adjacent_find(start, rows.end(), [&](const TimedRow& row, const TimedRow& next) {
      return next.at_s < row.at_s && (next.at_s == start->at_s || next.at_s < row.at_s - latest_reply_s);
    });
    if (end != rows.end()) ++end;
    std::ranges::stable_sort(start, end, {}, &TimedRow::at_s);
    if (++runs > 2 + rows.size() / 20) throw InputError(file + ": the times keep going back; sort the rows by them");
  }
}

void add_missing_rows(std::vector<TimedRow>& rows, bool is_certain, const std::string& file) {
  constexpr double longest_outage_s = 600;
  // Beside a marked loss, a gap is the wait for its timeout.
  const auto gap_after_s = [&](std::size_t row) {
    const bool is_marked = rows[row].delay_ms == lost_probe || rows[row + 1].delay_ms == lost_probe;
    return is_marked ? -1 : rows[row + 1].at_s - rows[row].at_s;
  };
  std::vector<double> gaps_s, missing(rows.size());
  double ties = 0;
  for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
    if (gap_after_s(row) > 1e-9) gaps_s.push_back(gap_after_s(row));
    ties += gap_after_s(row) == 0 ? 1 : 0;
  }
  if (gaps_s.empty()) return;
  const Cadence cadence = cadence_of(gaps_s, ties);
  for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
    const double gap_s = gap_after_s(row);
    const bool is_pause = !is_certain && gap_s > std::max(longest_outage_s, 20 * cadence.tick_s);
    if (gap_s > cadence.least_gap_s && !is_pause) missing[row] = std::round((gap_s - cadence.tick_s) / cadence.step_s);
  }
  if (!is_certain) excuse_slower_paces(missing);

  const double total = std::accumulate(missing.begin(), missing.end(), 0.0), given = static_cast<double>(rows.size());
  if (!is_certain && (total > 2 * given || may_be_rounding(rows, missing, cadence.step_s))) {
    refuse_gaps(file, fmt::format("the times skip {} rows, which may be lost probes or ones never sent", total));
  }
  if (total + given > max_trace_samples) {
    throw InputError(
        fmt::format("{}: with its gaps, the trace is over the limit of {} samples", file, max_trace_samples));
  }
  std::vector<TimedRow> all;
  all.reserve(static_cast<std::size_t>(total + given));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    all.push_back(rows[row]);
    all.insert(all.end(), static_cast<std::size_t>(missing[row]), {rows[row].at_s, lost_probe});
  }
  rows = std::move(all);
}

}  // namespace fairshot::harness
