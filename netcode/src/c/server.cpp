#include "c/server.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

template <typename Addressed>
void copy_addressed(std::span<const Addressed> from, std::pmr::vector<fairshot_client_bytes>& to) {
  for (const auto& [client, bytes] : from) to.push_back({client, {bytes.data(), bytes.size()}});
}

}  // namespace

fairshot_server::fairshot_server(const fairshot_game* played, const fairshot_server_def& def)
    : hooks(def.hooks),
      game(played, *this, &world),
      world{*this, game.description()},
      server(accepted(Server::create(game, {given_settings(given(def.settings, def.setting_count, "settings")),
                                            def.seed, def.first_tick, hooks.hooks()}))),
      outgoing(hooks.hooks().memory),
      messages(hooks.hooks().memory) {
  world.live = &server.world();
}

fairshot_server_def fairshot_default_server_def() {
  const ServerConfig plain;
  return {.seed = plain.seed, .first_tick = plain.first_tick};
}

fairshot_result fairshot_server_create(const fairshot_game* game, const fairshot_server_def* def,
                                       fairshot_server** server, fairshot_error* error) {
  return create(server, {error, __func__},
                [&] { return new fairshot_server(game, def != nullptr ? *def : fairshot_default_server_def()); });
}

void fairshot_server_destroy(fairshot_server* server) { Release{}(server); }

fairshot_result fairshot_server_add_client(fairshot_server* server, fairshot_client_id* client, fairshot_error* error) {
  give(client, no_client);
  return call(server, {error, __func__}, [&] {
    fairshot_client_id& seat = given(client, "client");
    seat = server->server.add_client();
    require(seat != no_client, "all seats are taken", FAIRSHOT_FULL);
    server->open_seats[seat] = true;
  });
}

fairshot_result fairshot_server_remove_client(fairshot_server* server, fairshot_client_id client,
                                              fairshot_error* error) {
  return call(server, {error, __func__}, [&] {
    server->server.remove_client(given_seat(*server, client));
    server->open_seats[client] = false;
  });
}

fairshot_result fairshot_server_restart_client(fairshot_server* server, fairshot_client_id client,
                                               fairshot_error* error) {
  return call(server, {error, __func__}, [&] { server->server.restart_client(given_seat(*server, client)); });
}

fairshot_result fairshot_server_receive(fairshot_server* server, fairshot_client_id client, const void* packet,
                                        size_t size, double now_s, fairshot_error* error) {
  return call(server, {error, __func__}, [&] {
    server->server.receive(given_seat(*server, client), given_bytes(packet, size, "packet"), given_time(now_s));
  });
}

fairshot_result fairshot_server_update(fairshot_server* server, double now_s, int32_t* ticks, fairshot_error* error) {
  give(ticks, 0);
  return call(server, {error, __func__}, [&] {
    given_time(now_s);
    server->outgoing.clear();
    server->messages.clear();
    give(ticks, server->server.update(now_s));
    copy_addressed(server->server.outgoing(), server->outgoing);
    copy_addressed(server->server.messages(), server->messages);
  });
}

fairshot_result fairshot_server_send_message(fairshot_server* server, fairshot_client_id client, const void* message,
                                             size_t size, fairshot_error* error) {
  return call<Phase::lent>(server, {error, __func__}, [&] {
    require(server->server.send_message(given_seat(*server, client), given_message(message, size)),
            "the client's queue is full", FAIRSHOT_FULL);
  });
}

const fairshot_client_bytes* fairshot_server_get_outgoing(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return std::span(server->outgoing); });
}

const fairshot_client_bytes* fairshot_server_get_messages(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return std::span(server->messages); });
}

const fairshot_fired_round* fairshot_server_get_fired(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return twins(server->server.fired()); });
}

const fairshot_hit* fairshot_server_get_hits(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return twins(server->server.hits()); });
}

const fairshot_settled_input* fairshot_server_get_settled_inputs(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return twins(server->server.settled_inputs()); });
}

const fairshot_clamp* fairshot_server_get_clamps(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return twins(server->server.clamps()); });
}

fairshot_world* fairshot_server_get_world(fairshot_server* server) {
  return server != nullptr ? &server->world : nullptr;
}

double fairshot_server_get_next_tick_s(const fairshot_server* server) {
  return value_of(server, [&] { return server->server.next_tick_s(); });
}

fairshot_tick fairshot_server_get_tick(const fairshot_server* server) {
  return value_of(server, [&] { return server->server.tick(); });
}

fairshot_tick fairshot_server_get_final_tick(const fairshot_server* server) {
  return value_of(server, [&] { return server->server.final_tick(); });
}

const fairshot_entity_view* fairshot_server_get_entities_at(fairshot_server* server, fairshot_tick tick,
                                                            size_t* count) {
  return array_of(server, count, [&] { return twins(server->server.entities_at(tick)); });
}

fairshot_result fairshot_server_get_setting(const fairshot_server* server, const char* name, double* value,
                                            fairshot_error* error) {
  return inspect(server, {error, __func__},
                 [&] { given(value, "value") = given_setting(name).get(server->server.settings()); });
}

fairshot_seat_statistics fairshot_server_get_statistics(const fairshot_server* server, fairshot_client_id client) {
  return value_of(server, [&] { return twin(server->server.statistics(client)); });
}

fairshot_result fairshot_server_validate(fairshot_server* server, fairshot_error* error) {
  return call(server, {error, __func__}, [&] { accepted(server->server.validate(), FAIRSHOT_INVARIANT_BROKEN); });
}
