#include "c/transport.hpp"

#include <algorithm>

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

class CallbackTransport final : public Transport {
 public:
  CallbackTransport(const fairshot_transport_def& def, const Handle& owner) : def_(def), owner_(owner) {
    require(def.poll != nullptr && def.send != nullptr, "a transport needs poll and send");
  }

  PeerId dial() override { return def_.dial != nullptr ? def_.dial(def_.user) : no_peer; }

  std::optional<TransportEvent> poll() override {
    owner_.resume_failure();
    fairshot_transport_event event{};
    if (def_.poll(def_.user, &event) == 0) return std::nullopt;
    if (event.kind > FAIRSHOT_TRANSPORT_CLOSED || event.peer == no_peer ||
        (event.bytes.data == nullptr && event.bytes.size != 0)) {
      blame_callback("poll: the event's kind is unknown, it has no peer, or its bytes are NULL");
    }
    return TransportEvent{static_cast<TransportEvent::Kind>(event.kind),
                          event.peer,
                          {static_cast<const std::byte*>(event.bytes.data), event.bytes.size}};
  }

  void send(PeerId peer, Bytes packet) override { def_.send(def_.user, peer, packet.data(), packet.size()); }

  void flush() override {
    if (def_.flush != nullptr) def_.flush(def_.user);
  }

  // Destructors call this, so what it throws waits for the next `poll`.
  void close(PeerId peer) override {
    try {
      if (def_.close != nullptr) def_.close(def_.user, peer);
    } catch (...) {
      report_exception({nullptr, "the transport's close"}, &owner_);
    }
  }

  void trust(PeerId peer) override {
    if (def_.trust != nullptr) def_.trust(def_.user, peer);
  }

 private:
  fairshot_transport_def def_;
  const Handle& owner_;
};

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

fairshot_transport_def fairshot_default_transport_def() { return {}; }

fairshot_result fairshot_transport_create(const fairshot_transport_def* def, fairshot_transport** transport,
                                          fairshot_error* error) {
  return create(transport, {error, __func__}, [&] {
    auto handle = std::make_unique<fairshot_transport>();
    handle->transport = std::make_unique<CallbackTransport>(given(def, "def"), *handle);
    return handle.release();
  });
}

void fairshot_transport_destroy(fairshot_transport* transport) { Release{}(transport); }

fairshot_result fairshot_transport_dial(fairshot_transport* transport, fairshot_peer* peer, fairshot_error* error) {
  give(peer, no_peer);
  return call(transport, {error, __func__}, [&] {
    fairshot_peer& dialled = given(peer, "peer");
    dialled = transport->transport->dial();
  });
}

fairshot_result fairshot_transport_poll(fairshot_transport* transport, fairshot_transport_event* event,
                                        fairshot_error* error) {
  give(event, {});
  return call(transport, {error, __func__}, [&] {
    given(event, "event");
    if (const std::optional<TransportEvent> next = transport->transport->poll()) {
      *event = {static_cast<uint8_t>(next->kind), next->peer, {next->bytes.data(), next->bytes.size()}};
    }
  });
}

fairshot_result fairshot_transport_send(fairshot_transport* transport, fairshot_peer peer, const void* packet,
                                        size_t size, fairshot_error* error) {
  return call(transport, {error, __func__}, [&] {
    require(size <= max_transport_bytes, "a packet holds FAIRSHOT_MAX_TRANSPORT_BYTES at most");
    transport->transport->send(peer, given_bytes(packet, size, "packet"));
  });
}

fairshot_result fairshot_transport_flush(fairshot_transport* transport, fairshot_error* error) {
  return call(transport, {error, __func__}, [&] { transport->transport->flush(); });
}

fairshot_result fairshot_transport_close(fairshot_transport* transport, fairshot_peer peer, fairshot_error* error) {
  return call(transport, {error, __func__}, [&] { transport->transport->close(peer); });
}

fairshot_result fairshot_transport_trust(fairshot_transport* transport, fairshot_peer peer, fairshot_error* error) {
  return call(transport, {error, __func__}, [&] { transport->transport->trust(peer); });
}

fairshot_result fairshot_parse_endpoint(const char* text, fairshot_endpoint* endpoint, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    const Endpoint parsed = accepted(parse_endpoint(given_text(text, "text")));
    require(parsed.host.size() < sizeof fairshot_endpoint::host, "a host's name has 255 bytes at most");
    given(endpoint, "endpoint") = plain_endpoint(parsed);
  });
}

fairshot_listen_def fairshot_default_listen_def() {
  const ListenConfig plain;
  return {plain_endpoint(plain.endpoint), static_cast<uint32_t>(plain.max_connections),
          static_cast<uint32_t>(plain.max_strangers_per_address)};
}

fairshot_result fairshot_enet_listen(const fairshot_listen_def* def, fairshot_transport** transport,
                                     fairshot_error* error) {
  return create(transport, {error, __func__}, [&] {
    const fairshot_listen_def& chosen = given(def, "def");
    return enet_handle(EnetTransport::listen(
        {given_endpoint(chosen.endpoint), chosen.max_connections, chosen.max_strangers_per_address}));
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
