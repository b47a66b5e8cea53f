// Keys, tokens, and a player's session.
#include "fairshot/session.hpp"

#include "c/arguments.hpp"
#include "c/transport.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

SecretKey given_key(const fairshot_secret_key* key) { return twin(given(key, "key")); }

JoinConfig given_join(const fairshot_session_def& def) {
  JoinConfig config = to_cpp(def, JoinConfig{std::string(given_text(def.token, "token"))});
  if (def.game_fingerprint != nullptr) config.game_fingerprint = *def.game_fingerprint;
  if (def.seat_key != nullptr) config.seat_key = given_key(def.seat_key);
  return config;
}

}  // namespace

struct fairshot_session final : Handle {
  fairshot_session(fairshot_transport& carrier, const fairshot_session_def& def)
      : transport(hold(carrier)), session(accepted(SessionClient::create(*carrier.transport, given_join(def)))) {}

  Held<fairshot_transport> transport;
  SessionClient session;
  std::string explanation;
};

fairshot_result fairshot_generate_key(fairshot_secret_key* key, fairshot_error* error) {
  return attempt({error, __func__}, [&] { given(key, "key") = twin(random_key()); });
}

fairshot_result fairshot_format_key(const fairshot_secret_key* key, char* text, size_t capacity,
                                    fairshot_error* error) {
  return attempt({error, __func__}, [&] { give_text(key_text(given_key(key)), text, capacity); });
}

fairshot_result fairshot_parse_key(const char* text, fairshot_secret_key* key, fairshot_error* error) {
  return attempt({error, __func__}, [&] { given(key, "key") = twin(accepted(parse_key(given_text(text, "text")))); });
}

fairshot_result fairshot_mint_token(const fairshot_secret_key* key, const char* room, uint64_t user_id,
                                    int64_t expires_unix_s, char* token, size_t capacity, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    const TokenClaims claims{std::string(given_text(room, "room")), user_id, expires_unix_s};
    give_text(accepted(mint_token(given_key(key), claims)), token, capacity);
  });
}

fairshot_result fairshot_mint_extended_token(const fairshot_secret_key* key, const fairshot_token_def* def, char* token,
                                             size_t capacity, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    const fairshot_token_def chosen = given_definition(def);
    TokenClaims claims = to_cpp(chosen, TokenClaims{std::string(given_text(chosen.room, "room"))});
    const auto data = given(static_cast<const char*>(chosen.data), chosen.data_size, "data");
    claims.data.assign(data.begin(), data.end());
    for (const char* host : given(chosen.hosts, chosen.host_count, "hosts"))
      claims.hosts.emplace_back(given_text(host, "a host"));
    give_text(accepted(mint_token(given_key(key), claims)), token, capacity);
  });
}

// These are views of literals, which end in a zero, or null.
const char* fairshot_disconnect_name(fairshot_disconnect_reason reason) {
  return reason_name(static_cast<DisconnectReason>(reason)).data();
}

const char* fairshot_disconnect_text(fairshot_disconnect_reason reason) {
  return reason_text(static_cast<DisconnectReason>(reason)).data();
}

fairshot_result fairshot_session_create(fairshot_transport* transport, const fairshot_session_def* def,
                                        fairshot_session** session, fairshot_error* error) {
  return create(session, {error, __func__},
                [&] { return new fairshot_session(given(transport, "transport"), given_definition(def)); });
}

void fairshot_session_destroy(fairshot_session* session) { Release{}(session); }

fairshot_result fairshot_session_receive(fairshot_session* session, double now_s, fairshot_bytes* packet,
                                         fairshot_error* error) {
  give(packet, {});
  return call(session, {error, __func__}, [&] {
    given(packet, "packet");
    if (const std::optional<Bytes> next = session->session.receive(given_time(now_s))) {
      *packet = {next->data(), next->size()};
    }
  });
}

fairshot_result fairshot_session_send(fairshot_session* session, const void* packet, size_t size,
                                      fairshot_error* error) {
  return call(session, {error, __func__}, [&] { session->session.send(given_packet(packet, size)); });
}

fairshot_result fairshot_session_flush(fairshot_session* session, double now_s, fairshot_error* error) {
  return call(session, {error, __func__}, [&] { session->session.flush(given_time(now_s)); });
}

fairshot_result fairshot_session_join(fairshot_session* session, uint64_t game_fingerprint, fairshot_error* error) {
  return call(session, {error, __func__}, [&] { session->session.join(game_fingerprint); });
}

fairshot_result fairshot_session_leave(fairshot_session* session, fairshot_error* error) {
  return call(session, {error, __func__}, [&] { session->session.leave(); });
}

fairshot_session_status fairshot_session_get_status(const fairshot_session* session) {
  return value_of(
      session, [&] { return static_cast<uint8_t>(session->session.status()); }, FAIRSHOT_SESSION_CLOSED);
}

fairshot_disconnect_reason fairshot_session_get_reason(const fairshot_session* session) {
  return value_of(session, [&] { return static_cast<uint8_t>(session->session.reason()); });
}

const char* fairshot_session_get_explanation(fairshot_session* session) {
  if (session != nullptr && session->broken()) return session->failure().message;
  return value_of(
      session, [&] { return (session->explanation = session->session.explanation()).c_str(); }, "");
}

const void* fairshot_session_get_briefing(const fairshot_session* session, size_t* size) {
  return array_of(session, size, [&] { return session->session.briefing(); });
}

fairshot_secret_key fairshot_session_get_seat_key(const fairshot_session* session) {
  return value_of(session, [&] { return twin(session->session.seat_key()); });
}

uint32_t fairshot_session_get_reconnections(const fairshot_session* session) {
  return value_of(session, [&] { return session->session.reconnections(); });
}
