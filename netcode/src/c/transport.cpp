#include "c/transport.hpp"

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
    return to_cpp(event);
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

  std::string peer_address(PeerId peer) const override {
    const char* address = def_.peer_address != nullptr ? def_.peer_address(def_.user, peer) : nullptr;
    return address != nullptr ? address : "";
  }

 private:
  fairshot_transport_def def_;
  const Handle& owner_;
};

}  // namespace

fairshot_result fairshot_transport_create(const fairshot_transport_def* def, fairshot_transport** transport,
                                          fairshot_error* error) {
  return create(transport, {error, __func__}, [&] {
    auto handle = std::make_unique<fairshot_transport>();
    handle->transport = std::make_unique<CallbackTransport>(given_definition(def), *handle);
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
      *event = to_c<fairshot_transport_event>(*next);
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

const char* fairshot_transport_get_peer_address(fairshot_transport* transport, fairshot_peer peer) {
  return value_of(
      transport, [&] { return (transport->peer_address = transport->transport->peer_address(peer)).c_str(); }, "");
}
