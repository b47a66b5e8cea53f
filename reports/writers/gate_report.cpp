#include "writers/gate_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "messages/text.hpp"
#include "score/scoring/tally.hpp"
#include "text/wording.hpp"
#include "writers/junit.hpp"

namespace fairshot::reports {
namespace {

using harness::GateCase;
using harness::GateCheck;
using harness::GateResult;
using harness::GateVerdict;

std::string check_sentence(const GateCheck& check) {
  const CheckText text(check);
  std::string sentence =
      fmt::format("{} went from {} to {}: {}", text.subject, text.baseline, text.current, text.change);
  if (harness::find_metric(check.metric)->unit == "count") sentence += " a seed";
  if (check.interval && !check.by_ratio) sentence += fmt::format(" (interval {})", text.interval);
  if (check.improved) return sentence + ", an improvement";
  sentence += fmt::format(", where {} matters", text.effect);
  return check.verdict == GateVerdict::inconclusive ? sentence + "; more seeds are needed to tell" : sentence;
}

/// A row for each case's leading check, or for every check.
Table gate_table(const GateResult& result, bool all_checks) {
  constexpr auto left = Table::Align::left;
  Table table{{{"case", left},
               {"verdict", left},
               {"metric", left},
               {"baseline"},
               {"current"},
               {"change"},
               {"interval"},
               {"detects"}}};
  for (const GateCase& judged : result.cases) {
    const std::string verdict(verdict_name(judged.verdict));
    if (judged.checks.empty()) table.rows.push_back({judged.id, verdict, "-", "-", "-", "-", "-", "-"});
    for (const GateCheck& check : judged.checks) {
      const bool leads = &check == judged.checks.data();
      if (!leads && !all_checks) break;
      const CheckText text(check);
      table.rows.push_back({leads ? judged.id : "", leads ? verdict : std::string(verdict_name(check.verdict)),
                            text.subject, text.baseline, text.current, judged.identical ? "identical" : text.change,
                            judged.identical ? "-" : text.interval, text.detectable});
    }
  }
  return table;
}

constexpr std::string_view update_advice =
    "If the change is meant, make these results the baseline (with --drop-missing, if cases were removed):";

}  // namespace

CheckText::CheckText(const GateCheck& check) {
  const int decimals = harness::find_metric(check.metric)->decimals;
  // A mean of counts has a fraction.
  const auto text = [&](double value) { return fmt::format("{:.{}f}", value, std::max(decimals, 1)); };
  const auto with_sign = [&](double value) { return (value < 0 ? "" : "+") + text(value); };
  scope = check.worst_client ? "the worst client" : check.group.empty() ? "" : "group " + check.group;
  subject = std::string(check.metric) + (scope.empty() ? "" : " of " + scope);
  const auto figure = [&](double value) {
    return decimals == 0 ? text(value) : figure_text({{std::string(check.metric), value}}, check.metric);
  };
  baseline = figure(check.baseline);
  current = figure(check.current);
  change = with_sign(check.current - check.baseline);
  effect = text(check.effect);
  if (!check.interval) return;
  interval = with_sign(check.interval->low) + " to " + with_sign(check.interval->high);
  detectable = text(check.detectable);
}

std::vector<std::string> case_symptoms(const GateCase& judged) {
  std::vector<std::string> findings = judged.reasons;
  for (const GateCheck& check : judged.checks) {
    if (check.verdict != GateVerdict::pass || check.improved) findings.push_back(check_sentence(check));
  }
  return findings;
}

std::vector<std::string> case_leads(const GateCase& judged) {
  std::vector<std::string> leads;
  if (judged.verdict != GateVerdict::pass && !judged.changed_settings.empty()) {
    std::string changes;
    for (const std::string& change : judged.changed_settings) changes += (changes.empty() ? "" : ", ") + change;
    leads.push_back("the netcode's settings changed: " + changes);
  }
  if (!judged.checks.empty() && judged.checks[0].cause) {
    const harness::GrownCause& cause = *judged.checks[0].cause;
    std::string text = fmt::format("the cause that grew most is {}, from {:.2f}% to {:.2f}% of contested rounds",
                                   cause.name, 100 * cause.baseline, 100 * cause.current);
    for (const auto& [name, explanation] : harness::cause_texts) {
      if (name == cause.name) text += fmt::format(": {}", explanation);
    }
    leads.push_back(std::move(text));
  }
  return leads;
}

std::vector<std::string> case_findings(const GateCase& judged) {
  std::vector<std::string> findings = case_symptoms(judged);
  for (std::string& lead : case_leads(judged)) findings.push_back(std::move(lead));
  return findings;
}

std::string gate_headline(const GateResult& result) {
  if (result.passed())
    return fmt::format("The gate passed: no regression in {}.", counted(result.cases.size(), "case"));
  std::string counts;
  for (const GateVerdict verdict : {GateVerdict::regressed, GateVerdict::stale, GateVerdict::inconclusive}) {
    const auto count = std::count_if(result.cases.begin(), result.cases.end(),
                                     [&](const GateCase& judged) { return judged.verdict == verdict; });
    if (count > 0) counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, verdict_name(verdict));
  }
  return fmt::format("The gate failed: {}, of {}.", counts, counted(result.cases.size(), "case"));
}

std::string gate_terminal(const GateResult& result, const std::string& update_command, bool all_checks) {
  std::string text;
  for (const GateCase& judged : result.cases) {
    const std::vector<std::string> findings = case_findings(judged);
    if (findings.empty()) continue;
    text += fmt::format("{}: {}\n", judged.id, verdict_name(judged.verdict));
    for (const std::string& finding : findings) text += fmt::format("  {}\n", finding);
    if (!judged.reproduce.empty()) text += fmt::format("  to play the worst seed: {}\n", judged.reproduce);
    text += '\n';
  }
  text += gate_headline(result) + '\n';
  if (!result.passed() && !update_command.empty()) text += fmt::format("{}\n  {}\n", update_advice, update_command);
  return terminal_text(gate_table(result, all_checks)) + '\n' + printable(text);
}

std::string gate_markdown(const GateResult& result, const std::string& update_command) {
  std::string text = fmt::format("## Fairshot gate\n\n**{}**\n\n", gate_headline(result));
  for (const GateCase& judged : result.cases) {
    const std::vector<std::string> findings = case_findings(judged);
    if (findings.empty()) continue;
    text += fmt::format("### {}: {}\n\n", markdown_escaped(judged.id), verdict_name(judged.verdict));
    for (const std::string& finding : findings) text += fmt::format("- {}\n", markdown_escaped(finding));
    text += '\n';
    if (!judged.reproduce.empty()) text += "To play the worst seed:\n\n" + markdown_commands(judged.reproduce) + '\n';
  }
  text += markdown_text(gate_table(result, false));
  text += fmt::format(
      "\nIntervals are of the change in the mean over seeds, and `detects` is the smallest worsening that would be "
      "called a regression. "
      "They are wide enough that noise alone raises an alarm in any of the {} at most {:g}% of the time.\n",
      counted(result.checks, "check"), 100 * result.false_alarm_rate);
  if (!result.passed()) text += fmt::format("\n{}\n\n{}", update_advice, markdown_commands(update_command));
  return text;
}

std::string gate_junit(const GateResult& result) {
  std::vector<JunitTest> tests;
  for (const GateCase& judged : result.cases) {
    JunitTest& test = tests.emplace_back(JunitTest{.suite = "gate." + judged.name, .name = judged.id});
    const std::vector<std::string> findings = case_findings(judged);
    std::string& text = judged.verdict == GateVerdict::pass ? test.output : test.details;
    for (const std::string& finding : findings) text += finding + '\n';
    if (judged.verdict == GateVerdict::pass) continue;
    test.outcome = judged.verdict == GateVerdict::regressed ? JunitTest::Outcome::failure : JunitTest::Outcome::error;
    test.message = fmt::format("{}: {}", verdict_name(judged.verdict), findings.front());
    test.details += judged.reproduce;
  }
  return junit_xml(tests);
}

std::string gate_json(const GateResult& result) {
  using Json = nlohmann::ordered_json;
  Json cases = Json::array();
  for (const GateCase& judged : result.cases) {
    Json checks = Json::array();
    for (const GateCheck& check : judged.checks) {
      Json json{{"metric", check.metric},     {"verdict", verdict_name(check.verdict)},
                {"improved", check.improved}, {"baseline", check.baseline},
                {"current", check.current},   {"effect", check.effect}};
      if (!check.group.empty()) json["group"] = check.group;
      if (check.worst_client) json["worst_client"] = true;
      if (check.interval) {
        json["interval"] = {{"low", check.interval->low}, {"high", check.interval->high}};
        json["detectable"] = check.detectable;
      }
      if (check.cause) {
        json["cause"] = {
            {"name", check.cause->name}, {"baseline", check.cause->baseline}, {"current", check.cause->current}};
      }
      checks.push_back(std::move(json));
    }
    cases.push_back({{"id", judged.id},
                     {"verdict", verdict_name(judged.verdict)},
                     {"identical", judged.identical},
                     {"findings", case_findings(judged)},
                     {"reproduce", judged.reproduce},
                     {"checks", std::move(checks)}});
  }
  const Json verdicts{{"format", 1}, {"passed", result.passed()}, {"cases", std::move(cases)}};
  return verdicts.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fairshot::reports
