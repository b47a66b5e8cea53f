// What every report says about results, in plain text.
#pragma once

#include <span>

#include "compare/results/summary.hpp"
#include "text/table.hpp"

namespace fairshot::reports {

/// With the decimals that the metric deserves, or "-" if it was not measured.
std::string figure_text(const harness::Figures& figures, std::string_view metric);
/// As "99.41 to 99.73", or empty.
std::string interval_text(const harness::Measured& measured, std::string_view metric);

/// As "3 seeds".
std::string counted(std::size_t count, std::string_view noun);
/// As "1 of 12 cases failed."
std::string verdict_text(const harness::Summary& summary);

struct Failure {
  std::string what;
  std::string reproduce;  ///< A shell command, if there is one.
};
std::vector<Failure> failures_of(const harness::CaseSummary& result);

/// The main figures of some cases, a row at a time. `score` always stands with both sides' agreement and the ghost
/// distance, since it weighs them by a chosen tolerance.
class ScoreTable {
 public:
  ScoreTable(std::string label_title, std::span<const harness::CaseSummary> cases);

  /// Adds a row for the case and, if it has several groups, one for each, labelled with `group_prefix` and its name.
  void add(const harness::CaseSummary& result, const std::string& label, const std::string& group_prefix);
  void add_heading(std::string text) { table_.rows.push_back({std::move(text)}); }
  const Table& table() const { return table_; }

 private:
  void add_row(const harness::Measured& measured, const std::string& label, bool is_group);

  std::vector<std::string_view> metrics_;
  bool has_intervals_;
  Table table_;
};

bool is_one_scenario(std::span<const harness::CaseSummary> cases);

/// Each different link among the cases, as achieved in the first case that has it, beside what was requested.
Table link_table(std::span<const harness::CaseSummary> cases);

}  // namespace fairshot::reports
