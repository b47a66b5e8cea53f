// Any bytes as one shot log, or as two if they hold a form feed, give results or an `InputError`.
#include <sstream>

#include "messages/errors.hpp"
#include "score/logs/log_results.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot::harness;
  // Half the inputs start below a header, which a fuzzer would be slow to spell.
  const std::string header =
      size % 2 == 0 ? "" : "shooter,round,seen_target,registered_target,ghost_m,behind_cover,seed,group\n";
  std::istringstream files(std::string(reinterpret_cast<const char*>(data), size));
  try {
    ShotLog log;
    std::string text;
    do {
      std::getline(files, text, '\f');
      std::istringstream bytes(header + text);
      log.read(bytes, "fuzz.csv");
    } while (files.good());
    log.finish();
    std::vector<std::string> notes;
    summary_json(score_log(log, {}, notes));
  } catch (const fairshot::InputError&) {
    return 0;
  }
  return 0;
}
