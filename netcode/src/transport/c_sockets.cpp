// The C API of endpoints and the built-in transports.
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

template <typename Kind>
fairshot_transport* socket_handle(Result<std::unique_ptr<Kind>> opened) {
  std::unique_ptr<Kind> socket = accepted(std::move(opened), FAIRSHOT_NETWORK_FAILED);
  auto* handle = new fairshot_transport;
  handle->socket = socket.get();
  handle->transport = std::move(socket);
  return handle;
}

ListenConfig given_listen(const fairshot_listen_def* def) {
  const fairshot_listen_def chosen = given_definition(def);
  return to_cpp(chosen, ListenConfig{given_endpoint(chosen.endpoint)});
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
  return create(transport, {error, __func__}, [&] { return socket_handle(EnetTransport::listen(given_listen(def))); });
}

fairshot_result fairshot_enet_to_host(const fairshot_endpoint* host, fairshot_transport** transport,
                                      fairshot_error* error) {
  return create(transport, {error, __func__},
                [&] { return socket_handle(EnetTransport::to_host(given_endpoint(given(host, "host")))); });
}

fairshot_result fairshot_udp_listen(const fairshot_listen_def* def, fairshot_transport** transport,
                                    fairshot_error* error) {
  return create(transport, {error, __func__}, [&] { return socket_handle(UdpTransport::listen(given_listen(def))); });
}

fairshot_result fairshot_udp_to_host(const fairshot_endpoint* host, fairshot_transport** transport,
                                     fairshot_error* error) {
  return create(transport, {error, __func__},
                [&] { return socket_handle(UdpTransport::to_host(given_endpoint(given(host, "host")))); });
}

fairshot_result fairshot_transport_combine(fairshot_transport** transports, size_t count,
                                           fairshot_transport** transport, fairshot_error* error) {
  return create(transport, {error, __func__}, [&] {
    require(count > 0, "there must be a transport to combine");
    auto handle = std::make_unique<fairshot_transport>();
    std::vector<Transport*> members;
    for (fairshot_transport* member : given(transports, count, "transports")) {
      handle->members.push_back(hold(given(member, "a transport")));
      members.push_back(member->transport.get());
    }
    handle->transport = combine_transports(members);
    return handle.release();
  });
}

uint16_t fairshot_enet_get_port(const fairshot_transport* transport) {
  return transport != nullptr && transport->socket != nullptr ? transport->socket->port() : 0;
}

intptr_t fairshot_enet_get_socket(const fairshot_transport* transport) {
  return transport != nullptr && transport->socket != nullptr ? transport->socket->socket() : -1;
}
