// Any bytes are a replay or an InputError. They are tried as a file, and as the entries inside one, which a checksum
// would otherwise keep the fuzzer from changing.
#include <sstream>

#include "messages/errors.hpp"
#include "play/recording/container.hpp"
#include "replay/replay.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  static harness::EntryPacker packer;
  for (const std::string_view file : {bytes, packer.pack(bytes)}) {
    try {
      std::istringstream recording{std::string(file)};
      reports::read_replay(recording, "input");
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
