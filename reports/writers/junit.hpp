// JUnit XML, which CI systems show as tests.
#pragma once

#include <span>
#include <string>

#include "compare/results/summary.hpp"
#include "compare/results/timing.hpp"

namespace fairshot::reports {

struct JunitTest {
  enum class Outcome { passed, failure, error };

  std::string suite;  ///< Neighbours with the same one are put together.
  std::string name;
  Outcome outcome = Outcome::passed;
  std::string message;  ///< One line, unless it passed.
  std::string details;  ///< The same at length.
  std::string output;
  double time_s = 0;
};

std::string junit_xml(std::span<const JunitTest> tests);
/// A test for each case. One that the run did not finish is an error.
std::string junit_xml(const harness::Summary& summary, const harness::Timing& timing = {});

}  // namespace fairshot::reports
