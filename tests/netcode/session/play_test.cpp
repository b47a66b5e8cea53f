// Servers and clients playing through sessions and real ENet.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>

#include "fairshot/client.hpp"
#include "session_rig.hpp"

namespace fairshot::testing {
namespace {

struct Counter {
  Vec3d position;
  std::int32_t presses = 0;
};
struct CounterInput {
  std::uint8_t press = 0;
};

/// Each player counts its presses. The world announces a rising number four times a second.
class CountingGame final : public Game {
 public:
  const Description& description() const override { return description_; }
  void step(TypeId /*type*/, Step& /*step*/, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      if (const auto* input = item.input_as<CounterInput>()) item.as<Counter>().presses += input->press;
    }
  }
  void step_world(World& world) override {
    if (announcing && world.moment().tick % 15 == 0) world.emit({}, {.value = ++announced});
  }

  bool announcing = false;
  std::int32_t announced = 0;

 private:
  Description description_{
      .name = "counting",
      .input = record<CounterInput>({field("press", &CounterInput::press).as(Role::action)}),
      .types = {entity_type<Counter>("counter", {field("position", &Counter::position).as(Role::position),
                                                 field("presses", &Counter::presses).range(0, 1e6).counted()})}};
};

struct CountingMatch {
  CountingGame game;
  Server server = must_have(Server::create(game));
};

struct CountingRoom final : CountingMatch, ServerRoom {
  CountingRoom() : ServerRoom(server, game) {}

  ClientId seat(std::uint64_t user) override {
    const ClientId client = ServerRoom::seat(user);
    const Counter fresh;
    entities[user] = server.world().spawn(0, &fresh, client);
    return client;
  }
  std::int32_t presses_of(std::uint64_t user) { return server.world().find(entities.at(user))->as<Counter>().presses; }

  std::map<std::uint64_t, EntityId> entities;
};

struct CountingPlayer {
  explicit CountingPlayer(const std::string& token, std::optional<SecretKey> seat_key = {})
      : guest({token, fingerprint(game.description()), seat_key}) {}

  bool playing() const { return guest.seated() && client.status() == Client::Status::playing; }

  void frame(double now_s, bool press) {
    while (const auto packet = guest.session.receive(now_s)) client.receive(*packet, now_s);
    const CounterInput input{press};
    presses += input.press;
    client.update(now_s, &input);
    for (const EffectEvent& event : client.effects()) heard.push_back(event.effect.value);
    guest.session.send(client.outgoing());
    guest.session.flush(now_s);
  }

  CountingGame game;
  Client client = must_have(Client::create(game));
  Guest guest;
  std::int32_t presses = 0;
  std::vector<std::int32_t> heard;
};

struct PlayRig : VirtualHost {
  explicit PlayRig(UdpConditions conditions, std::size_t room_count = 1) : VirtualHost(conditions), rooms(room_count) {
    for (std::size_t room = 0; room < room_count; ++room)
      EXPECT_FALSE(host.open_room(std::to_string(room), rooms[room]));
  }

  CountingRoom& room_of(std::size_t user) { return rooms[user % rooms.size()]; }
  CountingPlayer& add_player() {
    const std::size_t user = players.size();
    players.push_back(std::make_unique<CountingPlayer>(token(std::to_string(user % rooms.size()), user)));
    udp.address_of(*players.back()->guest.transport);
    return *players.back();
  }

  void frame() {
    udp.now_s += frame_s;
    host.receive(udp.now_s, unix_s());
    for (CountingRoom& room : rooms) {
      room.game.announcing = busy;
      room.server.update(udp.now_s);
      host.send(room, room.server.outgoing());
    }
    host.flush(udp.now_s);
    for (const auto& player : players) player->frame(udp.now_s, busy && random.chance(0.1));
  }
  /// Returns how long it took, or `limit_s`.
  double run(double limit_s, const std::function<bool()>& done = {}) {
    const double start_s = udp.now_s;
    while (udp.now_s < start_s + limit_s && !(done && done())) frame();
    return udp.now_s - start_s;
  }

  std::vector<CountingRoom> rooms;
  std::vector<std::unique_ptr<CountingPlayer>> players;
  bool busy = false;  ///< Players press, and worlds announce.
  Random random{11};
};

constexpr UdpConditions half_lost{.delay_s = 0.1, .loss = 0.5};

/// FAIRSHOT_SESSION_MINUTES makes it a long test.
TEST(Play, AHundredClientsConnectAtHalfLossAndEveryActionAndEventArrivesOnce) {
  const char* minutes = std::getenv("FAIRSHOT_SESSION_MINUTES");
  const double play_s = minutes != nullptr ? std::stod(minutes) * 60 : 5;
  constexpr std::size_t count = 100;
  PlayRig rig(half_lost, 25);
  for (std::size_t user = 0; user < count; ++user) rig.add_player();

  const auto playing = [&] {
    return std::count_if(rig.players.begin(), rig.players.end(), [](const auto& player) { return player->playing(); });
  };
  const double p50_s = rig.run(15, [&] { return playing() >= 50; });
  const double p95_s = p50_s + rig.run(15, [&] { return playing() >= 95; });
  const double all_s = p95_s + rig.run(15, [&] { return playing() == count; });
  ASSERT_EQ(playing(), count);
  EXPECT_LE(p95_s, 5);

  rig.run(1);
  rig.busy = true;
  rig.run(play_s, [&] { return playing() != count; });
  rig.busy = false;
  rig.run(2);

  EXPECT_EQ(playing(), count);
  EXPECT_EQ(rig.host.statistics().joins, count);
  EXPECT_EQ(rig.host.statistics().resumes, 0U);
  std::size_t presses = 0, events = 0;
  for (std::size_t user = 0; user < count; ++user) {
    CountingPlayer& player = *rig.players[user];
    EXPECT_EQ(rig.room_of(user).presses_of(user), player.presses) << "user " << user;
    std::vector<std::int32_t> announced(rig.room_of(user).game.announced);
    std::iota(announced.begin(), announced.end(), 1);
    std::sort(player.heard.begin(), player.heard.end());
    EXPECT_EQ(player.heard, announced) << "user " << user;
    presses += player.presses;
    events += announced.size();
  }
  EXPECT_GT(presses, play_s * 500);
  EXPECT_GT(events, play_s * 390);
  std::cout << "playing after " << p50_s << " s (p50), " << p95_s << " s (p95), " << all_s << " s (all); " << presses
            << " presses and " << events << " events in " << play_s << " s\n";
}

TEST(Play, ResumesWithTheSameEntityAfterAnOutage) {
  PlayRig rig(half_lost);
  CountingPlayer& player = rig.add_player();
  rig.run(5);
  ASSERT_TRUE(player.playing());
  CountingRoom& room = rig.rooms[0];
  for (const double outage_s : {5, 5, 5, 60}) {
    rig.udp.conditions.loss = 1;
    rig.run(outage_s);
    if (outage_s == 60) rig.udp.move(*player.guest.transport, {0x0a0000c0, 5555});
    rig.udp.conditions = half_lost;
    ASSERT_TRUE(player.client.statistics().degraded);
    const std::uint64_t applied = room.server.statistics(0).applied_inputs;
    const double resumed_s = rig.run(
        10, [&] { return room.server.statistics(0).applied_inputs > applied && !player.client.statistics().degraded; });
    EXPECT_LT(resumed_s, outage_s == 5 ? 1 : 5);
    std::cout << "resumed " << resumed_s << " s after an outage of " << outage_s << " s\n";

    rig.run(1);
    const std::int32_t missing = player.presses - room.presses_of(0);
    rig.busy = true;
    rig.run(3);
    rig.busy = false;
    rig.run(2);
    EXPECT_EQ(player.presses - room.presses_of(0), missing);
  }
  EXPECT_GT(player.presses, 40);
  EXPECT_EQ(room.server.world().entities().size(), 1U);
}

TEST(Play, ANewProcessGetsItsEntityBack) {
  PlayRig rig(half_lost);
  const std::string token = rig.token("0");
  rig.players.push_back(std::make_unique<CountingPlayer>(token));
  const auto play = [&] {
    rig.run(5);
    rig.busy = true;
    rig.run(30);
    rig.busy = false;
    rig.run(2);
    return rig.players[0]->presses;
  };
  const std::int32_t first_life = play();
  rig.players[0] = std::make_unique<CountingPlayer>(token, rig.players[0]->guest.session.seat_key());
  const std::int32_t second_life = play();
  EXPECT_GT(second_life, 100);
  EXPECT_EQ(rig.rooms[0].presses_of(0), first_life + second_life);
  ASSERT_EQ(rig.players[0]->client.frame().size(), 1U);
  EXPECT_EQ(rig.players[0]->client.frame()[0].id, rig.rooms[0].entities[0]);
}

TEST(Play, JoinsARunningWorldFarLargerThanADatagramWithNoStall) {
  PlayRig rig({.delay_s = 0.05});
  constexpr std::size_t count = 1500;
  for (std::size_t index = 0; index < count; ++index) {
    const Counter bystander{{rig.random.uniform(-900, 900), rig.random.uniform(-900, 900), 0}};
    rig.rooms[0].server.world().spawn(0, &bystander);
  }
  rig.run(1);
  std::size_t largest = 0;
  double last_s = 0, longest_gap_s = 0;
  CountingPlayer& player = rig.add_player();
  rig.udp.tap = [&](Datagram& datagram) {
    if (datagram.from != rig.address || !player.playing()) return true;
    largest = std::max(largest, datagram.bytes.size());
    if (last_s > 0) longest_gap_s = std::max(longest_gap_s, rig.udp.now_s - last_s);
    last_s = rig.udp.now_s;
    return true;
  };
  EXPECT_LT(rig.run(10, [&] { return player.client.frame().size() == count + 1; }), 5);
  EXPECT_GT(largest, 0.9 * Settings{}.snapshot_bytes);
  EXPECT_LE(20 + 8 + largest, max_packet_bytes + packet_overhead_bytes);
  EXPECT_LT(longest_gap_s, 0.06);
}

}  // namespace
}  // namespace fairshot::testing
