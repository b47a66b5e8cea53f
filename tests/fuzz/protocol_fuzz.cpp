// Every decoder of the game protocol, in both directions, inside a running match. The input is a script of packets.
#include <cstdlib>

#include "fuzz/script.hpp"
#include "support/range_match.hpp"
#include "wire/packets.hpp"

namespace {

using namespace fairshot;

std::int64_t take_near(testing::Script& script, std::int64_t usual) {
  return script.byte() % 2 == 1 ? script.number<std::int64_t>() / 4 : usual + script.number<std::int8_t>();
}

/// A sound envelope around arbitrary bit streams, which raw bytes would seldom reach.
Bytes wrap(testing::Script& script, bool upstream, Tick tick, detail::PacketBuffer& buffer) {
  const Bytes stream = script.chunk();
  const Bytes records = script.chunk();
  const detail::ReliablePart reliable{script.byte(), script.byte(), records};
  if (upstream) {
    return encode(
        detail::InputPacket{1, 0, take_near(script, 200), take_near(script, tick), stream, reliable, script.byte(),
                            static_cast<std::uint16_t>(take_near(script, tick)), script.number<std::uint16_t>()},
        buffer);
  }
  return encode(detail::SnapshotPacket{.epoch = 1,
                                       .number = take_near(script, tick),
                                       .settled_lag = script.byte(),
                                       .echo_us = script.number<std::uint32_t>(),
                                       .echo_hold = script.number<std::int16_t>(),
                                       .newest_input = take_near(script, tick),
                                       .event_count = reliable.first,
                                       .entities = stream,
                                       .reliable = reliable,
                                       .skipped = script.byte()},
                buffer);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  testing::Script script(std::as_bytes(std::span(data, size)));
  testing::RangeMatch match({.settings = {.policy = static_cast<Policy>(script.byte() % 4)}, .first_tick = 500});
  testing::RangePlayer& player = match.join({});
  match.place({.position = {10, 0, 0}, .velocity = {0, 1, 0}});
  player.input.trigger = true;
  match.step_s = 1.0 / 60;
  match.play(0.15);

  for (int packets = 0; packets < 12 && !script.done(); ++packets) {
    const bool upstream = script.byte() % 2 == 1;
    testing::Path& path = upstream ? player.up : player.down;
    detail::PacketBuffer buffer;
    switch (script.byte() % 3) {
      case 0:
        path.send(script.take(script.number<std::uint16_t>() % (max_packet_bytes + 8)), match.now_s, match.random);
        break;
      case 1:
        path.send(wrap(script, upstream, match.server.tick(), buffer), match.now_s, match.random);
        break;
      default:
        path.tamper = [at = script.byte(), flips = script.take(script.byte() % 5)](testing::Packet& packet) {
          for (std::size_t i = 0; i < flips.size(); ++i) packet[(at + i) % packet.size()] ^= flips[i];
        };
    }
    match.play(0.03);
    path.tamper = nullptr;
  }

  // Whatever a client sent, it got one step a tick, on controls within their range.
  const testing::Pawn& pawn = match.truth(player.pawn);
  if (pawn.steps != match.server.tick() - 500 || !(std::abs(pawn.push) <= 50)) std::abort();
  return 0;
}
