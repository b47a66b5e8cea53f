#include "reports/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "harness/support/text.hpp"
#include "reports/wording.hpp"

namespace fairshot::reports {
namespace {

using Outcome = JunitTest::Outcome;

void set_attribute(pugi::xml_node node, const char* name, const std::string& text) {
  // XML cannot hold control characters, even escaped.
  node.append_attribute(name) = harness::printable(text).c_str();
}

pugi::xml_node add_counted(pugi::xml_node parent, const char* tag, const std::string& name,
                           std::span<const JunitTest> tests) {
  const auto count = [&](Outcome outcome) {
    return std::count_if(tests.begin(), tests.end(), [&](const JunitTest& test) { return test.outcome == outcome; });
  };
  pugi::xml_node node = parent.append_child(tag);
  set_attribute(node, "name", name);
  node.append_attribute("tests") = tests.size();
  node.append_attribute("failures") = count(Outcome::failure);
  node.append_attribute("errors") = count(Outcome::error);
  return node;
}

void add_test(pugi::xml_node suite, const JunitTest& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set_attribute(node, "classname", test.suite);
  set_attribute(node, "name", test.name);
  if (test.outcome != Outcome::passed) {
    pugi::xml_node problem = node.append_child(test.outcome == Outcome::error ? "error" : "failure");
    set_attribute(problem, "message", test.message);
    problem.text() = harness::printable(test.details).c_str();
  }
  if (!test.output.empty()) node.append_child("system-out").text() = harness::printable(test.output).c_str();
}

}  // namespace

std::string junit_xml(std::span<const JunitTest> tests) {
  pugi::xml_document document;
  const pugi::xml_node root = add_counted(document, "testsuites", "fairshot", tests);
  for (auto first = tests.begin(); first != tests.end();) {
    const auto last =
        std::find_if(first, tests.end(), [&](const JunitTest& test) { return test.suite != first->suite; });
    const pugi::xml_node suite = add_counted(root, "testsuite", first->suite, {first, last});
    for (; first != last; ++first) add_test(suite, *first);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

std::string junit_xml(const harness::Summary& summary) {
  std::vector<JunitTest> tests;
  for (const harness::CaseSummary& result : summary.cases) {
    JunitTest& test = tests.emplace_back(JunitTest{.suite = result.name, .name = result.id});
    for (const Failure& failure : failures_of(result)) {
      test.outcome = result.error.empty() ? Outcome::failure : Outcome::error;
      if (test.message.empty()) test.message = failure.what;
      test.details += failure.what + "\n" + (failure.reproduce.empty() ? "" : "  " + failure.reproduce + "\n");
    }
    for (const auto& [name, value] : result.metrics) test.output += fmt::format("{} = {}\n", name, value);
  }
  return junit_xml(tests);
}

}  // namespace fairshot::reports
