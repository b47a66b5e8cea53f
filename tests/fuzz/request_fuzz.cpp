// One message of a page, read without a match. The `page` target plays whole matches, and so tries few messages.
#include <algorithm>
#include <cstdlib>

#include "messages/errors.hpp"
#include "protocol/requests.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot::playground;
  std::string type;
  try {
    const Request request = parse_request({reinterpret_cast<const char*>(data), size}, type);
    if (const auto* join = std::get_if<JoinRequest>(&request)) {
      const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
      const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
      const auto characters = static_cast<std::size_t>(std::ranges::count_if(join->name, starts_character));
      if (characters > max_name_characters || std::ranges::any_of(join->name, is_control)) std::abort();
      // It throws unless the name is still UTF-8.
      static_cast<void>(Json(join->name).dump());
    }
    if (const auto* save = std::get_if<SaveModelRequest>(&request); save != nullptr && save->entry) {
      const Json saved = model_entry_json(*save->entry);
      if (model_entry_json(read_model_entry(Json::parse(saved.dump()))) != saved) std::abort();
    }
  } catch (const fairshot::InputError&) {
    return 0;
  }
  return 0;
}
