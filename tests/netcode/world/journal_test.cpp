// A match whose inputs come late, but inside the window, ends as the same match does on time.
#include <gtest/gtest.h>

#include <set>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

constexpr int scripted_clients = 3, lanes = 16;
constexpr Tick script_start = 150, script_end = 330;

/// Random changes by the server's rules, and random inputs, which depend on the seed and the tick alone. Each pawn has
/// a lane of its own with a crate at the end, so that no hit depends on how another player was drawn.
class ScriptedMatch : public RangeMatch {
 public:
  ScriptedMatch(Policy policy, std::uint64_t seed, bool late)
      : RangeMatch({.settings = {.policy = policy}}), rules_({seed}) {
    step_s = 0.004;
    for (int lane = 0; lane < lanes; ++lane) place({.position = {30, 0, 10.0 * lane}});
    for (int i = 0; i < scripted_clients; ++i) {
      RangePlayer& player = join(next_pawn(), 0.04 + 0.05 * i);
      pawns_.push_back(player.pawn);
      player.frame_s = step_s;
    }
    game.hidden = EntityId{};
    game.on_world_step = [this](World& world) { change_something(world); };
    Random outages({seed, 1});
    std::vector<std::pair<double, double>> cuts_s;
    for (int i = 0; i < 2 * scripted_clients; ++i) {
      const double start_s = 2.5 + 1.5 * (i % 2) + outages.uniform();
      cuts_s.emplace_back(start_s, start_s + 0.1 + 0.4 * outages.uniform());
    }
    for (Tick ticked = 0; now_s < 8; play(step_s / 2)) {
      if (std::exchange(ticked, server.tick()) != server.tick()) {
        EXPECT_EQ(server.validate().value_or(Error{}).message, "");
        change_something(server.world());
      }
      for (RangePlayer& player : players) {
        const auto is_cut = [&](int i) { return now_s > cuts_s[i].first && now_s < cuts_s[i].second; };
        player.up.loss = late && (is_cut(2 * player.id) || is_cut(2 * player.id + 1)) ? 1 : 0;
        player.input = input_for(seed, player.id, player.client.tick() + 1);
        EXPECT_EQ(player.client.validate().value_or(Error{}).message, "");
      }
    }
  }

 private:
  static PawnInput input_for(std::uint64_t seed, ClientId client, Tick tick) {
    if (tick < script_start || tick > script_end) return {};
    Random random({seed, client, static_cast<std::uint64_t>(tick / 3)});
    return {.push = std::round(static_cast<float>(20 * random.uniform())) - 10,
            .weapon = static_cast<std::uint8_t>(random.next() % 3),
            .crouch = random.chance(0.3),
            .trigger = random.chance(0.4)};
  }

  Pawn next_pawn() { return {.position = {0, 0, 10.0 * lanes_used_++}}; }

  void change_something(World& world) {
    if (world.moment().tick < script_start || world.moment().tick > script_end || !rules_.chance(0.3)) return;
    const std::size_t lane = rules_.next() % pawns_.size();
    const EntityId id = pawns_[lane];
    const auto owner = rules_.chance(0.2) ? no_client : static_cast<ClientId>(rules_.next() % scripted_clients);
    const Vec3d place{-5 * rules_.uniform(), rules_.uniform() - 0.5, 10.0 * static_cast<double>(lane)};
    const auto amount = static_cast<std::int32_t>(rules_.next() % 20);
    const std::uint64_t choice = rules_.next() % 12;
    if (choice == 0 && lanes_used_ < lanes) {
      const Pawn pawn = next_pawn();
      pawns_.push_back(world.spawn(0, &pawn, owner));
    }
    if (!world.find(id)) return;
    switch (choice) {
      case 1:
        world.edit_as<Pawn>(id)->ammunition += amount;
        break;
      case 2:
        world.edit_as<Pawn>(id)->secret = world.edit_as<Pawn>(id)->undescribed = amount + 1000 * ++edits_;
        break;
      case 3:
        world.edit_as<Pawn>(id)->velocity.y += static_cast<float>(place.y);
        break;
      case 4:
        world.change_as<Pawn>(id, amount, [](Pawn& pawn, std::int32_t most) {
          pawn.velocity = pawn.velocity * -0.5F;
          pawn.ammunition = std::min(pawn.ammunition, 980 + most);
        });
        break;
      case 5:
        world.edit_as<Pawn>(id)->position = place;
        world.teleport(id);
        break;
      case 6:
        world.respawn(id, Pawn{.position = place});
        break;
      case 7:
        if (rules_.chance(0.4)) world.remove(id);
        break;
      case 8:
        game.hidden = id;
        break;
      default:
        world.set_owner(id, owner);
    }
  }

  Random rules_;
  std::vector<EntityId> pawns_;  ///< By lane.
  int lanes_used_ = 0, edits_ = 0;
};

void expect_same_world(World& late, World& on_time) {
  ASSERT_EQ(late.entities().size(), on_time.entities().size());
  for (const EntityView& expected : on_time.entities()) {
    const EntityView found = late.find(expected.id).value();
    const Pawn &a = found.as<Pawn>(), &b = expected.as<Pawn>();
    EXPECT_EQ(std::tie(found.owner, found.teleports), std::tie(expected.owner, expected.teleports));
    EXPECT_EQ(std::tie(a.ammunition, a.steps, a.secret, a.undescribed, a.crouched, a.push),
              std::tie(b.ammunition, b.steps, b.secret, b.undescribed, b.crouched, b.push));
    EXPECT_LT(length(a.position - b.position) + length(a.velocity - b.velocity), 1e-3);
  }
}

class LateInputs : public ::testing::TestWithParam<Policy> {};

TEST_P(LateInputs, EndAsTheyWouldHaveOnTime) {
  std::size_t compared_hits = 0, refusals = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    ScriptedMatch on_time(GetParam(), seed, false), late(GetParam(), seed, true);
    expect_same_world(late.server.world(), on_time.server.world());
    for (const RangePlayer& player : late.players) {
      EXPECT_EQ(late.server.statistics(player.id).lost_inputs, 0);
      EXPECT_GT(late.server.statistics(player.id).late_inputs, on_time.server.statistics(player.id).late_inputs + 5);
    }

    std::set<Key> refused;
    for (const FiredRound& expected : on_time.fired) {
      const auto found = std::ranges::find(late.fired, expected.key, &FiredRound::key);
      if (found != late.fired.end()) {
        EXPECT_EQ(std::tie(found->client, found->kind), std::tie(expected.client, expected.kind));
        EXPECT_LT(length(found->origin - expected.origin), 1e-3);
        continue;
      }
      refused.insert(expected.key);
      EXPECT_TRUE(std::ranges::any_of(late.clamps, [&](const Clamp& clamp) {
        return clamp.cause == Clamp::Cause::late && clamp.tick == expected.key.tick &&
               clamp.target == expected.key.entity;
      }));
    }
    EXPECT_EQ(late.fired.size() + refused.size(), on_time.fired.size());

    const auto hits_of = [&](const RangeMatch& match) {
      std::multiset<std::tuple<Key, EntityId, ClientId, Tick>> hits;
      for (const Hit& hit : match.hits) {
        if (!refused.contains(hit.round)) hits.emplace(hit.round, hit.target, hit.client, hit.tick);
      }
      return hits;
    };
    EXPECT_EQ(hits_of(late), hits_of(on_time));
    compared_hits += late.hits.size();
    refusals += refused.size();
  }
  EXPECT_GT(compared_hits, 1000);
  EXPECT_LT(refusals, compared_hits / 10);
}

INSTANTIATE_TEST_SUITE_P(UnderEachPolicy, LateInputs,
                         ::testing::Values(Policy::none, Policy::rewind, Policy::extrapolate, Policy::reconstruct));

/// One shot, whose packets are lost for `outage_s`. Then `change` is made.
struct LateShot : RangeMatch {
  LateShot(double outage_s, const std::function<void(World&, EntityId)>& change) : shooter(join({}, 0.1)) {
    place({.position = {20, 0, 0}});
    play(2);
    shooter.up.loss = 1;
    shooter.input = {.weapon = beam, .fire = 1};
    play(0.1);
    change(server.world(), shooter.pawn);
    play(outage_s - 0.1);
    shooter.up.loss = 0;
    play(1);
  }
  RangePlayer& shooter;
};

TEST(LateShot, CountsAfterItsShootersRemoval) {
  for (const double outage_s : {0.12, 0.6})
    EXPECT_EQ(LateShot(outage_s, [](World& world, EntityId id) { world.remove(id); }).hits.size(), 1);
}

TEST(LateShot, IsRefusedIfItCouldBeAnAnswerToAKillThatRemovedItsShooter) {
  for (const double held_s : {0.06, 0.4}) {
    RangeMatch match;
    RangePlayer &victim = match.join({}, 0.1), &killer = match.join({.position = {20, 0, 0}});
    match.game.on_world_step = [&](World& world) {
      if (!match.hits.empty()) world.remove(victim.pawn);
    };
    match.play(2);
    victim.up.loss = 1;
    victim.input = {.weapon = beam, .fire = 1};
    match.play(0.06);
    killer.input = {.aim = {-1, 0, 0}, .weapon = beam, .fire = 1};
    match.play(held_s);
    victim.up.loss = 0;
    match.play(1);
    EXPECT_EQ(match.hits.size(), held_s < 0.1 ? 2 : 1);
    EXPECT_EQ(std::ranges::count(match.clamps, Clamp::Cause::late, &Clamp::cause), held_s < 0.1 ? 0 : 1);
  }
}

TEST(LateShot, IsPaidForWhateverTheOrderOfATeleportAndAnEdit) {
  std::array order{0, 1, 2};
  do {
    LateShot match(0.3, [&](World& world, EntityId id) {
      for (const int call : order) {
        if (call == 0) world.edit_as<Pawn>(id)->position = {0, 50, 0};
        if (call == 1) world.edit_as<Pawn>(id)->ammunition -= 5;
        if (call == 2) world.teleport(id);
      }
    });
    EXPECT_EQ(match.truth(match.shooter.pawn).ammunition, 994);
    EXPECT_EQ(match.truth(match.shooter.pawn).position, (Vec3d{0, 50, 0}));
  } while (std::ranges::next_permutation(order).found);
}

TEST(Seats, CanBeEndedByTheirOwnHit) {
  for (const bool restarts : {false, true}) {
    Server* server = nullptr;
    RangeMatch match({.on_hit = [&](const Hit& hit, TypeId, const void*) {
      restarts ? server->restart_client(hit.client) : server->remove_client(hit.client);
    }});
    server = &match.server;
    RangePlayer& shooter = match.join({});
    match.place({.position = {20, 0, 0}});
    match.play(1);
    shooter.input.fire = 3;
    match.play(1);
    EXPECT_EQ(match.hits.size(), 3);
    EXPECT_EQ(match.server.world().find(shooter.pawn)->owner, restarts ? shooter.id : no_client);
    EXPECT_FALSE(match.server.validate());
  }
}

TEST(Handover, FromASilentClientCancelsNoHitOfTheNewOne) {
  RangeMatch match;
  RangePlayer &silent = match.join({}, 0.05), &heir = match.join({.position = {0, 0, 20}}, 0.05);
  match.place({.position = {20, 0, 0}});
  match.play(2);
  silent.up.loss = 1;
  match.play(1);
  match.server.world().set_owner(silent.pawn, heir.id);
  match.play(0.2);
  heir.input = {.weapon = beam, .fire = 1};
  match.play(1.5);
  EXPECT_EQ(heir.count(Verdict::predicted), 1);
  EXPECT_EQ(heir.count(Verdict::confirmed), 1);
  EXPECT_EQ(heir.count(Verdict::cancelled), 0);
}

TEST(LateShot, IsPaidForAfterATeleportButNotAfterAReturnFromTheDead) {
  LateShot moved(0.3, [](World& world, EntityId id) {
    world.edit_as<Pawn>(id)->position = {0, 50, 0};
    world.teleport(id);
  });
  EXPECT_EQ(moved.truth(moved.shooter.pawn).ammunition, 999);
  LateShot revived(0.3, [](World& world, EntityId id) {
    world.edit_as<Pawn>(id)->alive = false;
    *world.edit_as<Pawn>(id) = Pawn{};
    world.teleport(id);
  });
  EXPECT_EQ(revived.hits.size(), 1);
  EXPECT_EQ(revived.truth(revived.shooter.pawn).ammunition, 1000);
}

TEST(Handover, HoldsBackTheNewControllersRoundsOnlyUntilTheOldOneLeaves) {
  RangeMatch match;
  RangePlayer &leaver = match.join({}, 0.05), &heir = match.join({.position = {0, 0, 20}}, 0.05);
  match.place({.position = {20, 0, 0}});
  match.play(2);
  leaver.up.loss = 1;
  match.play(0.1);
  match.server.world().set_owner(leaver.pawn, heir.id);
  heir.input = {.weapon = beam, .fire = 1};
  match.play(0.2);
  EXPECT_EQ(match.hits.size(), 0);
  match.server.remove_client(leaver.id);
  match.play(0.05);
  ASSERT_EQ(match.hits.size(), 1);
  EXPECT_EQ(match.hits[0].client, heir.id);
  EXPECT_FALSE(match.server.validate());
}

}  // namespace
}  // namespace fairshot::testing
