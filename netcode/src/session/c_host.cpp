#include <map>

#include "c/server.hpp"
#include "c/transport.hpp"
#include "fairshot/session.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

/// Its defaults go through the server's own C functions, so that a server that breaks takes no other room with it.
class CallbackRoom final : public Room {
 public:
  CallbackRoom(const fairshot_room_def& def, Handle& host) : def_(def), host_(host) {
    if (def.server == nullptr) {
      require((def.seat != nullptr || def.admit != nullptr) && def.receive != nullptr,
              "a room with no server needs seat and receive");
    } else {
      server_ = hold(*def.server);
      def_.game_fingerprint = server_->game.definition()->fingerprint;
    }
  }

  /// Such a server could not seat or unseat anyone.
  bool server_is_busy() const { return server_ && server_->phase != Phase::idle; }

  std::uint64_t game_fingerprint() const override { return def_.game_fingerprint; }

  std::string briefing() const override {
    if (def_.briefing == nullptr) return {};
    std::string bytes(max_briefing_bytes, '\0');
    const std::size_t size = def_.briefing(def_.user, bytes.data(), bytes.size());
    // One that claims too much stays too long, for the host to refuse.
    bytes.resize(std::min(size, max_briefing_bytes + 1));
    return bytes;
  }

  ClientId seat(std::uint64_t user) override {
    ClientId client = no_client;
    if (def_.seat == nullptr) {
      fairshot_server_add_client(def_.server, &client, nullptr);
    } else {
      host_.lend([&] { client = def_.seat(def_.user, user); });
    }
    return client;
  }

  ClientId admit(const TokenClaims& claims) override {
    if (def_.admit == nullptr) return seat(claims.user);
    ClientId client = no_client;
    host_.lend([&] { client = def_.admit(def_.user, claims.user, claims.data.data(), claims.data.size()); });
    return client;
  }

  bool is_busy() const override { return def_.is_busy != nullptr && def_.is_busy(def_.user) != 0; }

  void restart(ClientId client) override {
    if (def_.restart != nullptr) return host_.lend([&] { def_.restart(def_.user, client); });
    fairshot_server_restart_client(def_.server, client, nullptr);
  }

  void unseat(ClientId client, DisconnectReason reason) override {
    if (def_.unseat != nullptr)
      return host_.lend([&] { def_.unseat(def_.user, client, static_cast<uint8_t>(reason)); });
    fairshot_server_remove_client(def_.server, client, nullptr);
  }

  void receive(ClientId client, Bytes packet, double now_s) override {
    if (def_.receive != nullptr) {
      return host_.lend([&] { def_.receive(def_.user, client, packet.data(), packet.size(), now_s); });
    }
    fairshot_server_receive(def_.server, client, packet.data(), packet.size(), now_s, nullptr);
  }

 private:
  fairshot_room_def def_;
  Handle& host_;
  Held<fairshot_server> server_;
};

}  // namespace

struct fairshot_host final : Handle {
  fairshot_host(fairshot_transport& carrier, const fairshot_host_def& def)
      : hooks(&def.hooks),
        jobs(def.jobs, *this),
        transport(hold(carrier)),
        host(accepted(SessionHost::create(*carrier.transport, config_from(def)))) {}

  HostConfig config_from(const fairshot_host_def& def) {
    HostConfig config = to_cpp(def, HostConfig{.hooks = hooks.hooks(), .jobs = jobs.if_given()});
    if (def.name != nullptr) config.name = def.name;
    if (def.on_event == nullptr) return config;
    config.on_event = [this, tell = def.on_event, user = def.user](const SessionEvent& event) {
      const std::string room(event.room), address(event.address);
      auto plain = to_c<fairshot_session_event>(event);
      plain.room = room.c_str(), plain.address = address.c_str();
      lend([&] { tell(user, &plain); });
    };
    return config;
  }

  Room& given_room(fairshot_room_id id) {
    const auto found = rooms.find(id);
    require(found != rooms.end(), "the host has no such room open", FAIRSHOT_NOT_FOUND);
    return *found->second;
  }

  void require_idle_servers() const {
    for (const auto& [id, room] : rooms) {
      require(!static_cast<const CallbackRoom&>(*room).server_is_busy(),
              "it cannot be called from within a callback of a room's server", FAIRSHOT_BUSY);
    }
  }

  UserHooks hooks;
  CallbackJobs jobs;
  Held<fairshot_transport> transport;
  std::map<fairshot_room_id, std::unique_ptr<Room>> rooms;
  fairshot_room_id rooms_opened = 0;
  SessionHost host;
};

fairshot_result fairshot_host_create(fairshot_transport* transport, const fairshot_host_def* def, fairshot_host** host,
                                     fairshot_error* error) {
  return create(host, {error, __func__},
                [&] { return new fairshot_host(given(transport, "transport"), given_definition(def)); });
}

void fairshot_host_destroy(fairshot_host* host) { Release{}(host); }

fairshot_result fairshot_host_open_room(fairshot_host* host, const fairshot_room_def* def, fairshot_room_id* room,
                                        fairshot_error* error) {
  give(room, 0);
  return call(host, {error, __func__}, [&] {
    given(room, "room");
    const fairshot_room_def chosen = given_definition(def);
    auto opened = std::make_unique<CallbackRoom>(chosen, *host);
    accepted(host->host.open_room(given_text(chosen.name, "the room's name"), *opened));
    host->rooms[++host->rooms_opened] = std::move(opened);
    *room = host->rooms_opened;
  });
}

fairshot_result fairshot_host_close_room(fairshot_host* host, fairshot_room_id room, fairshot_error* error) {
  return call(host, {error, __func__}, [&] {
    host->require_idle_servers();
    host->host.close_room(host->given_room(room));
    host->rooms.erase(room);
  });
}

fairshot_result fairshot_host_kick(fairshot_host* host, fairshot_room_id room, fairshot_client_id client,
                                   fairshot_error* error) {
  return call<Phase::lent>(host, {error, __func__}, [&] { host->host.kick(host->given_room(room), client); });
}

fairshot_result fairshot_host_drain(fairshot_host* host, fairshot_error* error) {
  return call(host, {error, __func__}, [&] { host->host.drain(); });
}

fairshot_result fairshot_host_shut_down(fairshot_host* host, fairshot_error* error) {
  return call(host, {error, __func__}, [&] {
    host->require_idle_servers();
    host->host.shut_down();
    host->rooms.clear();
  });
}

fairshot_bool fairshot_host_is_idle(const fairshot_host* host) {
  return value_of(
      host, [&] { return host->host.idle(); }, true);
}

fairshot_result fairshot_host_receive(fairshot_host* host, double now_s, int64_t unix_time_s, fairshot_error* error) {
  return call(host, {error, __func__}, [&] {
    host->require_idle_servers();
    host->host.receive(given_time(now_s), unix_time_s);
  });
}

fairshot_result fairshot_host_send(fairshot_host* host, fairshot_room_id room, const fairshot_client_bytes* packets,
                                   size_t count, fairshot_error* error) {
  return call<Phase::lent>(host, {error, __func__}, [&] {
    Room& sender = host->given_room(room);
    for (const auto& [client, bytes] : given(packets, count, "packets")) given_packet(bytes.data, bytes.size);
    for (const fairshot_client_bytes& each : std::span(packets, count)) {
      const OutgoingPacket packet = to_cpp(each);
      host->host.send(sender, {&packet, 1});
    }
  });
}

fairshot_result fairshot_host_flush(fairshot_host* host, double now_s, fairshot_error* error) {
  return call(host, {error, __func__}, [&] {
    host->require_idle_servers();
    host->host.flush(given_time(now_s));
  });
}

fairshot_host_statistics fairshot_host_get_statistics(const fairshot_host* host) {
  return value_of(host, [&] { return twin(host->host.statistics()); });
}

const void* fairshot_host_get_token_data(const fairshot_host* host, fairshot_room_id room, fairshot_client_id client,
                                         size_t* size) {
  return array_of(host, size, [&] {
    const auto found = host->rooms.find(room);
    return found != host->rooms.end() ? host->host.token_data(*found->second, client) : std::string_view();
  });
}
