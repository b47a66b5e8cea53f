#include <fmt/format.h>

#include "score/scoring/tally.hpp"
#include "text/wording.hpp"
#include "writers/results.hpp"

namespace fairshot::reports {

std::string markdown_report(const harness::Summary& summary) {
  std::string text = fmt::format("## Fairshot\n\n**{}**\n\n", verdict_text(summary));
  ScoreTable scores("case", summary.cases);
  for (const harness::CaseSummary& result : summary.cases) {
    scores.add(result, result.id, "↳ ");
    for (const Failure& failure : failures_of(result)) {
      text += fmt::format("Failed: {}: {}\n\n", markdown_escaped(result.id), markdown_escaped(failure.what));
      if (!failure.reproduce.empty()) text += markdown_commands(failure.reproduce) + "\n";
    }
  }
  text += markdown_text(scores.table()) + "\n";
  if (const Table links = link_table(summary.cases); !links.rows.empty()) text += markdown_text(links) + "\n";
  for (const Table::Column& column : scores.table().columns) {
    if (const harness::Metric* metric = harness::find_metric(column.title)) {
      text += fmt::format("- `{}`: {}\n", metric->name, markdown_escaped(metric->explanation));
    } else if (column.title == "+/-") {
      text += "- `+/-`: the score's 95% interval, from how the seeds differ\n";
    }
  }
  return text;
}

}  // namespace fairshot::reports
