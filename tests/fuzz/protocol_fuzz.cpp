// Forged and altered game packets, sent to a server or a client in the middle of a match. A few matches are played once
// and saved, with the packets that came next. An input picks one, and says what arrives in place of those packets.
#include <cstdlib>

#include "fuzz/checkpoint.hpp"
#include "fuzz/script.hpp"
#include "support/range_match.hpp"
#include "wire/packets.hpp"

namespace {

using namespace fairshot;
using testing::Packet;
using testing::Script;

constexpr Tick first_tick = 500;
constexpr double tick_s = 1.0 / 60;
/// Ticks are most of an input's cost. What takes longer to come about is a `Stage`.
constexpr int max_ticks = 2, max_packets = 4;

void require(bool holds) {
  if (!holds) std::abort();
}

enum class Stage : std::uint8_t { joining, playing, after_outage, after_dodge, messaging, pausing };

constexpr std::size_t longest_message = 700;
void add_channels(Description& game) {
  game.channels = {{.name = "reliable", .max_bytes = longest_message},
                   {.name = "unreliable", .max_bytes = longest_message, .reliable = false},
                   {.name = "typed", .message = record<testing::PawnInput>({game.input.fields.front()})}};
}

using FuzzedMatch = testing::BasicRangeMatch<testing::AmendedRange<add_channels>>;

void check_message(const Message& message) {
  require(message.bytes.size() <= longest_message);
  if (message.channel == 2) require(std::abs(message.as<testing::PawnInput>().push) <= 50);
}

void send_on_channels(FuzzedMatch& match, FuzzedMatch::RangePlayer& player) {
  match.game.on_message = [](World& /*world*/, const Message& message) { check_message(message); };
  const Packet bytes(500);
  for (const ChannelId channel : {0, 1, 2}) {
    const Bytes message = channel == 2 ? message_of(player.input) : Bytes(bytes);
    require(player.client.send(channel, message) && match.server.world().send(player.id, channel, message));
  }
}

/// A player who shoots at a moving target, and sends and is sent a message.
std::unique_ptr<FuzzedMatch> start_match(Policy policy, Stage stage) {
  const auto weapon = static_cast<testing::Weapon>(static_cast<std::size_t>(policy) % testing::weapon_speed_mps.size());
  auto match = std::make_unique<FuzzedMatch>(ServerConfig{.settings = {.policy = policy}, .first_tick = first_tick});
  match->step_s = tick_s;
  match->game.damage = 1;
  FuzzedMatch::RangePlayer& player = match->join({}, 2 * tick_s);
  const EntityId target = match->place({.position = {10, 0, 0}, .velocity = {0, 0.5F, 0}});
  if (stage == Stage::joining) {
    match->play(tick_s);
    return match;
  }
  match->play(0.5);
  require(player.client.status() == Client::Status::playing);
  player.input = {.push = 1, .weapon = weapon, .fire = 1};
  if (stage == Stage::after_outage) {
    player.up.loss = player.down.loss = 1;
    // Late inputs can fire dozens of rounds, and to fly them all would take most of the time.
    match->game.blocks = [](Vec3d /*to*/) { return true; };
  }
  match->play(0.1);
  player.up.loss = player.down.loss = 0;
  player.input.fire = 1;
  const Packet message(3);
  player.client.send_message(message);
  match->server.send_message(player.id, message);
  if (stage == Stage::pausing) match->server.world().set_time_scale(0);
  if (stage == Stage::messaging) send_on_channels(*match, player);
  if (stage == Stage::after_dodge) match->server.world().edit_as<testing::Pawn>(target)->position.y += 8;
  match->play(tick_s);
  player.input.fire = 1;
  return match;
}

struct SavedMatch {
  SavedMatch(Policy policy, Stage stage) {
    const auto twin = start_match(policy, stage);
    FuzzedMatch::RangePlayer& player = twin->players.front();
    for (const auto& [at_s, packet] : player.up.in_flight) up.push_back(packet);
    for (const auto& [at_s, packet] : player.down.in_flight) down.push_back(packet);
    player.up.tamper = [this](Packet& packet) { up.push_back(packet); };
    player.down.tamper = [this](Packet& packet) { down.push_back(packet); };
    twin->play(8 * tick_s);
    require(!up.empty() && !down.empty());
    checkpoint.save([&] { match = start_match(policy, stage); });
  }

  testing::Checkpoint checkpoint;
  std::unique_ptr<FuzzedMatch> match;
  std::vector<Packet> up, down;  ///< What honest ends sent next.
};

/// Changes one of the numbers, by a little or to anything.
template <typename... Number>
void alter_one(Script& script, Number&... numbers) {
  const std::uint8_t choice = script.byte();
  std::size_t place = choice / 2 % sizeof...(numbers);
  const auto alter = [&]<typename T>(T& number) {
    if (place-- != 0) return;
    const auto near = static_cast<std::uint64_t>(number) + script.number<std::int8_t>();
    // A quarter, so that the encoder's own arithmetic does not overflow.
    number = static_cast<T>(choice % 2 == 0 ? near : script.number<std::uint64_t>() / 4);
  };
  (alter(numbers), ...);
}

/// Flips bits from some place on, and may change the length. It knows nothing of what the bytes mean.
Packet altered(Script& script, Bytes honest) {
  constexpr std::size_t longest = detail::max_reliable_bytes;
  Packet bytes(honest.begin(), honest.end());
  const std::size_t at = script.byte() % (bytes.size() + 1);
  const Bytes flips = script.chunk();
  if (script.byte() % 2 == 1 || at + flips.size() > bytes.size()) bytes.resize(at + flips.size());
  for (std::size_t i = 0; i < flips.size(); ++i) bytes[at + i] ^= flips[i];
  bytes.resize(std::min(bytes.size(), longest));
  return bytes;
}

/// Keeps the envelope sound, which changes to a packet's raw bytes seldom do.
template <typename Decoded, typename... Number>
Packet rewritten(Script& script, Decoded& packet, Bytes& stream, Number&... numbers) {
  const std::uint8_t parts = script.byte();
  Packet new_stream, new_records;
  if (parts & 1) stream = new_stream = altered(script, stream);
  if (parts & 2) packet.reliable.records = new_records = altered(script, packet.reliable.records);
  for (int changes = parts / 4 % 4; changes > 0; --changes) {
    alter_one(script, packet.epoch, packet.reliable.ack, packet.reliable.first, numbers...);
  }
  detail::PacketBuffer buffer;
  const Bytes bytes = encode(packet, buffer);
  return {bytes.begin(), bytes.end()};
}

/// The packet's other streams stay as they are, and leave it room.
template <typename Decoded>
Packet with_forged_parcel(Script& script, Decoded& packet) {
  detail::Parcel& parcel = *packet.parcel;
  const Packet heads = altered(script, parcel.heads.first(std::min<std::size_t>(parcel.heads.size(), 64)));
  const Packet payload =
      script.byte() % 2 == 0 ? altered(script, parcel.payload) : Packet(parcel.payload.begin(), parcel.payload.end());
  parcel.payload = payload;
  parcel.heads = Bytes(heads).first(std::min<std::size_t>(heads.size(), 64));
  alter_one(script, parcel.sequence, parcel.receipt.sequence, parcel.receipt.held_ms, parcel.receipt.bytes);
  detail::PacketBuffer buffer;
  const Bytes bytes = encode(packet, buffer);
  return {bytes.begin(), bytes.end()};
}

Packet forged(Script& script, const Packet& honest, bool upstream) {
  const int way = script.byte() % 8;
  if (way == 0) return honest;
  if (way == 1) return altered(script, honest);
  if (way == 2) {
    const Bytes raw = script.take(script.number<std::uint16_t>() % (max_packet_bytes + 8));
    return {raw.begin(), raw.end()};
  }
  static detail::PacketReader reader;
  if (upstream) {
    detail::InputPacket packet = reader.upstream(honest).value();
    if (packet.parcel && way > 3) return with_forged_parcel(script, packet);
    return rewritten(script, packet, packet.inputs, packet.sequence, packet.first_tick, packet.checksums.controlled,
                     packet.checksums.shared, packet.heard_number, packet.heard_at_ms, packet.welcome_digest,
                     packet.timeline, packet.time_revision);
  }
  auto decoded = reader.downstream(honest);
  if (auto* bulletin = std::get_if<detail::BulletinPacket>(&decoded); bulletin != nullptr && bulletin->parcel)
    return with_forged_parcel(script, *bulletin);
  auto* packet = std::get_if<detail::SnapshotPacket>(&decoded);
  if (packet == nullptr) return altered(script, honest);
  return rewritten(script, *packet, packet->entities, packet->number, packet->settled_lag, packet->echo_sequence,
                   packet->echo_hold, packet->newest_input, packet->event_count, packet->skipped, packet->timeline,
                   packet->introduced.all, packet->introduced.foreground);
}

/// Only the end under test runs.
void play(Script script, const SavedMatch& saved, bool upstream) {
  FuzzedMatch& match = *saved.match;
  FuzzedMatch::RangePlayer& player = match.players.front();
  double now_s = match.now_s + (upstream ? 0 : player.clock_origin_s) + tick_s;
  const std::vector<Packet>& honest = upstream ? saved.up : saved.down;
  int packets = 0;
  for (int tick = 0; tick < max_ticks && !script.done(); ++tick, now_s += tick_s) {
    for (bool more = true; more && packets < max_packets; ++packets) {
      const std::uint8_t choice = script.byte();
      more = choice % 2 == 1;
      const Packet packet = forged(script, honest[choice / 2 % honest.size()], upstream);
      upstream ? match.server.receive(player.id, packet, now_s) : player.client.receive(packet, now_s);
    }
    upstream ? match.server.update(now_s) : player.client.update(now_s, &player.input);
    player.input.fire = 0;
    for (const Bytes message : player.client.messages()) require(message.size() <= max_message_bytes);
    for (const Message& message : player.client.received()) check_message(message);
    for (const ClientMessage& message : match.server.messages()) require(message.bytes.size() <= max_message_bytes);
  }

  require(upstream ? !match.server.validate() : !player.client.validate());
  // Whatever a client sent, it got one step a tick, on controls within their range.
  const testing::Pawn& pawn = match.truth(player.pawn);
  require(pawn.steps == match.server.tick() - first_tick && std::abs(pawn.push) <= 50);
}

std::deque<SavedMatch>& saved_matches() {
  static std::deque<SavedMatch> matches;
  return matches;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  // Each input has thousands of features. Unless few count as rare, libFuzzer spends half of its time counting them.
  static std::string few_are_rare = "-entropic_feature_frequency_threshold=1";
  static std::vector<char*> arguments(*argv, *argv + *argc + 1);
  arguments.insert(arguments.begin() + 1, few_are_rare.data());
  *argv = arguments.data();
  ++*argc;

  // Cap'n Proto allocates for good at its first error, which no checkpoint must undo.
  detail::PacketReader().downstream(Packet{std::byte{0xf0}, std::byte{1}});
  for (std::size_t policy = 0; policy < policy_names.size(); ++policy) {
    saved_matches().emplace_back(static_cast<Policy>(policy), Stage::playing);
  }
  for (const Stage stage : {Stage::joining, Stage::after_outage, Stage::after_dodge, Stage::messaging, Stage::pausing})
    saved_matches().emplace_back(Settings{}.policy, stage);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Script script(std::as_bytes(std::span(data, size)));
  const std::uint8_t choice = script.byte();
  SavedMatch& saved = saved_matches()[choice / 2 % saved_matches().size()];
  saved.checkpoint.try_and_restore([&] { play(script, saved, choice % 2 == 1); });
  return 0;
}
