#include "network/traces/trace.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/decode_text.hpp"
#include "common/files.hpp"
#include "messages/errors.hpp"
#include "network/traces/formats.hpp"

namespace fairshot::harness {
namespace {

std::string gunzip(std::string_view bytes, const std::string& name) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()), .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string unpacked;
  for (std::array<char, 1 << 16> piece{}; unpacked.size() <= max_trace_bytes;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) throw InputError(name + ": the gzip file is damaged or cut short");
    unpacked.append(piece.data(), piece.size() - stream.avail_out);
    if (status == Z_STREAM_END && stream.avail_in == 0) return unpacked;
    if (status == Z_STREAM_END) inflateReset(&stream);
  }
  throw InputError(fmt::format("{}: unpacked, the file is over the limit of {} bytes", name, max_trace_bytes));
}

void check_options(const TraceOptions& options, const std::string& name) {
  if (!options.unit.empty() && !time_unit_ms(options.unit)) {
    throw InputError(fmt::format("{}: {} must be ns, us, ms or s, not '{}'", name, option_names("unit"), options.unit));
  }
  if (!options.gaps.empty() && options.gaps != "loss" && options.gaps != "ignore") {
    throw InputError(fmt::format("{}: {} must be loss or ignore, not '{}'", name, option_names("gaps"), options.gaps));
  }
}

Trace read_any_format(std::string_view text, const std::string& name, const TraceOptions& options) {
  if (text.empty()) throw InputError(name + ": the file is empty");
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(name + ": the file is not text in UTF-8, or in UTF-16 with a byte-order mark");
  }
  static const Pattern json_object(R"(^\s*\{)");
  if (json_object.finds(text)) return read_irtt(text, name);
  // A log that was saved from a terminal may be coloured.
  static const RE2 colour(R"(\x1b\[[\d;]*[mK])", RE2::Latin1);
  std::string plain(text.find('\x1b') == std::string_view::npos ? "" : text);
  if (RE2::GlobalReplace(&plain, colour, "") > 0) text = plain;
  const TraceLines lines(text, name);
  TraceLines ahead = lines;
  for (int count = 0; count < 1000 && options.column.empty() && ahead.next(); ++count) {
    if (is_numbered_ping_line(ahead.line())) return read_numbered_ping(lines, options);
    if (is_windows_ping_line(ahead.line())) return read_windows_ping(lines, options);
  }
  return read_table(lines, options);
}

}  // namespace

Trace parse_trace(std::string_view bytes, const std::string& name, const TraceOptions& options) {
  check_options(options, name);
  const std::string unpacked = bytes.starts_with("\x1f\x8b") ? gunzip(bytes, name) : "";
  TextDecoder decoder(name);
  Trace trace = read_any_format(decoder.decode(unpacked.empty() ? bytes : unpacked), name, options);
  if (trace.kind == Trace::Kind::capacity) return trace;
  if (std::ranges::all_of(trace.delays_ms, [](double delay_ms) { return delay_ms == lost_probe; })) {
    throw InputError(name + ": no probe was answered, so there is no delay to replay");
  }
  if (options.interval_ms) {
    trace.interval_ms = *options.interval_ms;
    trace.interval_assumed = false;
    trace.spans_ms.clear();
  }
  return trace;
}

Trace read_trace(const std::filesystem::path& path, const TraceOptions& options) {
  return parse_trace(read_file(path, max_trace_bytes), path.string(), options);
}

DelayFigures delay_figures(const Trace& trace) {
  DelayFigures figures;
  std::vector<double> answers;
  std::size_t run = 0;
  double run_s = 0;
  for (std::size_t probe = 0; probe < trace.delays_ms.size(); ++probe) {
    const bool lost = trace.delays_ms[probe] == lost_probe;
    const double span_s = trace.span_ms(probe) / 1000;
    run = lost ? run + 1 : 0;
    run_s = lost ? run_s + span_s : 0;
    figures.duration_s += span_s;
    figures.outage_s += lost ? span_s : 0;
    figures.longest_loss_run = std::max(figures.longest_loss_run, run);
    figures.longest_outage_s = std::max(figures.longest_outage_s, run_s);
    if (!lost) answers.push_back(trace.delays_ms[probe]);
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
