#include "harness/traces/trace.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/support/decode_text.hpp"
#include "harness/support/files.hpp"
#include "harness/support/input_error.hpp"
#include "harness/traces/formats.hpp"

namespace fairshot::harness {
namespace {

Trace read_any_format(std::string_view text, const std::string& name) {
  if (text.empty()) throw InputError(name + ": the file is empty");
  if (text.starts_with("\x1f\uFFFD")) throw InputError(name + ": the file is compressed; unpack it with gunzip first");
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(name + ": the file is not text in UTF-8, or in UTF-16 with a byte-order mark");
  }
  static const RE2 json_object(R"(^\s*\{)");
  if (RE2::PartialMatch(text, json_object)) return read_irtt(text, name);
  const TraceLines lines(text, name);
  if (std::optional<Trace> log = read_ping_log(lines)) return std::move(*log);
  return read_columns(lines);
}

}  // namespace

Trace parse_trace(std::string_view bytes, const std::string& name) {
  Trace trace = read_any_format(decode_text(bytes), name);
  const auto answered = [](double delay_ms) { return delay_ms != lost_probe; };
  if (trace.kind != Trace::Kind::capacity && std::none_of(trace.delays_ms.begin(), trace.delays_ms.end(), answered)) {
    throw InputError(name + ": no probe was answered, so there is no delay to replay");
  }
  return trace;
}

Trace read_trace(const std::filesystem::path& path) {
  return parse_trace(read_file(path, max_trace_bytes), path.string());
}

DelayFigures delay_figures(const Trace& trace) {
  DelayFigures figures;
  std::vector<double> answers;
  std::size_t run = 0;
  for (const double delay_ms : trace.delays_ms) {
    run = delay_ms == lost_probe ? run + 1 : 0;
    figures.longest_loss_run = std::max(figures.longest_loss_run, run);
    if (run == 0) answers.push_back(delay_ms);
  }
  std::sort(answers.begin(), answers.end());
  const auto percentile = [&](std::size_t percent) { return answers[(answers.size() * percent + 99) / 100 - 1]; };
  figures.answered = answers.size();
  figures.loss =
      static_cast<double>(trace.delays_ms.size() - answers.size()) / static_cast<double>(trace.delays_ms.size());
  figures.p50_ms = percentile(50);
  figures.p95_ms = percentile(95);
  figures.p99_ms = percentile(99);
  figures.max_ms = answers.back();
  return figures;
}

CapacityFigures capacity_figures(const Trace& trace) {
  CapacityFigures figures;
  figures.duration_s = trace.opportunities_ms.back() / 1000.0;
  figures.mean_mbps =
      static_cast<double>(trace.opportunities_ms.size() * opportunity_bytes) * 8e-6 / figures.duration_s;
  std::uint32_t previous_ms = 0;
  for (const std::uint32_t at_ms : trace.opportunities_ms) {
    figures.longest_gap_ms = std::max<double>(figures.longest_gap_ms, at_ms - previous_ms);
    previous_ms = at_ms;
  }
  return figures;
}

}  // namespace fairshot::harness
