// The ABI's version, and the proof that its constants and definitions keep up with the C++ ones.
#include "c/layouts.hpp"
#include "fairshot/session.hpp"

namespace fairshot::detail::c {
namespace {

template <typename Enum>
constexpr bool same_values(std::initializer_list<std::pair<int, Enum>> pairs) {
  for (const auto& [number, value] : pairs) {
    if (number != static_cast<int>(value)) return false;
  }
  return true;
}

static_assert(same_values<Shape>({{FAIRSHOT_SHAPE_BOX, Shape::box},
                                  {FAIRSHOT_SHAPE_SPHERE, Shape::sphere},
                                  {FAIRSHOT_SHAPE_CAPSULE, Shape::capsule}}));
static_assert(same_values<Reason>({{FAIRSHOT_REASON_LIVE, Reason::live},
                                   {FAIRSHOT_REASON_REPLAY, Reason::replay},
                                   {FAIRSHOT_REASON_EXTRAPOLATE, Reason::extrapolate},
                                   {FAIRSHOT_REASON_JUDGE, Reason::judge}}));
static_assert(same_values<Blend>({{FAIRSHOT_BLEND_SNAP, Blend::snap},
                                  {FAIRSHOT_BLEND_COUNT, Blend::count},
                                  {FAIRSHOT_BLEND_LINEAR, Blend::linear},
                                  {FAIRSHOT_BLEND_ANGLE, Blend::angle},
                                  {FAIRSHOT_BLEND_ROTATION, Blend::rotation}}));
static_assert(same_values<Audience>({{FAIRSHOT_AUDIENCE_EVERYONE, Audience::everyone},
                                     {FAIRSHOT_AUDIENCE_OWNER, Audience::owner},
                                     {FAIRSHOT_AUDIENCE_SERVER, Audience::server}}));
static_assert(same_values<Role>({{FAIRSHOT_ROLE_NONE, Role::none},
                                 {FAIRSHOT_ROLE_POSITION, Role::position},
                                 {FAIRSHOT_ROLE_ORIENTATION, Role::orientation},
                                 {FAIRSHOT_ROLE_VELOCITY, Role::velocity},
                                 {FAIRSHOT_ROLE_ANGULAR_VELOCITY, Role::angular_velocity},
                                 {FAIRSHOT_ROLE_ALIVE, Role::alive},
                                 {FAIRSHOT_ROLE_ACTION, Role::action}}));
static_assert(same_values<Policy>({{FAIRSHOT_POLICY_NONE, Policy::none},
                                   {FAIRSHOT_POLICY_REWIND, Policy::rewind},
                                   {FAIRSHOT_POLICY_EXTRAPOLATE, Policy::extrapolate},
                                   {FAIRSHOT_POLICY_RECONSTRUCT, Policy::reconstruct}}));
static_assert(same_values<SettingKey::Kind>({{FAIRSHOT_SETTING_WHOLE, SettingKey::Kind::whole},
                                             {FAIRSHOT_SETTING_REAL, SettingKey::Kind::real},
                                             {FAIRSHOT_SETTING_FLAG, SettingKey::Kind::flag},
                                             {FAIRSHOT_SETTING_POLICY, SettingKey::Kind::policy}}));
static_assert(same_values<Clamp::Cause>({{FAIRSHOT_CLAMP_DISTANCE, Clamp::Cause::distance},
                                         {FAIRSHOT_CLAMP_AGE, Clamp::Cause::age},
                                         {FAIRSHOT_CLAMP_COVER, Clamp::Cause::cover},
                                         {FAIRSHOT_CLAMP_DEAD, Clamp::Cause::dead},
                                         {FAIRSHOT_CLAMP_UNSEEN, Clamp::Cause::unseen},
                                         {FAIRSHOT_CLAMP_LATE, Clamp::Cause::late},
                                         {FAIRSHOT_CLAMP_DEFENCE, Clamp::Cause::defence}}));
static_assert(same_values<StrikeKind>({{FAIRSHOT_STRIKE_DIRECT, StrikeKind::direct},
                                       {FAIRSHOT_STRIKE_BLAST, StrikeKind::blast},
                                       {FAIRSHOT_STRIKE_SWING, StrikeKind::swing}}));
static_assert(same_values<Verdict>({{FAIRSHOT_VERDICT_PREDICTED, Verdict::predicted},
                                    {FAIRSHOT_VERDICT_CONFIRMED, Verdict::confirmed},
                                    {FAIRSHOT_VERDICT_CANCELLED, Verdict::cancelled}}));
static_assert(same_values<Client::Status>({{FAIRSHOT_CLIENT_WAITING, Client::Status::waiting},
                                           {FAIRSHOT_CLIENT_PLAYING, Client::Status::playing},
                                           {FAIRSHOT_CLIENT_REFUSED, Client::Status::refused}}));
static_assert(same_values<TransportEvent::Kind>({{FAIRSHOT_TRANSPORT_OPENED, TransportEvent::Kind::opened},
                                                 {FAIRSHOT_TRANSPORT_PACKET, TransportEvent::Kind::packet},
                                                 {FAIRSHOT_TRANSPORT_CLOSED, TransportEvent::Kind::closed}}));
static_assert(same_values<SessionClient::Status>({{FAIRSHOT_SESSION_CONNECTING, SessionClient::Status::connecting},
                                                  {FAIRSHOT_SESSION_BRIEFED, SessionClient::Status::briefed},
                                                  {FAIRSHOT_SESSION_SEATED, SessionClient::Status::seated},
                                                  {FAIRSHOT_SESSION_RECONNECTING, SessionClient::Status::reconnecting},
                                                  {FAIRSHOT_SESSION_LEAVING, SessionClient::Status::leaving},
                                                  {FAIRSHOT_SESSION_CLOSED, SessionClient::Status::closed}}));
static_assert(same_values<DisconnectReason>({{FAIRSHOT_DISCONNECT_LEFT, DisconnectReason::left},
                                             {FAIRSHOT_DISCONNECT_KICKED, DisconnectReason::kicked},
                                             {FAIRSHOT_DISCONNECT_HOST_SHUT_DOWN, DisconnectReason::host_shut_down},
                                             {FAIRSHOT_DISCONNECT_ROOM_CLOSED, DisconnectReason::room_closed},
                                             {FAIRSHOT_DISCONNECT_TIMED_OUT, DisconnectReason::timed_out},
                                             {FAIRSHOT_DISCONNECT_UNREACHABLE, DisconnectReason::unreachable},
                                             {FAIRSHOT_DISCONNECT_FLOODING, DisconnectReason::flooding},
                                             {FAIRSHOT_DISCONNECT_REPLACED, DisconnectReason::replaced},
                                             {FAIRSHOT_DISCONNECT_SEAT_LOST, DisconnectReason::seat_lost},
                                             {FAIRSHOT_DISCONNECT_WRONG_PROTOCOL, DisconnectReason::wrong_protocol},
                                             {FAIRSHOT_DISCONNECT_WRONG_GAME, DisconnectReason::wrong_game},
                                             {FAIRSHOT_DISCONNECT_BAD_TOKEN, DisconnectReason::bad_token},
                                             {FAIRSHOT_DISCONNECT_TOKEN_EXPIRED, DisconnectReason::token_expired},
                                             {FAIRSHOT_DISCONNECT_TOKEN_USED, DisconnectReason::token_used},
                                             {FAIRSHOT_DISCONNECT_NO_SUCH_ROOM, DisconnectReason::no_such_room},
                                             {FAIRSHOT_DISCONNECT_ROOM_FULL, DisconnectReason::room_full}}));

static_assert(FAIRSHOT_PROTOCOL_VERSION == protocol_version);
static_assert(FAIRSHOT_MAX_PACKET_BYTES == max_packet_bytes);
static_assert(FAIRSHOT_PACKET_OVERHEAD_BYTES == packet_overhead_bytes);
static_assert(FAIRSHOT_MAX_MESSAGE_BYTES == max_message_bytes);
static_assert(FAIRSHOT_MAX_CLIENTS == max_clients);
static_assert(FAIRSHOT_MAX_ENTITIES == max_entities);
static_assert(FAIRSHOT_NO_CLIENT == no_client);
static_assert(FAIRSHOT_ALL_LAYERS == all_layers);
static_assert(FAIRSHOT_NO_BODY == no_body && FAIRSHOT_NO_HULL == no_hull);
static_assert(FAIRSHOT_NO_PEER == no_peer);
static_assert(FAIRSHOT_MAX_TRANSPORT_BYTES == max_transport_bytes);
static_assert(FAIRSHOT_DEFAULT_PORT == default_port);
static_assert(FAIRSHOT_MAX_ROOM_NAME_BYTES == max_room_name_bytes);
static_assert(FAIRSHOT_MAX_BRIEFING_BYTES == max_briefing_bytes);

// These are copied member by member. A new member needs its place in the C struct too.
// An exception is `ServerConfig::on_hit`: a C game sees the same in its `apply_hit`. C has no
// interacting entities, cover, shields, channels, playbacks or rounds that are not plain yet.
static_assert(member_count<Field>() == 12 && member_count<Record>() == 2 && member_count<EntityType>() == 18);
static_assert(member_count<RoundKind>() == 12 && member_count<Description>() == 8 && member_count<MovingHull>() == 4);
static_assert(member_count<Hooks>() == 2 && member_count<ServerConfig>() == 6 && member_count<ClientConfig>() == 2);
static_assert(member_count<HostConfig>() == 3 && member_count<JoinConfig>() == 5 && member_count<TokenClaims>() == 3);
static_assert(member_count<HostStatistics>() == 8 && member_count<ListenConfig>() == 3);
static_assert(member_count<Body>() == 5 && member_count<HistoryConfig>() == 2 && member_count<Viewpoint>() == 2);

struct StructSize {
  std::string_view name;
  std::size_t bytes;
};

// clang-format off
#define FAIRSHOT_SIZE(name) {"fairshot_" #name, sizeof(fairshot_##name)}
// clang-format on
constexpr auto struct_sizes = std::to_array<StructSize>({FAIRSHOT_SIZE(error),
                                                         FAIRSHOT_SIZE(entity),
                                                         FAIRSHOT_SIZE(key),
                                                         FAIRSHOT_SIZE(bytes),
                                                         FAIRSHOT_SIZE(vec3f),
                                                         FAIRSHOT_SIZE(vec3d),
                                                         FAIRSHOT_SIZE(quat),
                                                         FAIRSHOT_SIZE(pose),
                                                         FAIRSHOT_SIZE(hooks),
                                                         FAIRSHOT_SIZE(random),
                                                         FAIRSHOT_SIZE(client_def),
                                                         FAIRSHOT_SIZE(drawn),
                                                         FAIRSHOT_SIZE(drawn_round),
                                                         FAIRSHOT_SIZE(hit_event),
                                                         FAIRSHOT_SIZE(effect_event),
                                                         FAIRSHOT_SIZE(firing_event),
                                                         FAIRSHOT_SIZE(field_def),
                                                         FAIRSHOT_SIZE(record),
                                                         FAIRSHOT_SIZE(type_def),
                                                         FAIRSHOT_SIZE(round_def),
                                                         FAIRSHOT_SIZE(game_def),
                                                         FAIRSHOT_SIZE(server_def),
                                                         FAIRSHOT_SIZE(body),
                                                         FAIRSHOT_SIZE(instant),
                                                         FAIRSHOT_SIZE(round_path),
                                                         FAIRSHOT_SIZE(body_hit),
                                                         FAIRSHOT_SIZE(history_def),
                                                         FAIRSHOT_SIZE(client_bytes),
                                                         FAIRSHOT_SIZE(settled_input),
                                                         FAIRSHOT_SIZE(clamp),
                                                         FAIRSHOT_SIZE(secret_key),
                                                         FAIRSHOT_SIZE(room_def),
                                                         FAIRSHOT_SIZE(host_def),
                                                         FAIRSHOT_SIZE(session_def),
                                                         FAIRSHOT_SIZE(setting),
                                                         FAIRSHOT_SIZE(setting_info),
                                                         FAIRSHOT_SIZE(connection_statistics),
                                                         FAIRSHOT_SIZE(client_statistics),
                                                         FAIRSHOT_SIZE(violations),
                                                         FAIRSHOT_SIZE(link_trouble),
                                                         FAIRSHOT_SIZE(seat_statistics),
                                                         FAIRSHOT_SIZE(host_statistics),
                                                         FAIRSHOT_SIZE(moment),
                                                         FAIRSHOT_SIZE(step_item),
                                                         FAIRSHOT_SIZE(shot),
                                                         FAIRSHOT_SIZE(fired_round),
                                                         FAIRSHOT_SIZE(effect),
                                                         FAIRSHOT_SIZE(round_batch),
                                                         FAIRSHOT_SIZE(part),
                                                         FAIRSHOT_SIZE(stretch),
                                                         FAIRSHOT_SIZE(ray),
                                                         FAIRSHOT_SIZE(segments),
                                                         FAIRSHOT_SIZE(target_bound),
                                                         FAIRSHOT_SIZE(moving_hull),
                                                         FAIRSHOT_SIZE(targets),
                                                         FAIRSHOT_SIZE(contact),
                                                         FAIRSHOT_SIZE(transport_event),
                                                         FAIRSHOT_SIZE(transport_def),
                                                         FAIRSHOT_SIZE(endpoint),
                                                         FAIRSHOT_SIZE(listen_def),
                                                         FAIRSHOT_SIZE(entity_view),
                                                         FAIRSHOT_SIZE(hit),
                                                         FAIRSHOT_SIZE(query_hit)});
#undef FAIRSHOT_SIZE

}  // namespace
}  // namespace fairshot::detail::c

using namespace fairshot::detail::c;

fairshot_result fairshot_check_abi(uint32_t version, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    if (version == FAIRSHOT_ABI_VERSION) return;
    refuse("the caller was built for version " + std::to_string(version) + " of the ABI, and the library has version " +
               std::to_string(FAIRSHOT_ABI_VERSION),
           FAIRSHOT_WRONG_ABI);
  });
}

size_t fairshot_size_of(const char* struct_name) {
  for (const StructSize& each : struct_sizes) {
    if (struct_name != nullptr && each.name == struct_name) return each.bytes;
  }
  return 0;
}
