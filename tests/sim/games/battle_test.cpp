// Damage in play: what hits do to aircraft and tanks on a server.
#include <gtest/gtest.h>

#include "battle/playable/playable_battle.hpp"
#include "dogfight/dogfight.hpp"
#include "hosted.hpp"
#include "stepping.hpp"
#include "support/range_match.hpp"
#include "tanks/tanks.hpp"

namespace fairshot::sim {
namespace {

using enum StrikeOutcome;

/// A round at its muzzle speed, in the target's frame.
struct Aimed {
  std::string_view weapon;
  Vec3f point, direction;
};
constexpr Aimed at_pilot{"hurricane/browning303", {-0.7F, 0.5F, 0.35F}, {0, -1, 0}};
constexpr Aimed at_fuselage{"hurricane/browning303", {-3, 0.52F, 0.2F}, {0, -1, 0}};
constexpr Aimed at_left_wing{"hurricane/browning303", {-0.6F, 3.15F, -0.25F}, {0, 0, -1}};
constexpr Aimed at_wing_tank{"hurricane/browning303", {-0.3F, 1.15F, -0.28F}, {0, 0, -1}};
constexpr Aimed at_glacis{"is2/d25t/br471", {2.43F, 0, 1.35F}, {-1, 0, 0}};
constexpr Aimed at_engine{"is2/d25t/br471", {-3.1F, 0, 1.15F}, {1, 0, 0}};
constexpr Aimed at_turret{"is2/d25t/br471", {0.6F, 1, 1.9F}, {0, -1, 0}};

template <typename GameType, typename Config>
class Duel : public testing::Hosted<GameType, Config> {
 public:
  explicit Duel(const Config& config = {}, int team = 0)
      : testing::Hosted<GameType, Config>(config), first(this->seat(0, 2, team)), second(this->seat(1, 2, team)) {
    this->run(0.1);
  }

  RoundKindId kind(std::string_view weapon) const {
    for (RoundKindId i = 0;; ++i) {
      if (this->game.description().rounds.at(i).name == weapon) return i;
    }
  }
  Vehicle victim() { return this->template state<Vehicle>(second); }
  const Condition& condition() const { return this->game.condition(second); }

  /// Each call is a new round, from the first player at the second.
  Hit aim(const Aimed& aimed, Tick ticks_ago = 0) {
    const Vehicle target = victim();
    const float speed_mps = this->game.round(kind(aimed.weapon)).muzzle_speed_mps;
    return {.round = {first, ++rounds_},
            .kind = kind(aimed.weapon),
            .target = second,
            .tick = this->server->tick() - ticks_ago,
            .target_pose = target.pose(),
            .point = target.pose().to_world(aimed.point),
            .velocity_mps = target.velocity_mps + rotate(target.orientation, aimed.direction) * speed_mps};
  }
  StrikeOutcome apply(const Hit& hit) {
    return StrikeOutcome{this->game.apply_hit(this->world(), hit, this->world().find(second)->state)};
  }
  StrikeOutcome shoot(const Aimed& aimed, Tick ticks_ago = 0) { return apply(aim(aimed, ticks_ago)); }
  void shoot(const Aimed& aimed, int count, StrikeOutcome expected) {
    for (int i = 0; i < count; ++i) ASSERT_EQ(shoot(aimed), expected);
  }

  /// Runs the rules once, as if every client had sent `input`.
  void press(const void* input) {
    struct Pressed final : World {
      Pressed(World& world, const void* held) : real(world), pressed(held) {}
      Moment moment() const override { return real.moment(); }
      std::uint64_t seed() const override { return real.seed(); }
      std::span<const EntityView> entities() const override { return real.entities(); }
      std::span<const EntityView> entities_of(TypeId type) const override { return real.entities_of(type); }
      std::span<const EntityView> entities_near(TypeId type, Vec3d centre, double radius_m) const override {
        return real.entities_near(type, centre, radius_m);
      }
      std::optional<EntityView> find(EntityId id) const override { return real.find(id); }
      void* edit(EntityId id) override { return real.edit(id); }
      EntityId spawn(TypeId type, const void* state, ClientId owner) override { return real.spawn(type, state, owner); }
      void remove(EntityId id) override { real.remove(id); }
      void set_owner(EntityId id, ClientId owner) override { real.set_owner(id, owner); }
      void teleport(EntityId id) override { real.teleport(id); }
      void change(EntityId id, ChangeFunction function, Bytes argument) override {
        real.change(id, function, argument);
      }
      void set_viewpoint(ClientId client, const Viewpoint& viewpoint) override {
        real.set_viewpoint(client, viewpoint);
      }
      bool send(ClientId, ChannelId, Bytes) override { return false; }
      bool broadcast(ChannelId, Bytes) override { return false; }
      void set_time_scale(double) override {}
      double time_scale() const override { return 1; }
      bool send_playback(ClientId, ChannelId, const PlaybackRequest&) override { return false; }
      const void* input(ClientId /*client*/) const override { return pressed; }
      void emit(EntityId source, const Effect& effect) override { real.emit(source, effect); }
      std::span<const QueryHit> query(const Ray&, ClientId, Tick, float, EntityId) override { return {}; }
      World& real;
      const void* pressed;
    } world(this->world(), input);
    this->game.step_world(world);
  }

  const EntityId first, second;

 private:
  Tick rounds_ = 0;
};
using AirDuel = Duel<Dogfight, DogfightConfig>;
using TankDuel = Duel<Tanks, TanksConfig>;

TEST(DogfightRules, HitsKillAndTheVictimComesBackWhole) {
  AirDuel sky;
  const Condition whole = sky.condition();
  sky.shoot(at_fuselage, 10, penetrated);
  EXPECT_NE(sky.condition().health, whole.health);
  int hits = 1;
  while (sky.shoot(at_pilot) != kill && hits < 99) ++hits;
  EXPECT_EQ(hits, 2);  // 10 of the pilot's 20 points each.
  EXPECT_EQ(sky.shoot(at_pilot), none);
  EXPECT_EQ(sky.game.scoreboard().score(0).kills, 1);
  EXPECT_EQ(sky.game.scoreboard().score(1).deaths, 1);
  const int teleports = sky.world().find(sky.second)->teleports;
  sky.run(2.9);
  EXPECT_FALSE(sky.victim().alive);
  sky.run(0.2);
  EXPECT_EQ(sky.shoot(at_pilot, 20), none);
  EXPECT_EQ(sky.condition().health, whole.health);
  EXPECT_FALSE(sky.victim().damage.any());
  EXPECT_NE(sky.world().find(sky.second)->teleports, teleports);
}

TEST(DogfightRules, TheGroundKillsOnlyInALethalMatch) {
  for (const bool lethal : {true, false}) {
    AirDuel sky({.battle = {.lethal = lethal}});
    EXPECT_EQ(sky.shoot(at_left_wing), penetrated);
    EXPECT_EQ(sky.victim().damage.any(), lethal);
    sky.world().edit_as<Aircraft>(sky.second)->position.z = -1;
    sky.run(0.1);
    EXPECT_EQ(sky.victim().alive, !lethal);
    EXPECT_EQ(sky.game.scoreboard().score(0).kills, lethal ? 1 : 0);
    EXPECT_FLOAT_EQ(sky.game.cast_world({0, 0, 30}, {5, 0, -10}), 0.75F);
  }
}

TEST(DogfightRules, ATeamKillEarnsNothingAndCanBeTurnedOff) {
  for (const bool friendly_fire : {true, false}) {
    AirDuel sky({.battle = {.friendly_fire = friendly_fire}}, 1);
    for (int hit = 0; hit < 10; ++hit) sky.shoot(at_pilot);
    EXPECT_EQ(sky.victim().alive, !friendly_fire);
    EXPECT_EQ(sky.game.scoreboard().score(0).kills, 0);
  }
}

TEST(DogfightRules, AHoledWingDropsAsOthersExtrapolateIt) {
  AirDuel sky;
  sky.shoot(at_left_wing, 25, penetrated);
  auto holed = sky.state<Aircraft>(sky.second), whole = sky.state<Aircraft>(sky.first);
  testing::Stepper(sky.game).run(holed, nullptr, 60);
  testing::Stepper(sky.game).run(whole, nullptr, 60);
  EXPECT_NEAR(whole.rate_radps.x, 0, 1e-3);
  EXPECT_LT(holed.rate_radps.x, -radians(10));
  EXPECT_LT(holed.position.z, whole.position.z);
}

TEST(DogfightRules, AFireKillsUnlessItIsPutOut) {
  for (const bool put_out : {true, false}) {
    AirDuel sky({.battle = {.respawn_s = 1000}});
    for (int hit = 0; hit < 60 && !sky.victim().damage.on_fire(); ++hit) sky.shoot(at_wing_tank);
    ASSERT_TRUE(sky.victim().damage.on_fire());
    const PilotInput input{.extinguish = put_out};
    sky.press(&input);
    EXPECT_EQ(sky.victim().extinguishers, put_out ? 0 : 1);
    const ModulePoints before = sky.condition().health;
    for (int second = 0; second < 150; ++second) {
      sky.world().edit_as<Aircraft>(sky.second)->position.z = 1000;
      sky.run(1);
    }
    EXPECT_EQ(sky.condition().health == before, put_out);
    EXPECT_EQ(is_lost(sky.game.model(0).layout(), sky.condition().health), !put_out);
    EXPECT_EQ(sky.victim().alive, put_out);
  }
}

TEST(TankRules, AHitHasOneOutcomeWhetherOrNotItHarms) {
  for (const bool lethal : {true, false}) {
    TankDuel field({.battle = {.lethal = lethal}});
    EXPECT_LE(field.shoot(at_glacis), stopped);
    const Hit hit = field.aim(at_turret);
    EXPECT_EQ(shown_outcome(field.game, hit, 0, field.state<Tank>(field.second)), kill);
    EXPECT_EQ(field.apply(hit), kill);
    EXPECT_EQ(field.victim().alive, !lethal);
    EXPECT_EQ(field.victim().damage.any(), lethal);
  }
}

TEST(TankRules, TheTurretIsStruckAsJudgedAndNotAsItNowStands) {
  TankDuel field({.battle = {.lethal = false}});
  const Hit hit = field.aim({"is2/d25t/br471", {0.2F, 1, 2.2F}, {0, -1, 0}});
  auto judged = field.state<Tank>(field.second);
  EXPECT_GE(StrikeOutcome{field.game.apply_hit(field.world(), hit, &judged)}, penetrated);
  // Turned by 75 degrees, the turret shows that round its side at a glancing angle.
  judged.turret_rad = radians(78);
  const Hit glancing = field.aim({"is2/d25t/br471", {-0.2F, 1.5F, 2.2F}, {0, -1, 0}});
  EXPECT_EQ(StrikeOutcome{field.game.apply_hit(field.world(), glancing, &judged)}, ricochet);
}

TEST(TankRules, ATankWithNoEngineStandsUntilItsCrewAsksForAnother) {
  TankDuel field;
  const TanksInput ahead{.tank = {.drive = 1}}, request{.tank = {.respawn = 1}};
  EXPECT_EQ(field.shoot(at_engine), penetrated);
  auto tank = field.state<Tank>(field.second);
  testing::Stepper(field.game).run(tank, &ahead, 120);
  EXPECT_EQ(length(tank.velocity_mps), 0);

  field.press(&request);
  EXPECT_TRUE(field.state<Tank>(field.first).alive);
  EXPECT_FALSE(field.victim().alive);
  EXPECT_EQ(field.game.scoreboard().score(0).kills, 1);
  field.run(1.1);
  EXPECT_TRUE(field.victim().alive);
  EXPECT_EQ(field.victim().damage.fitness(Tank::power), 1);
}

TEST(TankRules, AShellBurstsOnTheGroundAndAWallShieldsFromIt) {
  for (const bool behind_wall : {false, true}) {
    TankDuel field({.hills_m = 0, .walls = 1});
    const Wall wall = field.game.terrain().walls().all()[0];
    const bool along_x = wall.high.x - wall.low.x > 2;
    const Vec3d across = along_x ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0};
    auto& tank = *field.world().edit_as<Tank>(field.second);
    tank.position = wall.centre() + across * 3.0;
    tank.orientation = Quat::about(up_axis, along_x ? 0 : pi / 2);
    const Vec3d face = wall.centre() + across * (behind_wall ? -0.5 : 0.5) + Vec3d{0, 0, 0.3};
    field.game.round_stopped(field.world(), {field.first}, field.kind("is2/dt"), face);
    EXPECT_FALSE(field.victim().damage.any());
    field.game.round_stopped(field.world(), {field.first}, field.kind("is2/d25t/of471"), face);
    EXPECT_EQ(field.victim().damage.any(), !behind_wall);
  }
}

TEST(TankRules, TanksDoNotDriveThroughEachOther) {
  TankDuel field({.battle = {.lethal = false}, .start_radius_m = 20, .hills_m = 0, .walls = 0});
  for (int tick = 0; tick < 300; ++tick) {
    for (const EntityId id : {field.first, field.second}) {
      auto& tank = *field.world().edit_as<Tank>(id);
      tank.velocity_mps = rotate(tank.orientation, forward_axis) * 10.0F;
    }
    field.run(1.0 / 60);
    ASSERT_GT(length(field.state<Tank>(field.first).position - field.victim().position), 6.29);
    if (length(field.victim().velocity_mps) < 0.1) return;
  }
  FAIL() << "they never met";
}

TEST(TankRules, AFighterCrashesIntoAHill) {
  testing::Hosted<Tanks, TanksConfig> field({.hills_m = 15});
  const EntityId fighter = field.seat(0, 1, 0, 1, Vec3d{500, 0, 18});
  field.world().edit_as<Aircraft>(fighter)->velocity_mps.z = -30;
  field.world().edit_as<Aircraft>(fighter)->orientation = facing({-130, 0, -30});
  field.run(1);
  const auto wreck = field.state<Aircraft>(fighter);
  EXPECT_FALSE(wreck.alive);
  EXPECT_NEAR(wreck.position.z, field.game.terrain().height_m(wreck.position), 0.5);
}

/// Plays the second seat from a real client at a round trip of 200 ms, and shoots it after 3 s. The client must be
/// wrong until the news arrives, and then right again in every tick.
template <typename DuelType, typename Input>
void expect_prediction_to_follow_damage(DuelType& duel, const Input& input, const Aimed& aimed, int rounds) {
  struct Motion {
    Vec3d position;
    Vec3f velocity_mps;
  };
  const auto motion_of = [](const Vehicle& vehicle) { return Motion{vehicle.position, vehicle.velocity_mps}; };
  std::map<Tick, Motion> predicted, truth;
  const auto record = [&](const Client& client) {
    for (const EntityView& entity : client.tick_entities()) {
      if (entity.id == duel.second) predicted[client.tick()] = motion_of(entity.as<Vehicle>());
    }
  };
  Result<Client> client = Client::create(duel.game, {.on_tick = record});
  Server& server = *duel.server;
  const ClientId seat = duel.world().find(duel.second)->owner;
  testing::Path up{.delay_s = 0.1}, down = up;
  Random random({1});
  Tick struck = 0;
  std::uint64_t corrections = 0;
  for (int frame = 30; frame < 8 * 144; ++frame) {
    const double now_s = frame / 144.0;
    up.deliver(now_s, [&](Bytes packet) { server.receive(seat, packet, now_s); });
    server.update(now_s);
    truth[server.tick()] = motion_of(duel.victim());
    for (const OutgoingPacket& packet : server.outgoing()) {
      if (packet.client == seat) down.send(packet.bytes, now_s, random);
    }
    if (frame == 3 * 144) {
      duel.shoot(aimed, rounds, penetrated);
      struck = server.tick();
    }
    if (frame == 4 * 144) corrections = client->statistics().corrections;
    down.deliver(now_s, [&](Bytes packet) { client->receive(packet, now_s); });
    client->update(now_s, &input);
    if (!client->outgoing().empty()) up.send(client->outgoing(), now_s, random);
  }
  ASSERT_TRUE(duel.victim().alive && duel.victim().damage.any());
  const auto worst_error = [&](Tick from, Tick to) {
    double worst = 0;
    for (Tick tick = struck + from; tick < struck + to; ++tick) {
      const Motion &guess = predicted.at(tick), &real = truth.at(tick);
      worst = std::max<double>(worst, length(guess.position - real.position));
      worst = std::max<double>(worst, length(guess.velocity_mps - real.velocity_mps));
    }
    return worst;
  };
  EXPECT_EQ(worst_error(-30, 0), 0);
  EXPECT_GT(worst_error(1, 30), 0.01);
  EXPECT_EQ(worst_error(60, 280), 0);
  EXPECT_GT(corrections, 0U);
  EXPECT_EQ(client->statistics().corrections, corrections);
}

TEST(BattleOnline, AClientPredictsItsAircraftWithAHoledWing) {
  AirDuel sky;
  expect_prediction_to_follow_damage(sky, PilotInput{.stick = {0.1F, 0.2F, 0}}, at_left_wing, 25);
}

TEST(BattleOnline, AClientPredictsItsTankWithNoEngine) {
  TankDuel field({.walls = 0});
  expect_prediction_to_follow_damage(field, TanksInput{.tank = {.drive = 1, .steer = 0.3F}}, at_engine, 1);
}

}  // namespace
}  // namespace fairshot::sim
