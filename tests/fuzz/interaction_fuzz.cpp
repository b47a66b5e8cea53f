// Altered snapshots and kill-cams, sent to a client whose entities collide, ride, share a ball and spawn.
#include <cstdlib>

#include "fairshot/playback.hpp"
#include "fuzz/checkpoint.hpp"
#include "fuzz/script.hpp"
#include "netcode/interaction/yard.hpp"
#include "wire/packets.hpp"

namespace {

using namespace fairshot;
using namespace fairshot::testing;

void require(bool holds) {
  if (!holds) std::abort();
}

/// It ends as two players meet beside the first, and one of them boards a cart.
std::unique_ptr<YardMatch> start_match() {
  Yard yard;
  yard.described.playback_s = 1;
  yard.described.channels = {{.name = "kill-cam", .max_bytes = 1 << 16}};
  auto match = std::make_unique<YardMatch>(ServerConfig{}, yard);
  YardPlayer &viewer = match->join({0, 3, 0}, 0.05), &left = match->join({-1.5, 0, 0}, 0.05),
             &right = match->join({1.5, 0.1, 0}, 0.05);
  match->place(cart_type, {.position = {0, -1, 0}, .velocity = {0.1F, 0, 0}});
  match->place(ball_type, {.position = {0, 4.5, 0}});
  match->play(1);
  left.input.run = {1, 0, 0}, right.input.run = {-1, 0, 0};
  viewer.input = {.run = {0, 1, 0}, .fire = 1, .lob = 1};
  match->play(0.25);
  left.input.ride = true;
  match->play(0.05);
  return match;
}

struct SavedYard {
  SavedYard() {
    const auto twin = start_match();
    YardPlayer& viewer = twin->players.front();
    for (const auto& [at_s, packet] : viewer.down.in_flight) down.push_back(packet);
    viewer.down.tamper = [this](Packet& packet) { down.push_back(packet); };
    twin->play(0.2);
    viewer.down.tamper = nullptr;
    viewer.after_frame = [&] {
      for (const Message& message : viewer.client.received()) clip.assign(message.bytes.begin(), message.bytes.end());
    };
    twin->server.world().send_playback(viewer.id, 0, {.viewer = viewer.id, .before_s = 0.3, .after_s = 0});
    twin->play(1);
    require(!down.empty() && !clip.empty());
    checkpoint.save([&] { match = start_match(); });
  }

  Checkpoint checkpoint;
  std::unique_ptr<YardMatch> match;
  std::vector<Packet> down;  ///< What the server sent next.
  Packet clip;
};

void flip_some(Script& script, Packet& bytes) {
  for (int flips = script.byte() % 4; flips > 0 && !bytes.empty(); --flips) {
    const std::size_t at = script.number<std::uint16_t>() % bytes.size();
    bytes[at] ^= std::byte{script.byte()};
  }
}

void watch_kill_cam(Script script, const SavedYard& saved) {
  Packet clip = saved.clip;
  flip_some(script, clip);
  Result<Playback> playback = Playback::create(saved.match->game, saved.match->players.front().client, clip);
  if (!playback) return;
  for (Tick tick = playback->first_tick(); tick <= playback->last_tick(); ++tick)
    require(playback->frame(static_cast<double>(tick) - 0.5).size() == playback->tick_entities(tick).size());
}

void receive_snapshots(Script script, const SavedYard& saved) {
  YardPlayer& viewer = saved.match->players.front();
  double now_s = saved.match->now_s;
  static detail::PacketReader reader;
  for (const Packet& honest : saved.down) {
    auto decoded = reader.downstream(honest);
    if (auto* snapshot = std::get_if<detail::SnapshotPacket>(&decoded)) {
      Packet entities(snapshot->entities.begin(), snapshot->entities.end());
      flip_some(script, entities);
      snapshot->entities = entities;
      detail::PacketBuffer buffer;
      viewer.client.receive(encode(*snapshot, buffer), now_s);
    }
    viewer.client.update(now_s += 1.0 / 30, &viewer.input);
  }
  require(!viewer.client.validate());
}

SavedYard& saved_yard() {
  static SavedYard saved;
  return saved;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  // Cap'n Proto allocates for good at its first error, which no checkpoint must undo.
  detail::PacketReader().downstream(Packet{std::byte{0xf0}, std::byte{1}});
  saved_yard();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Script script(std::as_bytes(std::span(data, size)));
  SavedYard& saved = saved_yard();
  if (script.byte() % 2 == 0) {
    watch_kill_cam(script, saved);
  } else {
    saved.checkpoint.try_and_restore([&] { receive_snapshots(script, saved); });
  }
  return 0;
}
