#include <charconv>

#include "transport/system_socket.hpp"

namespace fairshot {

Result<Endpoint> parse_endpoint(std::string_view text) {
  const auto refuse = [text](const char* cause) { return Error{"address '" + std::string(text) + "': " + cause}; };
  constexpr const char* expected = "expected HOST:PORT, with an IPv6 address in brackets, as in [::1]:28400";
  if (text.empty()) return refuse(expected);

  std::string_view host = text.substr(0, text.find(':')), rest = text.substr(host.size());
  if (text.front() == '[') {
    const std::size_t bracket = text.find(']');
    if (bracket == std::string_view::npos) return refuse(expected);
    host = text.substr(1, bracket - 1), rest = text.substr(bracket + 1);
    if (!detail::is_ipv6_literal(host)) return refuse("the brackets must hold an IPv6 address");
  } else if (text.find(':') != text.rfind(':')) {
    if (!detail::is_ipv6_literal(text)) return refuse(expected);
    host = text, rest = {};
  }

  Endpoint endpoint;
  if (!host.empty()) endpoint.host = host;
  if (rest.empty()) return endpoint;
  if (rest.front() != ':') return refuse(expected);
  const char* last = rest.data() + rest.size();
  const auto [end, error] = std::from_chars(rest.data() + 1, last, endpoint.port);
  if (error != std::errc() || end != last) return refuse("the port must be a whole number from 0 to 65535");
  return endpoint;
}

std::string endpoint_text(const Endpoint& endpoint) {
  const bool is_ipv6 = endpoint.host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + endpoint.host + "]" : endpoint.host) + ":" + std::to_string(endpoint.port);
}

}  // namespace fairshot
