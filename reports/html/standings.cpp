#include "html/standings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "text/wording.hpp"

namespace fairshot::reports {
namespace {

using harness::CaseSummary;

/// Cases that differ only in their policy, the highest score first.
using Contest = std::vector<const CaseSummary*>;

double contest_score(const CaseSummary* result) { return result->metrics.at("score"); }

bool chooses_policy(const harness::CaseParameter& parameter) {
  return parameter.key == "netcode.policy" || parameter.key == "netcode";
}

/// A sweep over whole `netcode` tables may enter one policy twice, so there the table is the name.
std::string entrant_name(const CaseSummary& result) {
  const auto chosen = std::ranges::find_if(result.parameters, chooses_policy);
  const bool says_more =
      chosen != result.parameters.end() && parameter_text(*chosen) != "{policy=" + result.policy + "}";
  return says_more ? parameter_text(*chosen) : result.policy;
}

std::vector<Contest> contests_in(const harness::Summary& summary) {
  std::map<std::vector<std::string>, Contest> by_set_up;
  for (const CaseSummary& result : summary.cases) {
    std::vector<std::string> set_up{result.name};
    for (const harness::CaseParameter& parameter : result.parameters) {
      if (!chooses_policy(parameter)) set_up.push_back(parameter.json);
    }
    const bool is_trusted = result.error.empty() && result.failure.empty();
    if (is_trusted && result.metrics.contains("score")) by_set_up[set_up].push_back(&result);
  }
  std::vector<Contest> contests;
  for (auto& [set_up, contest] : by_set_up) {
    const auto is_rival = [first = contest[0]](const CaseSummary* other) { return other->policy != first->policy; };
    if (std::ranges::none_of(contest, is_rival)) continue;
    std::ranges::stable_sort(contest, std::greater(), contest_score);
    contests.push_back(std::move(contest));
  }
  return contests;
}

/// Whether the winner's interval lies wholly above the runner-up's. One seed gives none, and so no certainty.
bool is_clear_win(const Contest& contest) {
  const auto &winner = contest[0]->intervals, &next = contest[1]->intervals;
  return winner.contains("score") && next.contains("score") && winner.at("score").low > next.at("score").high;
}

std::string set_up_noun(const harness::Summary& summary) {
  const auto varies_only_links = [](const CaseSummary& result) {
    return std::ranges::all_of(result.parameters, [](const harness::CaseParameter& parameter) {
      return chooses_policy(parameter) || ("." + parameter.key + ".").find(".link.") != std::string::npos;
    });
  };
  return is_one_scenario(summary.cases) && std::ranges::all_of(summary.cases, varies_only_links) ? "link" : "set-up";
}

std::string standings_sentence(const std::vector<Contest>& contests, const std::string& noun) {
  std::map<std::string, std::size_t> wins;
  std::size_t ties = 0, close_wins = 0;
  for (const Contest& contest : contests) {
    const bool is_tie = contest_score(contest[0]) == contest_score(contest[1]);
    ++(is_tie ? ties : wins[entrant_name(*contest[0])]);
    close_wins += !is_tie && !is_clear_win(contest);
  }
  if (wins.empty()) return "No policy scores higher than all the others.";

  std::vector<std::pair<std::string, std::size_t>> ranked(wins.begin(), wins.end());
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.second > b.second; });
  const auto& [leader, most] = ranked[0];
  std::string text = leader + " scores highest";
  if (contests.size() > 1) {
    const std::string all = counted(contests.size(), noun);
    text += most < contests.size() ? fmt::format(" on {} of {}", most, all) : " on each of " + all;
  }
  for (const auto& [name, count] : std::span(ranked).subspan(1)) text += fmt::format(", {} on {}", name, count);
  if (ties > 0) text += fmt::format(", with a tie on {}", ties);
  if (close_wins > 0) {
    text += contests.size() > 1 ? fmt::format(". On {} of them the lead", close_wins) : ". The lead";
    text += " may be noise";
  }
  return text + ".";
}

}  // namespace

Standings standings_of(const harness::Summary& summary) {
  const std::vector<Contest> contests = contests_in(summary);
  // In part of a suite, the winner may be among the cases that are missing.
  if (contests.empty() || summary.cases.size() < summary.suite_cases) return {};
  Standings standings{.sentence = standings_sentence(contests, set_up_noun(summary))};
  for (const Contest& contest : contests) {
    for (const CaseSummary* result : contest) {
      const double score = contest_score(result);
      if (score == contest_score(contest[0]) && score > contest_score(contest.back()))
        standings.best.insert(result->id);
    }
  }
  return standings;
}

std::string conditions_text(const harness::Summary& summary) {
  const auto conditions_of = [](const CaseSummary& result) {
    std::vector<std::string> conditions{
        result.game,
        !result.lethal   ? ""
        : *result.lethal ? "lethal"
                         : "not lethal",
        counted(result.clients.size(), "client"),
        counted(result.per_seed.size(), "seed"),
        result.duration_s > 0 ? fmt::format("matches of {:g} s", result.duration_s) : "",
        fmt::format("a fair distance of {:g} m", result.fair_distance_m)};
    for (const harness::GroupSummary& group : result.groups) {
      if (!group.cheat.empty()) conditions.push_back(fmt::format("group {} cheats by {}", group.name, group.cheat));
    }
    return conditions;
  };
  if (summary.cases.empty()) return "";
  std::vector<std::string> shared = conditions_of(summary.cases[0]);
  for (const CaseSummary& result : summary.cases) {
    const std::vector<std::string> own = conditions_of(result);
    std::erase_if(shared, [&](const std::string& text) { return text.empty() || std::ranges::count(own, text) == 0; });
  }
  return shared.empty() ? "" : fmt::format("Every case: {}.", fmt::join(shared, ", "));
}

}  // namespace fairshot::reports
