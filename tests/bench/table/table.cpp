#include "bench/table/table.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "bench/table/rows.hpp"
#include "compare/results/summary.hpp"

namespace fairshot::bench {
namespace {

std::multimap<Topic, Row>& declared_rows() {
  static std::multimap<Topic, Row> rows;
  return rows;
}

/// At least three significant digits, with commas between thousands.
std::string table_number(double value) {
  const double size = std::abs(value);
  if (size < 999.5 || !std::isfinite(size)) return fmt::format("{:.3g}", value);
  std::string digits = fmt::format("{:.0f}", size);
  for (std::size_t place = digits.size(); place > 3;) digits.insert(place -= 3, ",");
  return (value < 0 ? "-" : "") + digits;
}

std::string with_unit(double value, const std::string& unit) {
  return table_number(value) + (unit.empty() ? "" : " ") + unit;
}

double value_of(const Figure& figure, const Measured& measured) {
  if (figure.benchmark.empty()) return figure.scale;
  const auto run = measured.find(figure.benchmark);
  if (run == measured.end() || !run->second.contains(figure.counter)) {
    throw std::runtime_error(fmt::format("a row needs {} from {}, which gave none", figure.counter, figure.benchmark));
  }
  return run->second.at(figure.counter) * figure.scale;
}

bool has_run(const Row& row, const Measured& measured) {
  const auto ran = [&](const Figure& each) { return each.benchmark.empty() || measured.contains(each.benchmark); };
  return ran(row.ours) && std::ranges::all_of(row.beside, ran, &Beside::figure);
}

std::string markdown_row(const Row& row, const Measured& measured) {
  const double ours = value_of(row.ours, measured);
  double greatest = 0;
  std::string beside, target, met;
  for (const Beside& other : row.beside) {
    const double value = value_of(other.figure, measured);
    greatest = std::max(greatest, value);
    beside += fmt::format("{}{}: {}", beside.empty() ? "" : "; ", other.name, table_number(value));
  }
  const double ratio = ours / greatest;
  if (row.target) {
    const auto [of_ratio, is_most, limit] = *row.target;
    const double judged = of_ratio ? ratio : ours;
    target = fmt::format("{}{} {}", of_ratio ? "ratio " : "", is_most ? "≤" : "≥", table_number(limit));
    met = (is_most ? judged <= limit : judged >= limit) ? "yes" : "**no**";
  }
  return fmt::format("| {} | {} | {} | {} | {} | {} |\n", row.measure, with_unit(ours, row.unit), beside,
                     greatest > 0 ? table_number(ratio) : "", target, met);
}

/// The rest of the first line of a system file that starts with `key`.
std::string system_fact(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    std::erase(line, '"');
    return line.substr(std::min(line.find_first_not_of("\t :=", key.size()), line.size()));
  }
  return "unknown";
}

std::string machine_line() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  return fmt::format("{}, {} cores at {:.2f} GHz, {}; {}; compiler {}; load average {:.1f} at the start.\n",
                     system_fact("/proc/cpuinfo", "model name"), cpu.num_cpus, cpu.cycles_per_second / 1e9,
                     hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()),
                     system_fact("/etc/os-release", "PRETTY_NAME"), harness::new_summary().toolchain,
                     cpu.load_avg.empty() ? 0 : cpu.load_avg.front());
}

}  // namespace

Rows::Rows(Topic topic, const std::vector<Row>& rows) {
  for (const Row& row : rows) declared_rows().emplace(topic, row);
}

std::string markdown_table(const Measured& measured, bool whole) {
  std::string table =
      machine_line() + "\n| Measure | Ours | Beside | Ratio | Target | Met |\n|---|---|---|---|---|---|\n";
  for (const auto& [topic, row] : declared_rows()) {
    if (whole || has_run(row, measured)) table += markdown_row(row, measured);
  }
  return table;
}

}  // namespace fairshot::bench
