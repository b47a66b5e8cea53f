#include <charconv>

#include "fairshot/transport.hpp"

namespace fairshot {

Result<Endpoint> parse_endpoint(std::string_view text) {
  const auto refuse = [text](const char* cause) { return Error{"address '" + std::string(text) + "': " + cause}; };
  const std::size_t colon = text.find(':');
  if (text.empty() || colon != text.rfind(':')) return refuse("expected HOST:PORT, with an IPv4 address or a name");

  Endpoint endpoint;
  if (colon != 0) endpoint.host = text.substr(0, colon);
  if (colon == std::string_view::npos) return endpoint;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + colon + 1, last, endpoint.port);
  if (error != std::errc() || end != last) return refuse("the port must be a whole number from 0 to 65535");
  return endpoint;
}

}  // namespace fairshot
