#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "messages/text.hpp"
#include "network/traces/trace.hpp"

namespace fairshot::cli {
namespace {

using harness::Trace;

nlohmann::ordered_json trace_json(const Trace& trace) {
  // To the nanosecond, which hides what a change of unit leaves in the last digits.
  const auto tidy = [](double ms) { return std::round(ms * 1e6) / 1e6; };
  nlohmann::ordered_json json{{"format", trace.format}};
  if (trace.kind == Trace::Kind::capacity) {
    const harness::CapacityFigures figures = capacity_figures(trace);
    json["duration_s"] = figures.duration_s;
    json["mean_mbps"] = figures.mean_mbps;
    json["longest_gap_ms"] = figures.longest_gap_ms;
  } else {
    const harness::DelayFigures figures = delay_figures(trace);
    const std::string delay = trace.kind == Trace::Kind::one_way ? "one_way" : "rtt";
    json["probes"] = trace.delays_ms.size();
    json["answered"] = figures.answered;
    json["loss"] = figures.loss;
    json["longest_loss_run"] = figures.longest_loss_run;
    json["duration_s"] = tidy(figures.duration_s);
    json["outage_s"] = tidy(figures.outage_s);
    json["longest_outage_s"] = tidy(figures.longest_outage_s);
    json[delay + "_p50_ms"] = tidy(figures.p50_ms);
    json[delay + "_p95_ms"] = tidy(figures.p95_ms);
    json[delay + "_p99_ms"] = tidy(figures.p99_ms);
    json[delay + "_max_ms"] = tidy(figures.max_ms);
    json["interval_ms"] = tidy(trace.interval_ms);
    json["interval_assumed"] = trace.interval_assumed;
    json["evenly_spaced"] = trace.spans_ms.empty();
  }
  json["notes"] = nlohmann::ordered_json::array();
  for (const std::string& note : trace.notes) json["notes"].push_back(valid_utf8(note));
  return json;
}

std::string trace_text(const Trace& trace) {
  std::string text;
  const auto row = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{:<10}{}\n", name, value);
  };
  row("format", trace.format);
  if (trace.kind == Trace::Kind::capacity) {
    const harness::CapacityFigures figures = capacity_figures(trace);
    row("length", fmt::format("{:.1f} s", figures.duration_s));
    row("capacity",
        fmt::format("{:.2f} Mbit/s on average, and none for up to {} ms", figures.mean_mbps, figures.longest_gap_ms));
  } else {
    const harness::DelayFigures figures = delay_figures(trace);
    row("probes", fmt::format("{}, of which {} answered", trace.delays_ms.size(), figures.answered));
    row("interval", fmt::format("{:.{}g} ms{}{}", trace.interval_ms, trace.interval_ms < 9999 ? 4 : 8,
                                trace.spans_ms.empty() ? "" : " as a rule, and each probe keeps its own time",
                                trace.interval_assumed ? " (assumed; trace_interval_ms sets another)" : ""));
    row("length", fmt::format("{:.1f} s", figures.duration_s));
    row("loss", fmt::format("{:.2f}%, at most {} in a row", 100 * figures.loss, figures.longest_loss_run));
    if (figures.loss > 0) {
      row("outage",
          fmt::format("{:.1f} s in all, and {:.1f} s at the longest", figures.outage_s, figures.longest_outage_s));
    }
    row(trace.kind == Trace::Kind::one_way ? "one way" : "RTT",
        fmt::format("p50 {:.5g} ms, p95 {:.5g} ms, p99 {:.5g} ms, max {:.6g} ms", figures.p50_ms, figures.p95_ms,
                    figures.p99_ms, figures.max_ms));
    if (trace.kind == Trace::Kind::delay) {
      row("note", "the delays are round trips as a link's trace, and one way as the trace of its up or down");
    }
  }
  for (const std::string& note : trace.notes) row("note", note);
  return printable(text);
}

}  // namespace

int trace_command(const Arguments& arguments) {
  std::string file;
  bool json = false;
  harness::TraceOptions options;
  CommandLine line("trace FILE [--column NAME] [--unit UNIT] [--host HOST] [--json]",
                   "Shows what Fairshot understands of a log of ping, fping or irtt, a Mahimahi trace, or a table or\n"
                   "list of delays. A link takes the same options, as trace_column, trace_unit and so on.");
  line.positional("FILE", file)
      .text("column", "NAME", options.column, "a table's column of delays, or its number if there is no header")
      .text("unit", "UNIT", options.unit, "the unit of those delays: ns, us, ms or s")
      .text("host", "HOST", options.host, "the host to read, of a file that has several, or all")
      .text("gaps", "KIND", options.gaps, "what a table's missing rows and empty cells are: loss or ignore")
      .number("interval", "MS", options.interval_ms, 0.001, 3'600'000,
              "the time between probes, in place of the file's")
      .flag("json", json, "print JSON");
  if (!line.parse(arguments)) return exit_fine;
  const Trace trace = harness::read_trace(file, options);
  std::cout << (json ? trace_json(trace).dump(2) + "\n" : trace_text(trace));
  return exit_fine;
}

}  // namespace fairshot::cli
