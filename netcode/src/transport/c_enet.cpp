// The C API of endpoints and ENet.
#include <algorithm>

#include "c/transport.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

Endpoint given_endpoint(const fairshot_endpoint& endpoint) {
  const char* end = std::find(std::begin(endpoint.host), std::end(endpoint.host), '\0');
  require(end != std::end(endpoint.host), "the endpoint's host does not end in a zero");
  return {std::string(std::begin(endpoint.host), end), endpoint.port};
}

fairshot_endpoint plain_endpoint(const Endpoint& endpoint) {
  fairshot_endpoint plain{.port = endpoint.port};
  endpoint.host.copy(plain.host, sizeof plain.host - 1);
  return plain;
}

fairshot_transport* enet_handle(Result<std::unique_ptr<EnetTransport>> opened) {
  std::unique_ptr<EnetTransport> enet = accepted(std::move(opened), FAIRSHOT_NETWORK_FAILED);
  auto* handle = new fairshot_transport;
  handle->enet = enet.get();
  handle->transport = std::move(enet);
  return handle;
}

}  // namespace

fairshot_result fairshot_parse_endpoint(const char* text, fairshot_endpoint* endpoint, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    const Endpoint parsed = accepted(parse_endpoint(given_text(text, "text")));
    require(parsed.host.size() < sizeof fairshot_endpoint::host, "a host's name has 255 bytes at most");
    given(endpoint, "endpoint") = plain_endpoint(parsed);
  });
}

void fairshot_init_listen_def(fairshot_listen_def* def, size_t size) {
  auto defaults = default_definition<fairshot_listen_def>();
  defaults.endpoint = plain_endpoint({});
  give_definition(def, size, defaults);
}

fairshot_result fairshot_enet_listen(const fairshot_listen_def* def, fairshot_transport** transport,
                                     fairshot_error* error) {
  return create(transport, {error, __func__}, [&] {
    const fairshot_listen_def chosen = given_definition(def);
    return enet_handle(EnetTransport::listen(to_cpp(chosen, ListenConfig{given_endpoint(chosen.endpoint)})));
  });
}

fairshot_result fairshot_enet_to_host(const fairshot_endpoint* host, fairshot_transport** transport,
                                      fairshot_error* error) {
  return create(transport, {error, __func__},
                [&] { return enet_handle(EnetTransport::to_host(given_endpoint(given(host, "host")))); });
}

uint16_t fairshot_enet_get_port(const fairshot_transport* transport) {
  return transport != nullptr && transport->enet != nullptr ? transport->enet->port() : 0;
}

intptr_t fairshot_enet_get_socket(const fairshot_transport* transport) {
  return transport != nullptr && transport->enet != nullptr ? transport->enet->socket() : -1;
}
