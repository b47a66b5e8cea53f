#include "c/game.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

struct fairshot_client final : Handle {
  fairshot_client(const fairshot_game* played, const fairshot_client_def& def)
      : hooks(def.hooks),
        game(played, *this),
        client(accepted(Client::create(game, config(def)))),
        messages(hooks.hooks().memory) {}

  ClientConfig config(const fairshot_client_def& def) {
    ClientConfig made{hooks.hooks()};
    if (def.on_tick == nullptr) return made;
    made.on_tick = [this, def](const Client& /*client*/) { lend([&] { def.on_tick(def.user, this); }); };
    return made;
  }

  UserHooks hooks;
  CallbackGame game;
  Client client;
  // The layout of a `std::span` cannot be proven, and a view need not end in a zero, so these are copied on request.
  mutable std::pmr::vector<fairshot_bytes> messages;
  mutable std::string refusal;
};

fairshot_client_def fairshot_default_client_def() { return {}; }

fairshot_result fairshot_client_create(const fairshot_game* game, const fairshot_client_def* def,
                                       fairshot_client** client, fairshot_error* error) {
  return create(client, {error, __func__},
                [&] { return new fairshot_client(game, def != nullptr ? *def : fairshot_default_client_def()); });
}

void fairshot_client_destroy(fairshot_client* client) { Release{}(client); }

fairshot_result fairshot_client_receive(fairshot_client* client, const void* packet, size_t size, double now_s,
                                        fairshot_error* error) {
  return call(client, {error, __func__},
              [&] { client->client.receive(given_bytes(packet, size, "packet"), given_time(now_s)); });
}

fairshot_result fairshot_client_update(fairshot_client* client, double now_s, const void* input, size_t size,
                                       int32_t* ticks, fairshot_error* error) {
  give(ticks, 0);
  return call(client, {error, __func__}, [&] {
    require_size(input, size, client->game.description().input);
    give(ticks, client->client.update(given_time(now_s), input));
  });
}

fairshot_result fairshot_client_send_message(fairshot_client* client, const void* message, size_t size,
                                             fairshot_error* error) {
  return call<Phase::lent>(client, {error, __func__}, [&] {
    require(client->client.send_message(given_message(message, size)), "the queue is full", FAIRSHOT_FULL);
  });
}

const void* fairshot_client_get_outgoing(const fairshot_client* client, size_t* size) {
  return array_of(client, size, [&] { return client->client.outgoing(); });
}

const fairshot_drawn* fairshot_client_get_frame(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.frame()); });
}

const fairshot_fired_round* fairshot_client_get_fired(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.fired()); });
}

const fairshot_hit_event* fairshot_client_get_hits(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.hits()); });
}

const fairshot_effect_event* fairshot_client_get_effects(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.effects()); });
}

const fairshot_firing_event* fairshot_client_get_firings(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.firings()); });
}

const fairshot_bytes* fairshot_client_get_messages(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] {
    client->messages.clear();
    for (const Bytes message : client->client.messages()) client->messages.push_back({message.data(), message.size()});
    return std::span(client->messages);
  });
}

const fairshot_drawn_round* fairshot_client_get_rounds(fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.rounds()); });
}

const fairshot_entity_view* fairshot_client_get_tick_entities(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return twins(client->client.tick_entities()); });
}

fairshot_tick fairshot_client_get_tick(const fairshot_client* client) {
  return value_of(
      client, [&] { return client->client.tick(); }, -1);
}

float fairshot_client_get_fraction(const fairshot_client* client) {
  return value_of(client, [&] { return client->client.fraction(); });
}

fairshot_result fairshot_client_query(fairshot_client* client, const fairshot_ray* ray, fairshot_entity ignored,
                                      const fairshot_query_hit** hits, size_t* count, fairshot_error* error) {
  return run_query<Phase::lent>(client, hits, count, {error, __func__},
                                [&] { return client->client.query(given_ray(ray), twin(ignored)); });
}

fairshot_client_status fairshot_client_get_status(const fairshot_client* client) {
  return value_of(client, [&] { return static_cast<fairshot_client_status>(client->client.status()); });
}

const char* fairshot_client_get_refusal(const fairshot_client* client) {
  const auto refusal = [&] {
    if (client->client.refusal().empty()) return "";
    if (client->refusal.empty()) client->refusal = client->client.refusal();
    return client->refusal.c_str();
  };
  return value_of(client, refusal, "");
}

fairshot_client_statistics fairshot_client_get_statistics(const fairshot_client* client) {
  return value_of(client, [&] { return twin(client->client.statistics()); });
}

fairshot_client_id fairshot_client_get_id(const fairshot_client* client) {
  return value_of(
      client, [&] { return client->client.id(); }, no_client);
}

uint64_t fairshot_client_get_seed(const fairshot_client* client) {
  return value_of(client, [&] { return client->client.seed(); });
}

fairshot_result fairshot_client_get_setting(const fairshot_client* client, const char* name, double* value,
                                            fairshot_error* error) {
  return inspect(client, {error, __func__},
                 [&] { given(value, "value") = given_setting(name).get(client->client.settings()); });
}

fairshot_result fairshot_client_validate(fairshot_client* client, fairshot_error* error) {
  return call(client, {error, __func__}, [&] { accepted(client->client.validate(), FAIRSHOT_INVARIANT_BROKEN); });
}
