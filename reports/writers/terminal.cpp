#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "messages/text.hpp"
#include "score/scoring/tally.hpp"
#include "text/wording.hpp"
#include "writers/results.hpp"

namespace fairshot::reports {
namespace {

using TableCases = std::span<const harness::CaseSummary>;

/// The name, and what all of the cases share.
std::string scenario_title(TableCases cases) {
  std::string title = is_one_scenario(cases) ? cases.front().name : counted(cases.size(), "scenario");
  const char* separator = ": ";
  const auto add_if_shared = [&](auto&& fact_of) {
    const std::string fact = fact_of(cases.front());
    if (fact.empty() || !std::all_of(cases.begin(), cases.end(), [&](auto& c) { return fact_of(c) == fact; })) return;
    title += std::exchange(separator, ", ") + fact;
  };
  add_if_shared([](auto& result) { return result.game; });
  add_if_shared([](auto& result) { return result.policy; });
  add_if_shared([](auto& result) { return result.clients.empty() ? "" : counted(result.clients.size(), "client"); });
  add_if_shared([](auto& result) { return counted(result.per_seed.size(), "seed"); });
  add_if_shared([](auto& result) { return result.duration_s > 0 ? fmt::format("{} s each", result.duration_s) : ""; });
  return printable(title);
}

/// The swept key that changes most often from one case to the next. It labels the rows, and the others head them.
std::string row_key(TableCases cases) {
  std::map<std::string, int> changes;
  std::map<std::string, std::string> last;
  for (const harness::CaseSummary& result : cases) {
    for (const auto& [key, json] : result.parameters) changes[key] += std::exchange(last[key], json) != json ? 1 : 0;
  }
  const auto most =
      std::max_element(changes.rbegin(), changes.rend(), [](auto& a, auto& b) { return a.second < b.second; });
  return most == changes.rend() || cases.size() == 1 ? "" : most->first;
}

Table scores_of(TableCases cases) {
  const std::string key = row_key(cases);
  // The last part is enough: "policy", "rtt_ms".
  ScoreTable scores(key.substr(key.rfind('.') + 1), cases);
  std::string last_heading;
  for (const harness::CaseSummary& result : cases) {
    std::string heading, label = result.parameters.empty() ? result.id : result.name;
    for (const harness::CaseParameter& parameter : result.parameters) {
      if (parameter.key == key) {
        label = parameter_text(parameter);
      } else {
        heading += fmt::format("{}{} = {}", heading.empty() ? "" : ", ", parameter.key, parameter_text(parameter));
      }
    }
    if (std::exchange(last_heading, heading) != heading) scores.add_heading(heading);
    const std::string indent = heading.empty() ? "" : "  ";
    scores.add(result, indent + label, indent + "  ");
  }
  return scores.table();
}

/// A lone case leaves room for all that is known about it.
std::string details_of(const harness::CaseSummary& result) {
  Table figures{{{"metric", Table::Align::left}, {"value"}, {result.intervals.empty() ? "" : "95% interval"}}};
  for (const harness::Metric& metric : harness::metrics()) {
    if (!result.metrics.contains(metric.name)) continue;
    figures.rows.push_back(
        {std::string(metric.name), figure_text(result.metrics, metric.name), interval_text(result, metric.name)});
  }
  Table causes{{{"cause", Table::Align::left}, {"unfair rounds"}, {"", Table::Align::left}}};
  for (const auto& [name, explanation] : harness::cause_texts) {
    if (const auto found = result.causes.find(name); found != result.causes.end()) {
      causes.rows.push_back({std::string(name), std::to_string(found->second), std::string(explanation)});
    }
  }
  return terminal_text(figures) + "\n" + (causes.rows.empty() ? "" : terminal_text(causes) + "\n");
}

std::string failure_lines(const harness::CaseSummary& result, std::string_view program) {
  std::string text;
  for (const auto& [what, reproduce] : failures_of(result)) {
    text += fmt::format("FAILED {}: {}\n", result.id, what);
    if (reproduce.empty()) continue;
    // A game's own program, which runs the command as a library, is named in full already.
    const bool is_ours = reproduce.starts_with("fairshot ");
    text += fmt::format("  {}\n", is_ours ? shell_word(program) + reproduce.substr(reproduce.find(' ')) : reproduce);
  }
  return printable(text);
}

}  // namespace

std::string terminal_report(const harness::Summary& summary, std::string_view program) {
  std::string text;
  for (auto first = summary.cases.begin(); first != summary.cases.end();) {
    // A table holds one sweep, or neighbouring scenarios that have none.
    const auto last = std::find_if(first, summary.cases.end(), [&](auto& other) {
      return first->parameters.empty() ? !other.parameters.empty() : other.name != first->name;
    });
    const TableCases cases(first, last);
    text += scenario_title(cases) + "\n\n" + terminal_text(scores_of(cases)) + "\n";
    if (const Table links = link_table(cases); !links.rows.empty()) text += terminal_text(links) + "\n";
    first = last;
  }
  if (summary.cases.size() == 1) text += details_of(summary.cases.front());
  for (const harness::CaseSummary& result : summary.cases) text += failure_lines(result, program);
  return text + verdict_text(summary) + "\n";
}

}  // namespace fairshot::reports
