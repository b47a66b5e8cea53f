// Any bytes as a file of recorded motion give an `InputError`, or clips that a bot can play.
#include <sstream>

#include "describe/scenario/motion_file.hpp"
#include "messages/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot;
  // Half the inputs start below a header, which a fuzzer would be slow to spell.
  const std::string header = size % 2 == 0 ? "" : "clip,t_s,x_m,y_m,vx_mps,vy_mps\n";
  std::istringstream bytes(header + std::string(reinterpret_cast<const char*>(data), size));
  try {
    for (const MotionClip& clip : harness::parse_motion(bytes, "fuzz.csv")) {
      if (clip.size() < 2) std::abort();
      for (std::size_t i = 1; i < clip.size(); ++i) {
        if (!(clip[i].t_s > clip[i - 1].t_s) || !std::isfinite(length(clip[i].position))) std::abort();
      }
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
