#include "compare/results/case_totals.hpp"

#include <algorithm>
#include <cmath>

#include "compare/results/intervals.hpp"
#include "compare/results/worst_client.hpp"

namespace fairshot::harness {
namespace {

/// With 32 batches an interval is 4% wider than with one for each of endless seeds.
constexpr std::uint64_t max_seed_batches = 32;

Figures figures_of(const Tally& tally) {
  Figures figures;
  for (const Metric& metric : metrics()) {
    const std::optional<double> value = metric.value(tally);
    if (value && std::isfinite(*value)) figures.emplace(metric.name, *value);
  }
  return figures;
}

CauseCounts causes_of(const Tally& tally) {
  CauseCounts causes;
  for (std::size_t cause = 0; cause < cause_texts.size(); ++cause) {
    if (tally.shots.causes[cause] > 0) causes.emplace(cause_texts[cause].name, tally.shots.causes[cause]);
  }
  return causes;
}

std::vector<FieldCorrections> corrections_of(const Tally& tally) {
  std::vector<FieldCorrections> fields;
  for (const auto& [key, corrected] : tally.corrections) {
    if (corrected.count == 0) continue;
    const auto count = static_cast<double>(corrected.count);
    fields.push_back({key.type, key.field, key.unit, corrected.count,
                      tally.predicted_us > 0 ? count * 60e6 / static_cast<double>(tally.predicted_us) : 0,
                      static_cast<double>(corrected.total_size) / count / 1e6,
                      static_cast<double>(corrected.largest_size) / 1e6});
  }
  std::ranges::stable_sort(fields, std::greater(), &FieldCorrections::count);
  return fields;
}

bool comes_from_rounds(const Metric& metric, const Tally& tally) {
  return metric.value(Tally{.shots = tally.shots}).has_value();
}

/// The interval that a share of rounds, or a rate, would have if its events were independent. Seeds that happen to
/// agree, as when none met a rare event, prove no more than that.
MetricInterval least_interval(const Metric& metric, const Tally& total, double value) {
  if (metric.unit == "1/min" && total.viewed_us > 0)
    return rate_interval(value, static_cast<double>(total.viewed_us) / 60e6);
  // Every share of rounds but `hit_rate` is taken of the contested ones, or of about as many.
  const bool is_of_rounds = comes_from_rounds(metric, total) && metric.name != "hit_rate";
  if (!is_of_rounds || total.shots.contested == 0 || (metric.unit != "points" && metric.unit != "share"))
    return {value, value};
  const double whole = metric.unit == "points" ? 100 : 1;
  const MetricInterval share = share_interval(value / whole, static_cast<double>(total.shots.contested));
  return {whole * share.low, whole * share.high};
}

void add_interval(Measured& measured, const Metric& metric, const Tally& total,
                  std::span<const Tally> with_one_left_out) {
  const std::optional<double> value = find_figure(measured.metrics, metric.name);
  if (!value || metric.unit == "count") return;
  std::vector<double> estimates;
  for (const Tally& rest : with_one_left_out) {
    const std::optional<double> estimate = metric.value(rest);
    // One batch holds all the evidence, so nothing is known of how it varies.
    if (!estimate || !std::isfinite(*estimate)) return;
    estimates.push_back(*estimate);
  }
  if (metric.histogram != nullptr) {
    std::vector<const Histogram*> rests;
    rests.reserve(with_one_left_out.size());
    for (const Tally& rest : with_one_left_out) rests.push_back(&metric.histogram(rest));
    measured.intervals.emplace(metric.name, percentile_interval(metric.histogram(total), rests, metric.share));
    return;
  }
  const double margin = jackknife_margin(estimates);
  const double ceiling = metric.unit == "points" ? 100 : metric.unit == "share" ? 1 : HUGE_VAL;
  // An advantage is a difference, and negative when it is the other side's.
  const double lowest = metric.name.ends_with("_advantage_ms") ? -HUGE_VAL : 0;
  const MetricInterval least = least_interval(metric, total, *value);
  measured.intervals.emplace(metric.name, MetricInterval{std::max(lowest, std::min(*value - margin, least.low)),
                                                         std::min(ceiling, std::max(*value + margin, least.high))});
}

}  // namespace

CaseTotals::CaseTotals(std::vector<std::string> group_names, bool mirrored)
    : group_names_(std::move(group_names)), mirrored_(mirrored), groups_(group_names_.size()) {}

void CaseTotals::add(Scope& scope, std::uint64_t seed, const Tally& tally) const {
  scope.batches[draw_of_seed(seed, mirrored_) % max_seed_batches].merge(tally);
  scope.per_seed.push_back({seed, figures_of(tally), causes_of(tally)});
}

void CaseTotals::add(const SeedTally& seed) {
  add(all_, seed.seed, seed.total());
  all_.per_seed.back().worst_client = worst_client_figures(seed);
  for (std::size_t group = 0; group < groups_.size(); ++group) add(groups_[group], seed.seed, seed.of_group(group));
  clients_.resize(std::max(clients_.size(), seed.clients.size()));
  for (std::size_t index = 0; index < seed.clients.size(); ++index) {
    ClientTotals& client = clients_[index];
    client.group = seed.clients[index].group;
    client.tally.merge(seed.clients[index].tally);
    for (const auto& [name, value] : figures_of(seed.clients[index].tally)) {
      // Ties go by seed, so that the order of arrival does not show.
      const std::pair entry(value, seed.seed);
      auto& lowest = client.lowest.try_emplace(name, entry).first->second;
      auto& highest = client.highest.try_emplace(name, entry).first->second;
      lowest = std::min(lowest, entry);
      highest = std::max(highest, entry);
    }
  }
}

Tally CaseTotals::Scope::describe(Measured& measured) const {
  // Each batch's complement is all that come before it and all that come after.
  std::vector<Tally> with_one_left_out;
  Tally total, later;
  for (const auto& [key, batch] : batches) {
    with_one_left_out.push_back(total);
    total.merge(batch);
  }
  auto rest = with_one_left_out.rbegin();
  for (auto batch = batches.rbegin(); batch != batches.rend(); ++batch, ++rest) {
    rest->merge(later);
    later.merge(batch->second);
  }

  measured.metrics = figures_of(total);
  measured.causes = causes_of(total);
  if (batches.size() > 1) {
    for (const Metric& metric : metrics()) add_interval(measured, metric, total, with_one_left_out);
  }
  measured.per_seed = per_seed;
  std::sort(measured.per_seed.begin(), measured.per_seed.end(), [](auto& a, auto& b) { return a.seed < b.seed; });
  return total;
}

void CaseTotals::describe(CaseSummary& result) const {
  const Tally total = all_.describe(result);
  result.mirrored = mirrored_;
  for (const auto& [name, shots] : total.weapons) result.weapons[name] = figures_of(total.of_weapon(name));
  result.corrections = corrections_of(total);

  result.groups.resize(groups_.size());
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    GroupSummary& group = result.groups[index];
    group.name = group_names_[index];
    const LinkCounts link = groups_[index].describe(group).link;
    if (link.up.sent > 0) group.link_achieved = link_figures(achieved_figures(link.up), achieved_figures(link.down));
  }
  for (const ClientTotals& client : clients_) {
    result.clients.push_back({static_cast<int>(result.clients.size()), group_names_.at(client.group),
                              figures_of(client.tally), causes_of(client.tally)});
  }
  if (total.shots.contested == 0 && result.error.empty()) {
    result.passed = false;
    result.error = "no round was contested, so there is no score: nobody saw a hit or was awarded one";
    if (!result.per_seed.empty()) result.reproduce = command_for_seed(result, result.per_seed.front().seed);
  }
}

std::optional<std::uint64_t> CaseTotals::extreme_seed(std::size_t client, std::string_view metric, bool highest) const {
  const auto& extremes = highest ? clients_.at(client).highest : clients_.at(client).lowest;
  const auto found = extremes.find(metric);
  return found == extremes.end() ? std::nullopt : std::optional(found->second.second);
}

bool CaseTotals::has_figure_of_rounds(std::string_view metric) const {
  const Metric* known = find_metric(metric);
  const auto has_it = [&](const ClientTotals& client) { return comes_from_rounds(*known, client.tally); };
  return known != nullptr && known->unit != "count" && std::ranges::any_of(clients_, has_it);
}

Figures link_figures(const PathFigures& up, const PathFigures& down) {
  Figures figures = {{"rtt_ms", up.delay_ms + down.delay_ms}};
  for (const auto& [prefix, path] : {std::pair(std::string("up_"), up), std::pair(std::string("down_"), down)}) {
    figures[prefix + "delay_ms"] = path.delay_ms;
    figures[prefix + "jitter_ms"] = path.jitter_ms;
    figures[prefix + "loss"] = path.loss;
    figures[prefix + "duplicate"] = path.duplicate;
    figures[prefix + "corrupt"] = path.corrupt;
    if (path.burst_packets > 0) figures[prefix + "burst_packets"] = path.burst_packets;
    if (path.burst_ms > 0) figures[prefix + "burst_ms"] = path.burst_ms;
  }
  std::erase_if(figures, [](const auto& figure) { return !std::isfinite(figure.second); });
  return figures;
}

}  // namespace fairshot::harness
