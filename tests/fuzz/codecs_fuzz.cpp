// Each decoder of the game protocol on its own, which is far faster than inside a match.
#include <cstdlib>

#include "client/replicas.hpp"
#include "fuzz/script.hpp"
#include "inputs/input_run.hpp"
#include "playback/clip.hpp"
#include "support/lobby.hpp"
#include "support/shooting_range.hpp"
#include "wire/congestion_control.hpp"
#include "wire/events.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::testing {
namespace {

/// Built again through its own interface, a sound container has the same bytes.
void expect_sound(const Text<32>& text) {
  const Text<32> rebuilt(text.view());
  if (text.size() > 32 || std::memcmp(&text, &rebuilt, sizeof text) != 0) std::abort();
}

void expect_sound(const Board& board) {
  if (board.rows.size() > 16) std::abort();
  for (const BoardRow& row : board.rows) expect_sound(row.name);
  const Bytes spare = std::as_bytes(std::span(board.rows.end(), 16 - board.rows.size()));
  if (std::ranges::any_of(spare, [](std::byte each) { return each != std::byte{0}; })) std::abort();
}

void decode_containers(Script& script) {
  using namespace detail;
  static const Lobby game;
  static const MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
  const TypeInfo& type = context.types[board_type];
  const InputCodec codec(context);
  Replicas replicas(context);
  Vector<FiringEvent> firings;
  SentLanes baseline{}, lanes{};
  for (SnapshotNumber number = 0; !script.done(); ++number, baseline = lanes) {
    const Bytes chunk = script.chunk();
    replicas.add_snapshot(number, chunk, firings);

    Board board;
    BitReader state_bits(chunk);
    type.codec.read(state_bits, lanes.data(), baseline.data(), 1);
    type.quantiser.dequantise(&lanes[header_lanes], &board);
    expect_sound(board);
    std::vector<std::byte> packed(chunk.begin(), chunk.end());
    packed.resize(type.exact.max_packed_bytes());
    type.exact.unpack(packed.data(), &board);
    expect_sound(board);

    InputRunReader run(context, chunk, 1000);
    LobbyInput controls;
    for (bool more = !run.failed(); more; more = run.step_back()) {
      codec.release(run.input(), {}, &controls);
      expect_sound(controls.name);
    }
  }
}

}  // namespace
}  // namespace fairshot::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot;
  using namespace fairshot::detail;
  static const testing::ShootingRange game;
  static const MatchContext context(game, {.policy = Policy::rewind}, 1, std::pmr::new_delete_resource());
  testing::Script script(std::as_bytes(std::span(data, size)));

  switch (script.byte() % 8) {
    case 0: {
      const Bytes packet = script.rest();
      PacketReader reader;
      reader.upstream(packet);
      reader.downstream(packet);
      break;
    }
    case 1: {
      const InputCodec codec(context);
      InputRunReader run(context, script.rest(), 1000);
      testing::PawnInput controls;
      for (bool more = !run.failed(); more; more = run.step_back()) {
        codec.release(run.input(), {}, &controls);
        if (!(std::abs(controls.push) <= 50) || controls.weapon > 2 || controls.fire > 4) std::abort();
      }
      break;
    }
    case 2: {
      Replicas replicas(context);
      Vector<FiringEvent> firings;
      while (!script.done()) {
        const SnapshotNumber number = script.byte();
        replicas.add_snapshot(number, script.chunk(), firings);
      }
      break;
    }
    case 3: {
      ReliableChannel channel(context.memory);
      RecordList delivered(context.memory);
      while (!script.done()) channel.receive({.first = script.byte(), .records = script.chunk()}, delivered);
      std::uint64_t count = 0;
      for (Bytes records = delivered.bytes(); RecordList::take(records);) ++count;
      if (count != channel.delivered_count()) std::abort();
      break;
    }
    case 4: {
      // Whatever times a peer reports, an end is never silent for long.
      CongestionControl pacer(true);
      double now_s = 0, delay_s = 0;
      while (!script.done()) {
        now_s += script.byte() / 1000.0;
        if (pacer.may_send(now_s)) pacer.note_sent(now_s, std::size_t{4} * script.byte());
        delay_s += script.number<std::int16_t>() / 1000.0;
        const double sent_s = now_s - script.number<std::int16_t>() / 1000.0;
        pacer.note_arrival(sent_s, sent_s + delay_s, now_s);
        if (!(pacer.limit_bytes_per_s() >= 2000) || !pacer.may_send(now_s + 0.25)) std::abort();
      }
      break;
    }
    case 5:
      testing::decode_containers(script);
      break;
    case 6:
      if (const std::optional<Clip> clip = decode_clip(context, script.rest()); clip && clip->views.empty())
        std::abort();
      break;
    default:
      decode_event(script.rest(), 1000);
  }
  return 0;
}
