#include "compare/results/limits.hpp"

#include <algorithm>
#include <cmath>

#include "compare/results/case_totals.hpp"

namespace fairshot::harness {
namespace {

/// How far outside the limit a value lies. Negative inside.
double excess(const Limit& limit, double value) {
  return std::max(limit.min.value_or(-HUGE_VAL) - value, value - limit.max.value_or(HUGE_VAL));
}

/// Of the seeds or clients that have the metric. Null if none has.
template <class Item>
const Item* worst_of(const std::vector<Item>& items, const Limit& limit) {
  const Item* worst = nullptr;
  double most = -HUGE_VAL;
  for (const Item& item : items) {
    const std::optional<double> value = find_figure(item.metrics, limit.metric);
    if (value && excess(limit, *value) > most) {
      most = excess(limit, *value);
      worst = &item;
    }
  }
  return worst;
}

/// A client whose lack of a figure of rounds may hide the worst play of all: it landed no hit that it saw, or its log
/// gives no score. A group that never fires is there to be shot at, and a cheat's hits are the server's to refuse.
const ClientSummary* unmeasured_shooter(const CaseSummary& result, std::string_view metric) {
  for (const ClientSummary& client : result.clients) {
    const bool has_hits = find_figure(client.metrics, "agreement") > 0.0;
    if (find_figure(client.metrics, metric) || (has_hits && !metric.starts_with("score"))) continue;
    const auto group = std::ranges::find(result.groups, client.group, &GroupSummary::name);
    if (group->cheat.empty() && find_figure(group->metrics, "rounds") > 0.0) return &client;
  }
  return nullptr;
}

bool is_nearer_max(const Limit& limit, double value) { return limit.max && excess(limit, value) == value - *limit.max; }

LimitVerdict verdict_on(const Limit& limit, const CaseTotals& totals, const CaseSummary& result) {
  LimitVerdict verdict{.scope = "all", .metric = limit.metric, .min = limit.min, .max = limit.max};
  if (!result.per_seed.empty()) verdict.worst_seed = result.per_seed.front().seed;
  if (limit.scope == Limit::Scope::worst_client) {
    verdict.scope = "worst client";
    const ClientSummary* unmeasured = unmeasured_shooter(result, limit.metric);
    if (unmeasured != nullptr && totals.has_figure_of_rounds(limit.metric)) {
      verdict.client = unmeasured->client;
    } else if (const ClientSummary* client = worst_of(result.clients, limit)) {
      verdict.client = client->client;
      verdict.value = find_figure(client->metrics, limit.metric);
      verdict.worst_seed = totals.extreme_seed(client->client, limit.metric, is_nearer_max(limit, *verdict.value))
                               .value_or(verdict.worst_seed);
    }
  } else {
    const Measured* measured = &result;
    if (limit.scope == Limit::Scope::group) {
      measured = &result.groups.at(limit.group);
      verdict.scope = "group " + result.groups[limit.group].name;
    }
    verdict.value = find_figure(measured->metrics, limit.metric);
    // Of a range, the seed that is furthest out on the side where the whole lies.
    Limit side = limit;
    if (verdict.value) (is_nearer_max(limit, *verdict.value) ? side.min : side.max).reset();
    if (const SeedFigures* seed = worst_of(measured->per_seed, side)) verdict.worst_seed = seed->seed;
  }
  verdict.passed = verdict.value && excess(limit, *verdict.value) <= 0;
  if (!verdict.passed) verdict.reproduce = command_for_seed(result, verdict.worst_seed);
  return verdict;
}

}  // namespace

void check_limits(const std::vector<Limit>& limits, const CaseTotals& totals, CaseSummary& result) {
  for (const Limit& limit : limits) {
    result.limits.push_back(verdict_on(limit, totals, result));
    result.passed = result.passed && result.limits.back().passed;
  }
}

}  // namespace fairshot::harness
