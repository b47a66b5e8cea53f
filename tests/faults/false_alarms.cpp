// How often the gate fails unchanged code: it judges random draws from a pool of seeds that one build played.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <span>
#include <stdexcept>

#include "compare/gate/gate.hpp"

namespace fairshot::harness {
namespace {

/// Gives `drawn` other seeds of the pool, as many as it has. Cases take the same seeds, as they do in a real run.
/// They are drawn two at a time, so that a mirrored pair stays one.
void redraw(Summary& drawn, const Summary& pool, std::span<const std::size_t> places) {
  const auto fill = [&](Measured& to, const Measured& from) {
    for (std::size_t i = 0; i < to.per_seed.size(); ++i) to.per_seed[i] = from.per_seed.at(2 * places[i / 2] + i % 2);
  };
  for (std::size_t index = 0; index < drawn.cases.size(); ++index) {
    CaseSummary& result = drawn.cases[index];
    fill(result, pool.cases.at(index));
    for (std::size_t group = 0; group < result.groups.size(); ++group) {
      fill(result.groups[group], pool.cases[index].groups.at(group));
    }
  }
}

/// Prints the rate and what raised each alarm. True if the rate is within the gate's budget.
bool measure_false_alarms(const Summary& committed, const Summary& pool, bool redraw_baseline, int trials) {
  std::vector<std::size_t> places(pool.cases.at(0).per_seed.size() / 2);
  std::iota(places.begin(), places.end(), 0);
  const std::size_t half = places.size() / 2;
  for (const CaseSummary& result : committed.cases) {
    if (result.per_seed.size() > 2 * half) throw std::runtime_error("the pool needs twice the seeds of " + result.id);
  }

  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the measurement must repeat.
  Summary baseline = committed, current = committed;
  std::map<std::string, int> reasons;
  int alarms = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::shuffle(places.begin(), places.end(), random);
    redraw(current, pool, places);
    if (redraw_baseline) redraw(baseline, pool, std::span(places).subspan(half));
    const GateResult result = run_gate(baseline, current);
    if (result.passed()) continue;
    ++alarms;
    for (const GateCase& judged : result.cases) {
      if (judged.verdict == GateVerdict::pass) continue;
      const std::string what = judged.reasons.empty()
                                   ? threshold_key(judged.checks[0].metric, judged.checks[0].worst_client)
                                   : judged.reasons[0];
      ++reasons[fmt::format("{}, {}: {}", judged.id, what, verdict_name(judged.verdict))];
    }
  }
  fmt::print("Against {}: {} of {} draws from {} seeds failed ({:.2f}%)\n",
             redraw_baseline ? "another draw" : "the baseline", alarms, trials, 2 * places.size(),
             100.0 * alarms / trials);
  for (const auto& [reason, count] : reasons) fmt::print("{:7}  {}\n", count, reason);
  return alarms <= Thresholds().false_alarm_rate * trials;
}

}  // namespace
}  // namespace fairshot::harness

int main(int count, char** arguments) try {
  using namespace fairshot::harness;
  if (count != 3 && count != 4) throw std::runtime_error("usage: false_alarms BASELINE.json POOL [DRAWS]");
  const int trials = count == 4 ? std::stoi(arguments[3]) : 10'000;
  const Summary baseline = read_summary(arguments[1]), pool = read_summary(arguments[2]);
  const auto conditions = &CaseSummary::conditions;
  if (!std::ranges::equal(baseline.cases, pool.cases, {}, conditions, conditions)) {
    throw std::runtime_error("the pool and the baseline have different cases");
  }
  const bool any_baseline = measure_false_alarms(baseline, pool, true, trials);
  const bool this_baseline = measure_false_alarms(baseline, pool, false, trials);
  return any_baseline && this_baseline ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "false_alarms: {}\n", error.what());
  return 2;
}
