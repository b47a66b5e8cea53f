#include "c/server.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

ServerConfig server_config(const fairshot_server_def& def, UserHooks& hooks, CallbackJobs& jobs) {
  return to_cpp(def, ServerConfig{.settings = given_settings(given(def.settings, def.setting_count, "settings")),
                                  .hooks = hooks.hooks(),
                                  .jobs = jobs.if_given()});
}

/// Runs an update, or what stands for one, and copies those of its results that C cannot share.
template <typename Update>
void with_results(fairshot_server& server, Update update) {
  server.outgoing.clear(), server.messages.clear(), server.flight_pieces.clear();
  update();
  copy_to_c(server.server.outgoing(), server.outgoing);
  copy_to_c(server.server.messages(), server.messages);
  copy_to_c(server.server.flight_pieces(), server.flight_pieces);
}

}  // namespace

fairshot_server::fairshot_server(const fairshot_game* played, const fairshot_server_def& def)
    : hooks(&def.hooks),
      game(given(played, "game").definition, *this),
      jobs(def.jobs, *this),
      world{*this, game, &open_seats},
      server(accepted(Server::create(game, server_config(def, hooks, jobs)))),
      outgoing(hooks.hooks().memory),
      messages(hooks.hooks().memory),
      flight_pieces(hooks.hooks().memory),
      incoming(hooks.hooks().memory) {
  game.serve(world);
  world.live = &server.world();
}

fairshot_result fairshot_server_create(const fairshot_game* game, const fairshot_server_def* def,
                                       fairshot_server** server, fairshot_error* error) {
  return create(server, {error, __func__}, [&] { return new fairshot_server(game, given_or_default(def)); });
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

fairshot_result fairshot_server_receive_batch(fairshot_server* server, const fairshot_client_bytes* packets,
                                              size_t count, double now_s, fairshot_error* error) {
  return call(server, {error, __func__}, [&] {
    server->incoming.clear();
    for (const auto& [client, bytes] : given(packets, count, "packets")) {
      server->incoming.push_back({given_seat(*server, client), given_bytes(bytes.data, bytes.size, "a packet")});
    }
    server->server.receive(server->incoming, given_time(now_s));
  });
}

fairshot_result fairshot_server_update(fairshot_server* server, double now_s, int32_t* ticks, fairshot_error* error) {
  give(ticks, 0);
  return call(server, {error, __func__}, [&] {
    given_time(now_s);
    with_results(*server, [&] { give(ticks, server->server.update(now_s)); });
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

const fairshot_flight_piece* fairshot_server_get_flight_pieces(const fairshot_server* server, size_t* count) {
  return array_of(server, count, [&] { return std::span(server->flight_pieces); });
}

fairshot_result fairshot_server_name_match(fairshot_server* server, const char* name, const char* briefing,
                                           fairshot_error* error) {
  return call(server, {error, __func__},
              [&] { server->server.name_match(given_text(name, "name"), briefing != nullptr ? briefing : ""); });
}

fairshot_result fairshot_server_name_player(fairshot_server* server, fairshot_client_id client, const char* name,
                                            fairshot_error* error) {
  return call(server, {error, __func__},
              [&] { server->server.name_player(given_seat(*server, client), given_text(name, "name")); });
}

fairshot_result fairshot_server_save_flight(fairshot_server* server, uint32_t* save, fairshot_error* error) {
  give(save, 0U);
  return call<Phase::lent>(server, {error, __func__}, [&] { give(save, server->server.save_flight()); });
}

fairshot_result fairshot_server_flush_records(fairshot_server* server, fairshot_error* error) {
  return call(server, {error, __func__}, [&] { with_results(*server, [&] { server->server.flush_records(); }); });
}

fairshot_world* fairshot_server_get_world(fairshot_server* server) {
  return server != nullptr ? &server->world : nullptr;
}

fairshot_tick_changes fairshot_server_get_changes_at(fairshot_server* server, fairshot_tick tick) {
  const auto [changed, removed] = value_of(server, [&] { return server->server.changes_at(tick); });
  return {twin_at(changed.data()), changed.size(), twin_at(removed.data()), removed.size()};
}

fairshot_viewpoint fairshot_server_get_viewpoint(const fairshot_server* server, fairshot_client_id client) {
  const auto [entity, pose] = value_of(server, [&] { return server->server.viewpoint(client); });
  return {twin(entity), pose.has_value(), twin(pose.value_or(Pose{}))};
}

fairshot_result fairshot_server_get_setting(const fairshot_server* server, const char* name, double* value,
                                            fairshot_error* error) {
  return call_in_any_phase(server, {error, __func__},
                           [&] { given(value, "value") = given_setting(name).get(server->server.settings()); });
}

fairshot_seat_statistics fairshot_server_get_statistics(const fairshot_server* server, fairshot_client_id client) {
  return value_of(server, [&] { return twin(server->server.statistics(client)); });
}

fairshot_result fairshot_server_validate(fairshot_server* server, fairshot_error* error) {
  return call(server, {error, __func__}, [&] { accepted(server->server.validate(), FAIRSHOT_INVARIANT_BROKEN); });
}
