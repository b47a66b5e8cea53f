// page/src/report/data.ts gives the shape of what is written here.
#include "html/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "html/exhibits.hpp"
#include "html/glossary.hpp"
#include "html/standings.hpp"
#include "page/page.hpp"
#include "score/scoring/tally.hpp"
#include "text/wording.hpp"
#include "writers/gate_report.hpp"

namespace fairshot::reports {
namespace {

using harness::CaseSummary;
using PageJson = nlohmann::json;

std::string page_text(const PageJson& json) { return json.dump(-1, ' ', false, PageJson::error_handler_t::replace); }

/// The swept values other than the policy and this group's latency and loss. Cases that share them lie on one curve.
std::string held_settings(const CaseSummary& result, const std::string& group) {
  std::string held;
  for (const harness::CaseParameter& parameter : result.parameters) {
    const PageJson leaves = PageJson::parse(parameter.json).flatten();
    for (const auto& leaf : leaves.items()) {
      std::string key = parameter.key + leaf.key();
      std::ranges::replace(key, '/', '.');
      const bool is_own_link = key.starts_with("link.") || key.starts_with("clients." + group + ".link.");
      const bool is_axis = key.ends_with(".rtt_ms") || key.ends_with(".delay_ms") || key.ends_with(".loss");
      if (key == "netcode.policy" || leaf.value().is_null() || (is_own_link && is_axis)) continue;
      held +=
          fmt::format("{}{}={}", held.empty() ? "" : ", ", key, harness::parameter_text({key, leaf.value().dump()}));
    }
  }
  return held;
}

PageJson causes_json(const harness::CauseCounts& causes, const harness::Figures& figures) {
  const double contested = harness::find_figure(figures, "contested").value_or(0);
  std::vector<std::pair<std::string, std::uint64_t>> ranked(causes.begin(), causes.end());
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.second > b.second; });
  PageJson list = PageJson::array();
  for (const auto& [name, count] : ranked) {
    const double percent = contested > 0 ? 100 * static_cast<double>(count) / contested : 0;
    // One round in a million still shows.
    list.push_back({{"name", name},
                    {"count", count},
                    {"percent", percent < 0.01 ? fmt::format("{:.1g}", percent) : fmt::format("{:.2f}", percent)}});
  }
  return list;
}

PageJson check_json(const harness::GateCheck& check) {
  const CheckText text(check);
  PageJson json = {{"metric", check.metric},  {"scope", text.scope},       {"baseline", text.baseline},
                   {"current", text.current}, {"change", text.change},     {"interval", text.interval},
                   {"matters", text.effect},  {"detects", text.detectable}};
  json["verdict"] = check.improved ? "improved" : verdict_name(check.verdict);
  if (check.interval) json["span"] = {check.interval->low, check.interval->high};
  return json;
}

PageJson table_json(const Table& table) {
  PageJson titles = PageJson::array();
  for (const Table::Column& column : table.columns) titles.push_back(column.title);
  return {{"titles", titles}, {"rows", table.rows}};
}

class ReportWriter {
 public:
  ReportWriter(const harness::Summary& summary, const harness::Details& details,
               const std::filesystem::path& results_folder, const harness::GateResult* gate)
      : summary_(summary), details_(details), exhibits_(results_folder, summary), gate_(gate) {
    for (const harness::Metric& metric : harness::metrics()) {
      const auto has_it = [&](const CaseSummary& result) { return result.metrics.contains(metric.name); };
      if (std::ranges::any_of(summary.cases, has_it)) metrics_.push_back(metric.name);
    }
    if (gate == nullptr) return;
    for (const harness::GateCase& judged : gate->cases) judged_[judged.id] = &judged;
  }

  std::string html() {
    Page page{.title = title() + ": Fairshot report", .main = &report_bundle};
    std::vector<PageJson> cases(summary_.cases.size());
    std::size_t urgency = 0;
    for (const std::size_t place : most_urgent_first()) {
      page.data.push_back({fmt::format("case-{}", place), page_text(case_page(summary_.cases[place]))});
      (cases[place] = case_row(summary_.cases[place]))["urgency"] = urgency++;
    }
    if (exhibits_.has_replays()) page.deferred = {&replay_bundle};
    PageJson report = {{"title", title()},
                       {"build", fmt::format("Fairshot {}, {}, metrics version {}", summary_.version,
                                             summary_.toolchain, summary_.metrics_version)},
                       {"verdict", verdict_text(summary_)},
                       {"is_unfinished", !summary_.unplayed.empty()},
                       {"conditions", conditions_text(summary_)},
                       {"standings", standings_.sentence},
                       {"metrics", metrics_},
                       {"cases", std::move(cases)},
                       {"rounds", rounds_json()}};
    for (const Topic& topic : topics())
      report["topics"].push_back({{"title", topic.title}, {"metrics", topic.metrics}});
    for (const Term& term : glossary()) {
      report["terms"][term.name] = {{"unit", term.unit}, {"explanation", term.explanation}, {"better", term.better}};
    }
    if (gate_ != nullptr) report["gate"] = gate_verdict();
    page.data.push_back({"report", page_text(report)});
    return page_html(page);
  }

 private:
  struct Round {
    PageJson sheet;
    std::string name;
    const CaseSummary* user;  ///< The first that fires it.
  };

  std::string title() const {
    if (summary_.cases.empty()) return "No cases";
    return is_one_scenario(summary_.cases) ? summary_.cases[0].name
                                           : "Suite of " + counted(summary_.cases.size(), "case");
  }

  const harness::GateCase* judgement_of(const CaseSummary& result) const {
    const auto found = judged_.find(result.id);
    return found == judged_.end() ? nullptr : found->second;
  }

  /// Regressions, then broken limits, then what the gate could not tell, and within each the lowest score.
  std::vector<std::size_t> most_urgent_first() const {
    std::vector<std::size_t> places(summary_.cases.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, [&](std::size_t place) {
      const CaseSummary& result = summary_.cases[place];
      const harness::GateCase* judged = judgement_of(result);
      const harness::GateVerdict verdict = judged != nullptr ? judged->verdict : harness::GateVerdict::pass;
      return std::tuple(verdict != harness::GateVerdict::regressed, result.passed,
                        verdict == harness::GateVerdict::pass, harness::find_figure(result.metrics, "score"));
    });
    return places;
  }

  /// As every other report words them, in the order of `metrics_`.
  PageJson row(std::string label, const harness::Figures& figures, const harness::CauseCounts& causes) const {
    PageJson texts = PageJson::array();
    for (const std::string_view metric : metrics_) {
      texts.push_back(figures.contains(metric) ? figure_text(figures, metric) : "");
    }
    return {{"label", std::move(label)}, {"figures", std::move(texts)}, {"causes", causes_json(causes, figures)}};
  }

  PageJson measured_row(std::string label, const harness::Measured& measured) const {
    PageJson json = row(std::move(label), measured.metrics, measured.causes);
    PageJson& intervals = json["intervals"] = PageJson::array();
    for (const std::string_view metric : metrics_) intervals.push_back(interval_text(measured, metric));
    return json;
  }

  PageJson group_json(const CaseSummary& result, const harness::GroupSummary& group) const {
    PageJson json = {{"name", group.name}, {"held", held_settings(result, group.name)}};
    const auto requested = [&](std::string_view key) { return harness::find_figure(group.link_requested, key); };
    if (const auto rtt_ms = requested("rtt_ms")) {
      json["rtt_ms"] = fmt::format("{:.5g}", *rtt_ms);
      json["loss_percent"] =
          fmt::format("{:.3g}", 50 * (requested("up_loss").value_or(0) + requested("down_loss").value_or(0)));
    }
    if (result.groups.size() > 1) json["own"] = measured_row(group.name, group);
    return json;
  }

  /// What the first page needs of a case.
  PageJson case_row(const CaseSummary& result) const {
    PageJson json = measured_row(result.id, result);
    json["scenario"] = result.name;
    json["policy"] = result.policy;
    json["fair_distance_m"] = result.fair_distance_m;
    json["status"] = !result.error.empty()   ? "error"
                     : !result.passed        ? "failed"
                     : result.limits.empty() ? "scored"
                                             : "passed";
    if (standings_.best.contains(result.id)) json["best"] = true;
    json["parameters"] = json["findings"] = json["groups"] = PageJson::array();
    for (const harness::CaseParameter& parameter : result.parameters) {
      json["parameters"].push_back({{"key", parameter.key}, {"value", parameter_text(parameter)}});
    }
    for (const harness::GroupSummary& group : result.groups) json["groups"].push_back(group_json(result, group));
    for (const Failure& failure : failures_of(result)) json["findings"].push_back(failure.what);
    if (const harness::GateCase* judged = judgement_of(result)) {
      json["gate"] = judged->identical ? "identical" : verdict_name(judged->verdict);
      if (!judged->checks.empty()) json["check"] = check_json(judged->checks[0]);
      if (judged->verdict == harness::GateVerdict::pass) return json;
      for (const std::string& finding : case_symptoms(*judged)) json["findings"].push_back(finding);
      json["leads"] = case_leads(*judged);
    }
    return json;
  }

  /// The rest, which the page parses only when the case is opened.
  PageJson case_page(const CaseSummary& result) {
    PageJson json = {{"facts", case_facts(result)}, {"links", table_json(link_table({&result, 1}))}};
    for (const char* list :
         {"clients", "seeds", "weapons", "corrections", "limits", "checks", "settings", "commands", "rounds"}) {
      json[list] = PageJson::array();
    }
    for (const harness::ClientSummary& client : result.clients) {
      const std::string name = client.name.empty() ? std::to_string(client.client) : client.name;
      json["clients"].emplace_back(row(name, client.metrics, client.causes))["group"] = client.group;
    }
    for (const harness::SeedFigures* seed : lowest_seeds(result)) {
      json["seeds"].push_back(row(std::to_string(seed->seed), seed->metrics, seed->causes));
    }
    json["seed_count"] = result.per_seed.size();
    for (const auto& [name, figures] : result.weapons) json["weapons"].push_back(row(name, figures, {}));
    for (const harness::FieldCorrections& corrected : result.corrections) {
      json["corrections"].push_back(corrections_json(corrected));
    }
    for (const harness::LimitVerdict& limit : result.limits) json["limits"].push_back(limit_json(limit));
    for (const auto& [name, value] : result.netcode) json["settings"].push_back(fact(name, fmt::format("{:g}", value)));

    const auto add_command = [&](std::string purpose, const std::string& command) {
      const auto is_same = [&](const PageJson& other) { return other["text"] == command; };
      if (command.empty() || std::any_of(json["commands"].begin(), json["commands"].end(), is_same)) return;
      json["commands"].push_back(fact(std::move(purpose), command));
    };
    for (const Failure& failure : failures_of(result)) add_command("The seed that failed worst", failure.reproduce);
    std::string_view grown_cause;
    if (const harness::GateCase* judged = judgement_of(result)) {
      if (!judged->checks.empty() && judged->checks[0].cause) grown_cause = judged->checks[0].cause->name;
      add_command("The seed that worsened most", judged->reproduce);
      for (const harness::GateCheck& check : judged->checks) json["checks"].push_back(check_json(check));
    }
    add_command("The whole case", result.command);

    // Having details shows that the folder's clips are of these very results.
    if (const auto own = details_.find(result.id); own != details_.end()) {
      if (own->second.timeline) exhibits_.add_timeline(json, *own->second.timeline);
      exhibits_.add_worst_rounds(json, result, grown_cause);
      for (const RoundSheet& sheet : own->second.rounds) json["rounds"].push_back(place_of(sheet, result));
    }
    return json;
  }

  static PageJson fact(std::string label, std::string text) {
    return {{"label", std::move(label)}, {"text", std::move(text)}};
  }

  static PageJson case_facts(const CaseSummary& result) {
    PageJson facts = PageJson::array();
    if (!result.game.empty()) facts.push_back(fact("game", result.game));
    if (!result.policy.empty()) facts.push_back(fact("policy", result.policy));
    if (result.lethal) facts.push_back(fact("lethal", *result.lethal ? "yes" : "no"));
    if (result.duration_s > 0) facts.push_back(fact("duration", fmt::format("{:g} s", result.duration_s)));
    facts.push_back(fact("seeds", std::to_string(result.per_seed.size())));
    facts.push_back(fact("clients", std::to_string(result.clients.size())));
    facts.push_back(fact("fair distance", fmt::format("{:g} m", result.fair_distance_m)));
    for (const harness::GroupSummary& group : result.groups) {
      if (!group.cheat.empty()) facts.push_back(fact("cheat", fmt::format("{}, by {}", group.cheat, group.name)));
    }
    return facts;
  }

  static PageJson corrections_json(const harness::FieldCorrections& corrected) {
    const auto size_text = [&](double size) {
      if (corrected.field.starts_with('(')) return std::string();
      return size >= 100 ? fmt::format("{:.0f}", size) : fmt::format("{:.3g}", size);
    };
    return {{"type", corrected.type},
            {"field", corrected.field},
            {"unit", corrected.unit},
            {"count", corrected.count},
            {"per_min", fmt::format("{:.1f}", corrected.per_min)},
            {"mean_size", size_text(corrected.mean_size)},
            {"largest_size", size_text(corrected.largest_size)}};
  }

  PageJson limit_json(const harness::LimitVerdict& limit) {
    const std::string bounds = limit.min && limit.max ? fmt::format("{} to {}", *limit.min, *limit.max)
                               : limit.min            ? fmt::format("at least {}", *limit.min)
                                                      : fmt::format("at most {}", limit.max.value_or(0));
    return {{"metric", limit.metric},
            {"scope", limit.scope},
            {"bounds", bounds},
            {"value", limit.value ? figure_text({{limit.metric, *limit.value}}, limit.metric) : ""},
            {"verdict", limit.passed ? "passed" : "failed"}};
  }

  /// A case may have a hundred thousand.
  static std::vector<const harness::SeedFigures*> lowest_seeds(const CaseSummary& result) {
    constexpr std::size_t most_seeds = 32;
    std::vector<const harness::SeedFigures*> seeds;
    seeds.reserve(result.per_seed.size());
    for (const harness::SeedFigures& seed : result.per_seed) seeds.push_back(&seed);
    if (seeds.size() <= most_seeds) return seeds;
    std::ranges::stable_sort(seeds, {}, [](const auto* seed) { return harness::find_figure(seed->metrics, "score"); });
    seeds.resize(most_seeds);
    return seeds;
  }

  /// Cases share their rounds.
  std::size_t place_of(const RoundSheet& sheet, const CaseSummary& user) {
    PageJson json = harness::stored_json(sheet);
    for (PageJson& at_range : json["ranges"]) {
      for (const auto& [key, decimals] :
           {std::pair("range_m", 0), {"speed_mps", 0}, {"time_s", 3}, {"drop_m", 2}, {"penetration_mm", 1}}) {
        at_range[key] = fmt::format("{:.{}f}", at_range[key].is_number() ? at_range[key].get<double>() : 0, decimals);
      }
    }
    const auto place = static_cast<std::size_t>(std::ranges::find(rounds_, json, &Round::sheet) - rounds_.begin());
    if (place == rounds_.size()) rounds_.push_back({std::move(json), sheet.name, &user});
    return place;
  }

  /// Different rounds of one name are told apart by their games, or else by a case that fires each.
  PageJson rounds_json() const {
    PageJson list = PageJson::array();
    for (const Round& round : rounds_) {
      const auto has_namesake = [&](bool in_same_game) {
        return std::ranges::any_of(rounds_, [&](const Round& other) {
          return &other != &round && other.name == round.name &&
                 (!in_same_game || other.user->game == round.user->game);
        });
      };
      PageJson& sheet = list.emplace_back(round.sheet);
      if (has_namesake(false)) sheet["of"] = has_namesake(true) ? round.user->id : round.user->game;
    }
    return list;
  }

  PageJson gate_verdict() const {
    std::map<std::string_view, const harness::GateCase*> unplayed = judged_;
    for (const CaseSummary& result : summary_.cases) unplayed.erase(result.id);
    PageJson missing = PageJson::array();
    for (const auto& [id, judged] : unplayed) missing.push_back({{"label", id}, {"findings", case_findings(*judged)}});
    return {{"verdict", gate_headline(*gate_)}, {"passed", gate_->passed()}, {"missing", std::move(missing)}};
  }

  const harness::Summary& summary_;
  const harness::Details& details_;
  Exhibits exhibits_;
  const harness::GateResult* gate_;
  std::vector<std::string_view> metrics_;  ///< Those that any case measured.
  std::map<std::string_view, const harness::GateCase*> judged_;
  Standings standings_ = standings_of(summary_);
  std::vector<Round> rounds_;
};

}  // namespace

std::string html_report(const harness::Summary& summary, const harness::Details& details,
                        const std::filesystem::path& results_folder, const harness::GateResult* gate) {
  return ReportWriter(summary, details, results_folder, gate).html();
}

}  // namespace fairshot::reports
