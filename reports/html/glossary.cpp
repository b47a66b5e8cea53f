#include "html/glossary.hpp"

#include <cctype>

#include "compare/results/timeline.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::reports {
namespace {

constexpr auto page_terms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"interval", "The 95% confidence interval, from how the seeds differ. One seed gives none."},
    {"main cause", "Why most of the unfair rounds were unfair."},
    {"unfair", "Contested rounds that do not count towards the score. Each has exactly one cause."},
    {"of contested", "As a share of the contested rounds, and so the points of score that it cost."},
    {"fair distance", "How far from the victim's true pose a hit may land and still be fair."},
    {"lethal", "Whether hits harm and kill. Where they do not, no round is lost to a death, so scores are higher."},
    {"gap", "The most that the shooter's view, the server's judgement and the truth lay apart."},
    {"corrected field",
     "A field whose predicted value the server's state showed to be wrong. (teleport) means that only one side had "
     "the entity jump, and (existence) that only one side had the entity."},
    {"per minute", "For each client."},
    {"correction size", "The length of the difference between the predicted value and the server's."},
    {"link",
     "Each group's link as its packets met it, with what was requested in brackets. A request leaves out "
     "phases and queueing."},

    {"policy none",
     "No lag compensation: the server judges each round against the true poses, which the shooter has not yet seen."},
    {"policy rewind",
     "Classic lag compensation: clients draw others in the past, and the server rewinds them to what was drawn."},
    {"policy extrapolate", "Clients predict others to the present, and the server judges against the true poses."},
    {"policy reconstruct",
     "Fairshot's own: clients predict others, and the server rebuilds that very view, kept near the truth."},
    {"★", "The highest score among the cases that differ only in their policy."},

    {"passed", "It kept every limit that its scenario sets."},
    {"scored", "Its scenario sets no limits to check."},
    {"failed", "It broke a limit that its scenario sets, or one of its clients never played."},
    {"error", "It has no result to trust."},
    {"pass", "No gated metric is worse than the baseline's by enough to matter."},
    {"identical", "Every gated metric is the same as the baseline's, seed for seed."},
    {"improved", "Better than the baseline, by the same test as a regression."},
    {"regressed", "Worse than the baseline, by more than noise and by enough to matter."},
    {"inconclusive", "The seeds are too few or too noisy to tell."},
    {"stale", "The case is missing from one side, or its conditions are not the baseline's."},

    {"baseline", "The baseline's figure. For a count, and for the worst client, it is the mean over the seeds."},
    {"current", "These results' figure. For a count, and for the worst client, it is the mean over the seeds."},
    {"change", "Current less baseline."},
    {"change interval",
     "Of the change in the mean over seeds, wide enough that noise alone seldom raises an alarm anywhere in the "
     "suite."},
    {"matters", "The smallest worsening that the gate calls a regression, however many seeds there are."},
    {"detects", "The smallest worsening that these seeds would call a regression."},

    {"range_m", "From the muzzle, for level fire at sea level in still air."},
    {"speed_mps", "The round's speed at that range."},
    {"time_s", "How long the round takes to get there."},
    {"drop_m", "How far it has fallen below the line of the barrel."},
    {"penetration_mm", "The rolled armour that it defeats head-on at that range."},
    {"effect kinetic", "The damage that the round itself does to what it passes through."},
    {"effect ricochet", "How readily it glances off a sloped plate."},
    {"effect spall", "Pieces of the plate that it throws inward when it penetrates."},
    {"effect fire", "Its chance to start a fire, apart from any charge."},
    {"effect blast", "Its charge's pressure, which weakens with distance."},
    {"effect fragments", "Pieces of the shell that its charge throws."},
});

}  // namespace

std::vector<Term> glossary() {
  std::vector<Term> terms;
  const auto add = [&](std::string name, std::string_view unit, std::string_view explanation) -> Term& {
    return terms.emplace_back(Term{std::move(name), std::string(unit), std::string(explanation)});
  };
  for (const harness::Metric& metric : harness::metrics()) {
    Term& term = add(std::string(metric.name), metric.unit, metric.explanation);
    if (metric.better != harness::Better::neither) {
      term.better = metric.better == harness::Better::higher ? "higher" : "lower";
    }
  }
  for (const auto& [name, clause] : harness::cause_texts) {
    std::string& sentence = add("cause " + std::string(name), "", clause).explanation;
    sentence[0] = static_cast<char>(std::toupper(sentence[0]));
    sentence += '.';
  }
  for (const auto& [name, unit, explanation] : harness::timeline_series) add(std::string(name), unit, explanation);
  for (const auto& [name, explanation] : page_terms) add(std::string(name), "", explanation);
  return terms;
}

std::vector<Topic> topics() {
  return {
      {"The shooter's side",
       {"agreement", "part_agreement", "outcome_agreement", "hit_rate", "hit_parity", "confirm_p95_ms", "overkill"}},
      {"The victim's side",
       {"true_agreement", "ghost_p95_m", "behind_cover", "through_defence", "felt_behind_cover", "unseen_hits"}},
      {"The picture",
       {"off_path", "false_peeks_per_min", "starved", "view_error_p95_m", "pop_p99_m", "corrections_per_min",
        "correction_p95_m", "response_p95_ms"}},
      {"The match's balance",
       {"kill_share", "win_share", "peek_advantage_ms", "peek_hit_advantage_ms", "violations", "link_trouble"}},
      {"Other fair distances", {"score_quarter", "score_half", "score_double"}},
  };
}

}  // namespace fairshot::reports
