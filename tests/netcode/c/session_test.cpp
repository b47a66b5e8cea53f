// Hosts, rooms and sessions through the C API, over a transport of the test's own and over ENet on loopback.
#include <chrono>
#include <cstring>
#include <thread>

#include "netcode/c/outcome.hpp"
#include "support/memory_transport.hpp"

namespace fairshot::testing {
namespace {

Owned<fairshot_transport> through_callbacks(Transport& transport) {
  static constexpr auto of = [](void* user) { return static_cast<Transport*>(user); };
  fairshot_transport_def def = fairshot_default_transport_def();
  def.user = &transport;
  def.dial = [](void* user) { return of(user)->dial(); };
  def.poll = [](void* user, fairshot_transport_event* event) -> fairshot_bool {
    const auto next = of(user)->poll();
    if (next) *event = {static_cast<std::uint8_t>(next->kind), next->peer, {next->bytes.data(), next->bytes.size()}};
    return next.has_value();
  };
  def.send = [](void* user, fairshot_peer peer, const void* packet, std::size_t size) {
    of(user)->send(peer, bytes_of({packet, size}));
  };
  def.close = [](void* user, fairshot_peer peer) { of(user)->close(peer); };
  return made(fairshot_transport_create, fairshot_transport_destroy, &def);
}

class CApiSession : public ::testing::Test {
 protected:
  CApiSession() {
    MemoryTransport::join(host_end, player_end);
    must(fairshot_generate_key, &host_def.key);
    must(fairshot_mint_token, &host_def.key, "range", 42, 2000, token.data(), token.size());
  }

  /// The host keeps its transport alive.
  void open(Owned<fairshot_transport> transport) {
    host = made(fairshot_host_create, fairshot_host_destroy, transport.get(), &host_def);
    must(fairshot_host_open_room, host.get(), &room_def, &room);
  }
  void connect(Owned<fairshot_transport> transport) {
    session = made(fairshot_session_create, fairshot_session_destroy, transport.get(), &session_def);
  }

  void play_tick() {
    now_s += 1.0 / 60;
    must(fairshot_host_receive, host.get(), now_s, 1000);
    must(fairshot_server_update, server.get(), now_s, nullptr);
    const auto packets = listed(fairshot_server_get_outgoing, server.get());
    if (room != 0) must(fairshot_host_send, host.get(), room, packets.data(), packets.size());
    must(fairshot_host_flush, host.get(), now_s);

    for (fairshot_bytes packet;
         must(fairshot_session_receive, session.get(), now_s, &packet), packet.data != nullptr;) {
      must(fairshot_client_receive, client.get(), packet.data, packet.size, now_s);
    }
    must(fairshot_client_update, client.get(), now_s, nullptr, 0, nullptr);
    std::size_t size = 0;
    const void* packet = fairshot_client_get_outgoing(client.get(), &size);
    must(fairshot_session_send, session.get(), packet, size);
    must(fairshot_session_flush, session.get(), now_s);
    std::this_thread::sleep_for(pause);
  }
  bool play_until(const std::function<bool()>& done) {
    for (int tick = 0; tick < 600 && !done(); ++tick) play_tick();
    return done();
  }
  bool reaches(fairshot_session_status status) {
    return play_until([&] { return fairshot_session_get_status(session.get()) == status; });
  }
  bool plays() {
    return play_until([&] { return fairshot_client_get_status(client.get()) == FAIRSHOT_CLIENT_PLAYING; });
  }

  std::string events;
  MemoryTransport host_end, player_end;
  CRange range;
  const std::uint64_t game_fingerprint = fairshot_game_get_fingerprint(range.game());
  Owned<fairshot_server> server = range.server();
  Owned<fairshot_client> client = range.client();
  std::array<char, FAIRSHOT_MAX_TOKEN_SIZE> token{};
  fairshot_host_def host_def = fairshot_default_host_def();
  fairshot_room_def room_def = fairshot_default_room_def("range", server.get());
  fairshot_session_def session_def = fairshot_default_session_def(token.data());
  Owned<fairshot_host> host{nullptr, fairshot_host_destroy};
  Owned<fairshot_session> session{nullptr, fairshot_session_destroy};
  fairshot_room_id room = 0;
  double now_s = 0;
  std::chrono::milliseconds pause{0};
};

TEST_F(CApiSession, BriefsSeatsResumesAndKicksThroughARoomsCallbacks) {
  using Self = std::remove_pointer_t<decltype(this)>;
  static constexpr auto of = [](void* user) -> Self& { return *static_cast<Self*>(user); };
  room_def.server = nullptr;
  room_def.game_fingerprint = game_fingerprint;
  room_def.user = this;
  room_def.briefing = [](void*, void* buffer, std::size_t) {
    return std::string("map").copy(static_cast<char*>(buffer), 3);
  };
  room_def.seat = [](void* user, std::uint64_t user_id) {
    of(user).events += "seat " + std::to_string(user_id);
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_host_close_room, of(user).host.get(), of(user).room));
    fairshot_client_id seat = 0;
    must(fairshot_server_add_client, of(user).server.get(), &seat);
    return seat;
  };
  room_def.restart = [](void* user, fairshot_client_id seat) {
    of(user).events += ", restart";
    must(fairshot_server_restart_client, of(user).server.get(), seat);
  };
  room_def.unseat = [](void* user, fairshot_client_id, fairshot_disconnect_reason reason) {
    of(user).events += std::string(", ") + fairshot_disconnect_name(reason);
  };
  room_def.receive = [](void* user, fairshot_client_id seat, const void* packet, std::size_t size, double at_s) {
    must(fairshot_server_receive, of(user).server.get(), seat, packet, size, at_s);
  };
  open(through_callbacks(host_end));
  connect(through_callbacks(player_end));
  ASSERT_TRUE(reaches(FAIRSHOT_SESSION_BRIEFED));
  fairshot_bytes briefing{};
  briefing.data = fairshot_session_get_briefing(session.get(), &briefing.size);
  EXPECT_EQ(text_of(briefing), "map");
  must(fairshot_session_join, session.get(), game_fingerprint);
  ASSERT_TRUE(plays());
  EXPECT_EQ(fairshot_session_get_reconnections(session.get()), 0);

  const fairshot_secret_key seat_key = fairshot_session_get_seat_key(session.get());
  session_def.seat_key = &seat_key;
  session_def.game_fingerprint = &game_fingerprint;
  connect(through_callbacks(player_end));
  client = range.client();
  ASSERT_TRUE(plays());
  const fairshot_host_statistics statistics = fairshot_host_get_statistics(host.get());
  EXPECT_EQ(std::tie(statistics.seats, statistics.joins, statistics.resumes, statistics.refusals),
            std::tuple(1, 1, 1, 0));

  must(fairshot_host_kick, host.get(), room, 0);
  ASSERT_TRUE(reaches(FAIRSHOT_SESSION_CLOSED));
  EXPECT_EQ(events, "seat 42, restart, kicked");
  EXPECT_EQ(fairshot_session_get_reason(session.get()), FAIRSHOT_DISCONNECT_KICKED);
  EXPECT_STREQ(fairshot_session_get_explanation(session.get()), fairshot_disconnect_text(FAIRSHOT_DISCONNECT_KICKED));
  EXPECT_EQ(fairshot_disconnect_name(FAIRSHOT_DISCONNECT_HOST_DRAINING + 1), nullptr);
}

TEST_F(CApiSession, ClosesARoomOnlyWhenItsServerCanUnseat) {
  session_def.game_fingerprint = &game_fingerprint;
  open(through_callbacks(host_end));
  connect(through_callbacks(player_end));
  ASSERT_TRUE(plays());
  fairshot_room_id other = 0;
  EXPECT_TRUE(refused("already a room", fairshot_host_open_room, host.get(), &room_def, &other));
  room_def.name = "verbose";
  room_def.briefing = [](void*, void*, std::size_t) { return SIZE_MAX; };
  EXPECT_TRUE(refused("briefing", fairshot_host_open_room, host.get(), &room_def, &other));
  room_def.server = nullptr;
  EXPECT_TRUE(refused("needs seat and receive", fairshot_host_open_room, host.get(), &room_def, &other));
  const fairshot_client_bytes oversized{0, {token.data(), FAIRSHOT_MAX_PACKET_BYTES + 1}};
  EXPECT_TRUE(refused("MAX_PACKET", fairshot_host_send, host.get(), room, &oversized, 1));

  range.on_world_step = [&](fairshot_world*) {
    events = "stepped";
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "room's server", fairshot_host_close_room, host.get(), room));
  };
  play_tick();
  EXPECT_EQ(events, "stepped");
  range.on_world_step = nullptr;
  must(fairshot_host_close_room, host.get(), room);
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no such room", fairshot_host_kick, host.get(), std::exchange(room, 0), 0));
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_server_remove_client, server.get(), 0));
  ASSERT_TRUE(reaches(FAIRSHOT_SESSION_CLOSED));
  EXPECT_EQ(fairshot_session_get_reason(session.get()), FAIRSHOT_DISCONNECT_ROOM_CLOSED);
}

TEST_F(CApiSession, SurvivesATransportThatThrowsOnClosing) {
  fairshot_transport_def def = fairshot_default_transport_def();
  fairshot_transport* incomplete = nullptr;
  EXPECT_TRUE(refused("poll and send", fairshot_transport_create, &def, &incomplete));
  def.user = &events;
  def.poll = [](void* user, fairshot_transport_event* event) -> fairshot_bool {
    *event = {FAIRSHOT_TRANSPORT_OPENED, 1};
    return std::exchange(*static_cast<std::string*>(user), "opened").empty();
  };
  def.send = [](void*, fairshot_peer, const void*, std::size_t) {};
  def.close = [](void*, fairshot_peer) { throw std::runtime_error("stuck"); };
  const auto transport = made(fairshot_transport_create, fairshot_transport_destroy, &def);
  EXPECT_EQ(fairshot_enet_get_socket(transport.get()), -1);
  host = made(fairshot_host_create, fairshot_host_destroy, transport.get(), &host_def);
  must(fairshot_host_receive, host.get(), 0.0, 0);
  host.reset();
  EXPECT_TRUE(fails(FAIRSHOT_CALLBACK_FAILED, "close: stuck", fairshot_transport_flush, transport.get()));
}

/// A transport of the user's that passes every call on to another.
Owned<fairshot_transport> wrapped(fairshot_transport* inner) {
  static constexpr auto of = [](void* user) { return static_cast<fairshot_transport*>(user); };
  const fairshot_transport_def def{
      FAIRSHOT_TRANSPORT_DEF_SIZE,
      inner,
      [](void* user) {
        fairshot_peer peer = FAIRSHOT_NO_PEER;
        must(fairshot_transport_dial, of(user), &peer);
        return peer;
      },
      [](void* user, fairshot_transport_event* event) -> fairshot_bool {
        must(fairshot_transport_poll, of(user), event);
        return event->peer != FAIRSHOT_NO_PEER;
      },
      [](void* user, fairshot_peer peer, const void* packet, std::size_t size) {
        must(fairshot_transport_send, of(user), peer, packet, size);
      },
      [](void* user) { must(fairshot_transport_flush, of(user)); },
      [](void* user, fairshot_peer peer) { must(fairshot_transport_close, of(user), peer); },
      [](void* user, fairshot_peer peer) { must(fairshot_transport_trust, of(user), peer); },
      [](void* user, fairshot_peer peer) { return fairshot_transport_get_peer_address(of(user), peer); }};
  return made(fairshot_transport_create, fairshot_transport_destroy, &def);
}

TEST_F(CApiSession, PlaysAndLeavesOverEnetOnLoopback) {
  pause = std::chrono::milliseconds(1);
  fairshot_listen_def listen = fairshot_default_listen_def();
  must(fairshot_parse_endpoint, ":0", &listen.endpoint);
  ASSERT_STREQ(listen.endpoint.host, "127.0.0.1");
  const auto listener = made(fairshot_enet_listen, fairshot_transport_destroy, &listen);
  EXPECT_GE(fairshot_enet_get_socket(listener.get()), 0);
  listen.endpoint.port = fairshot_enet_get_port(listener.get());
  fairshot_transport* second = nullptr;
  EXPECT_TRUE(fails(FAIRSHOT_NETWORK_FAILED, "port is taken", fairshot_enet_listen, &listen, &second));
  const auto dialler = made(fairshot_enet_to_host, fairshot_transport_destroy, &listen.endpoint);

  session_def.game_fingerprint = &game_fingerprint;
  open(wrapped(listener.get()));
  connect(wrapped(dialler.get()));
  EXPECT_TRUE(plays());
  EXPECT_FALSE(fairshot_host_is_idle(host.get()));
  must(fairshot_session_leave, session.get());
  EXPECT_TRUE(reaches(FAIRSHOT_SESSION_CLOSED));
  must(fairshot_host_shut_down, host.get());
  room = 0;
  EXPECT_TRUE(play_until([&] { return fairshot_host_is_idle(host.get()) != 0; }));
  // The wrappers point at the ENet transports.
  session.reset();
  host.reset();
}

TEST_F(CApiSession, HandsOverATokensDataOnOneOfTwoTransportsAndThenDrains) {
  pause = std::chrono::milliseconds(1);
  fairshot_listen_def listen = fairshot_default_listen_def();
  listen.endpoint.port = 0;
  const auto enet = made(fairshot_enet_listen, fairshot_transport_destroy, &listen);
  const auto udp = made(fairshot_udp_listen, fairshot_transport_destroy, &listen);
  listen.endpoint.port = fairshot_enet_get_port(udp.get());
  const auto outer = wrapped(udp.get());
  std::array members = {enet.get(), outer.get()};

  using Self = std::remove_pointer_t<decltype(this)>;
  static constexpr auto of = [](void* user) -> Self& { return *static_cast<Self*>(user); };
  host_def.name = "eu-2";
  host_def.user = room_def.user = this;
  host_def.on_event = [](void* user, const fairshot_session_event* event) {
    of(user).events += std::string(event->kind == FAIRSHOT_SESSION_EVENT_JOINED ? " joined " : " other ") + event->room;
    EXPECT_TRUE(std::string_view(event->address).starts_with("127.0.0.1:")) << event->address;
  };
  room_def.is_busy = [](void* user) -> fairshot_bool { return of(user).now_s < 0.2; };
  room_def.admit = [](void* user, std::uint64_t user_id, const void* data, std::size_t size) {
    EXPECT_GE(of(user).now_s, 0.2);
    of(user).events += std::string(text_of({data, size})) + std::to_string(user_id);
    fairshot_client_id seat = 0;
    must(fairshot_server_add_client, of(user).server.get(), &seat);
    return seat;
  };
  open(made(fairshot_transport_combine, fairshot_transport_destroy, members.data(), members.size()));

  std::array hosts = {"eu-1", "eu-2"};
  fairshot_token_def claims = fairshot_default_token_def("range");
  claims.user = 5, claims.expires_unix_s = 2000;
  claims.data = "red", claims.data_size = 3;
  claims.hosts = hosts.data(), claims.host_count = hosts.size();
  session_def.game_fingerprint = &game_fingerprint;
  const auto join = [&] {
    must(fairshot_mint_extended_token, &host_def.key, &claims, token.data(), token.size());
    connect(made(fairshot_udp_to_host, fairshot_transport_destroy, &listen.endpoint));
  };
  join();
  ASSERT_TRUE(plays());
  EXPECT_EQ(events, "red5 joined range");
  fairshot_bytes data{};
  data.data = fairshot_host_get_token_data(host.get(), room, 0, &data.size);
  EXPECT_EQ(text_of(data), "red");

  must(fairshot_host_drain, host.get());
  claims.user = 6;
  join();
  EXPECT_TRUE(reaches(FAIRSHOT_SESSION_CLOSED));
  EXPECT_EQ(fairshot_session_get_reason(session.get()), FAIRSHOT_DISCONNECT_HOST_DRAINING);
  host.reset();  // The wrapper points at the UDP transport.
}

TEST_F(CApiSession, WritesKeysAndTokensAsText) {
  std::array<char, FAIRSHOT_KEY_TEXT_SIZE> text{};
  fairshot_secret_key key{{0xab, 1}}, parsed{};
  must(fairshot_format_key, &key, text.data(), text.size());
  EXPECT_EQ(text.data(), "ab01" + std::string(60, '0'));
  must(fairshot_parse_key, text.data(), &parsed);
  EXPECT_EQ(std::memcmp(&key, &parsed, sizeof key), 0);
  EXPECT_TRUE(fails(FAIRSHOT_FULL, "needs 65 bytes", fairshot_format_key, &key, text.data(), text.size() - 1));
  EXPECT_TRUE(refused("fairshot_parse_key: ", fairshot_parse_key, "xyz", &parsed));

  const std::string longest(FAIRSHOT_MAX_ROOM_NAME_BYTES, 'r');
  EXPECT_EQ(fairshot_mint_token(&key, longest.c_str(), UINT64_MAX, -1, token.data(), token.size(), nullptr), 0);
  fairshot_endpoint endpoint{};
  const std::string long_host(600, 'h');
  EXPECT_TRUE(refused("255 bytes", fairshot_parse_endpoint, long_host.c_str(), &endpoint));
  EXPECT_TRUE(refused("address 'hhh", fairshot_parse_endpoint, (long_host + ":port").c_str(), &endpoint));
}

}  // namespace
}  // namespace fairshot::testing
