#include "c/client.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

ClientConfig client_config(const fairshot_client_def& def, fairshot_client* client) {
  ClientConfig config = to_cpp(def, ClientConfig{client->hooks.hooks()});
  if (def.on_tick == nullptr) return config;
  config.on_tick = [client, def](const Client& /*client*/) { client->lend([&] { def.on_tick(def.user, client); }); };
  return config;
}

}  // namespace

fairshot_client::fairshot_client(const fairshot_game* played, const fairshot_client_def& def)
    : hooks(&def.hooks),
      game(own_game.emplace(given(played, "game").definition, *this)),
      client(own_client.emplace(accepted(Client::create(*own_game, client_config(def, this))))),
      messages(hooks.hooks().memory),
      received(hooks.hooks().memory) {}

fairshot_result fairshot_client_create(const fairshot_game* game, const fairshot_client_def* def,
                                       fairshot_client** client, fairshot_error* error) {
  return create(client, {error, __func__}, [&] { return new fairshot_client(game, given_or_default(def)); });
}

void fairshot_client_destroy(fairshot_client* client) {
  if (client != nullptr && client->own_game) client->release();
}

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

fairshot_result fairshot_client_send(fairshot_client* client, fairshot_channel_id channel, const void* message,
                                     size_t size, fairshot_error* error) {
  return call<Phase::lent>(client, {error, __func__}, [&] {
    client->game.require_sent([&] { return client->client.send(channel, given_bytes(message, size, "message")); });
  });
}

const void* fairshot_client_get_outgoing(const fairshot_client* client, size_t* size) {
  return array_of(client, size, [&] { return client->client.outgoing(); });
}

const fairshot_bytes* fairshot_client_get_messages(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] {
    client->messages.clear();
    for (const Bytes message : client->client.messages()) client->messages.push_back({message.data(), message.size()});
    return std::span(client->messages);
  });
}

const fairshot_message* fairshot_client_get_received(const fairshot_client* client, size_t* count) {
  return array_of(client, count, [&] { return copy_to_c(client->client.received(), client->received); });
}

fairshot_result fairshot_client_query(fairshot_client* client, const fairshot_ray* ray, fairshot_entity ignored,
                                      const fairshot_query_hit** hits, size_t* count, fairshot_error* error) {
  return run_query<Phase::lent>(client, hits, count, {error, __func__},
                                [&] { return client->client.query(given_ray(ray), twin(ignored)); });
}

const char* fairshot_client_get_refusal(const fairshot_client* client) {
  const auto refusal = [&] {
    if (client->client.refusal().empty()) return "";
    if (client->refusal.empty()) client->refusal = client->client.refusal();
    return client->refusal.c_str();
  };
  return value_of(client, refusal, "");
}

fairshot_result fairshot_client_get_setting(const fairshot_client* client, const char* name, double* value,
                                            fairshot_error* error) {
  return call_in_any_phase(client, {error, __func__},
                           [&] { given(value, "value") = given_setting(name).get(client->client.settings()); });
}

fairshot_result fairshot_client_validate(fairshot_client* client, fairshot_error* error) {
  return call(client, {error, __func__}, [&] { accepted(client->client.validate(), FAIRSHOT_INVARIANT_BROKEN); });
}
