// What `fairshot join` reads from a host, which it has no reason to trust.
#include <cstdlib>
#include <stdexcept>

#include "fairshot/session.hpp"
#include "play/live/briefing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot::harness;
  if (size > fairshot::max_briefing_bytes) return 0;
  std::string text;
  try {
    text = write_briefing(read_briefing({reinterpret_cast<const char*>(data), size}));
  } catch (const std::runtime_error&) {
    return 0;
  }
  if (write_briefing(read_briefing(text)) != text) std::abort();
  return 0;
}
