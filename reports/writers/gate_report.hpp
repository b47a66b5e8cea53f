// The gate's verdicts, for people and for CI.
#pragma once

#include <string>

#include "compare/gate/gate.hpp"

namespace fairshot::reports {

/// A check's figures, with the decimals that its metric deserves.
struct CheckText {
  explicit CheckText(const harness::GateCheck& check);
  std::string scope;  ///< "group far", "the worst client", or empty for the whole case.
  std::string subject, baseline, current, change, interval = "-", effect, detectable = "-";
};

/// Why a case did not pass, and what improved, a sentence each.
std::vector<std::string> case_findings(const harness::GateCase& judged);
/// Its two parts: what changed, and what may be behind that.
std::vector<std::string> case_symptoms(const harness::GateCase& judged);
std::vector<std::string> case_leads(const harness::GateCase& judged);
/// As "The gate failed: 1 regressed, of 12 cases."
std::string gate_headline(const harness::GateResult& result);

/// `update_command` is what would make the current results the baseline. `all_checks` lists those that passed too.
std::string gate_terminal(const harness::GateResult& result, const std::string& update_command, bool all_checks);
std::string gate_markdown(const harness::GateResult& result, const std::string& update_command);
/// A test for each case: a regression is a failure, and no verdict either way is an error.
std::string gate_junit(const harness::GateResult& result);
std::string gate_json(const harness::GateResult& result);

}  // namespace fairshot::reports
