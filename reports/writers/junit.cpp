#include "writers/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "messages/text.hpp"
#include "text/wording.hpp"

namespace fairshot::reports {
namespace {

using Outcome = JunitTest::Outcome;

/// XML cannot hold control characters, bytes that are not UTF-8, U+FFFE or U+FFFF, even escaped.
std::string xml_text(const std::string& text) {
  using Json = nlohmann::json;
  std::string valid = Json::parse(Json(printable(text)).dump(-1, ' ', false, Json::error_handler_t::replace));
  for (const char* forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = valid.find(forbidden); at != std::string::npos; at = valid.find(forbidden, at)) {
      valid.replace(at, 3, "\xef\xbf\xbd");
    }
  }
  return valid;
}

void set_attribute(pugi::xml_node node, const char* name, const std::string& text) {
  node.append_attribute(name) = xml_text(text).c_str();
}

void set_time(pugi::xml_node node, std::span<const JunitTest> tests) {
  double time_s = 0;
  for (const JunitTest& test : tests) time_s += test.time_s;
  set_attribute(node, "time", fmt::format("{:.3f}", time_s));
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
  set_time(node, tests);
  return node;
}

void add_test(pugi::xml_node suite, const JunitTest& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set_attribute(node, "classname", test.suite);
  set_attribute(node, "name", test.name);
  set_time(node, {&test, 1});
  if (test.outcome != Outcome::passed) {
    pugi::xml_node problem = node.append_child(test.outcome == Outcome::error ? "error" : "failure");
    set_attribute(problem, "message", test.message);
    problem.text() = xml_text(test.details).c_str();
  }
  if (!test.output.empty()) node.append_child("system-out").text() = xml_text(test.output).c_str();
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

std::string junit_xml(const harness::Summary& summary, const harness::Timing& timing) {
  std::map<std::string_view, double> busy_s;
  for (const harness::Timing::OfCase& timed : timing.cases) busy_s[timed.id] = timed.busy_s;
  std::vector<JunitTest> tests;
  for (const harness::CaseSummary& result : summary.cases) {
    JunitTest& test =
        tests.emplace_back(JunitTest{.suite = result.name, .name = result.id, .time_s = busy_s[result.id]});
    for (const Failure& failure : failures_of(result)) {
      test.outcome = result.error.empty() ? Outcome::failure : Outcome::error;
      if (test.message.empty()) test.message = failure.what;
      test.details += failure.what + "\n" + (failure.reproduce.empty() ? "" : "  " + failure.reproduce + "\n");
    }
    for (const auto& [name, value] : result.metrics) test.output += fmt::format("{} = {}\n", name, value);
  }
  for (const auto& [id, name] : summary.unplayed) {
    tests.push_back({name, id, Outcome::error, "the run stopped before it finished this case",
                     "The same command with --resume goes on.\n"});
  }
  return junit_xml(tests);
}

}  // namespace fairshot::reports
