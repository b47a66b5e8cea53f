// A summary that is read can be shown, and writes a text that reads back to itself.
#include <cstdlib>

#include "messages/errors.hpp"
#include "writers/junit.hpp"
#include "writers/results.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot;
  harness::Summary summary;
  try {
    summary = harness::parse_summary({reinterpret_cast<const char*>(data), size}, "input");
  } catch (const InputError&) {
    return 0;
  }
  const std::string written = summary_json(summary);
  if (summary_json(harness::parse_summary(written, "written")) != written) std::abort();
  const std::string shown =
      reports::terminal_report(summary) + reports::markdown_report(summary) + reports::junit_xml(summary);
  if (shown.find('\x1b') != std::string::npos) std::abort();
  return 0;
}
