#include <deque>

#include "fairshot/shapes.hpp"
#include "skirmish/features/barriers.hpp"
#include "skirmish/features/shield.hpp"
#include "skirmish/features/wallbang.hpp"
#include "watched_skirmish.hpp"

namespace fairshot::testing {
namespace {

using namespace sim;

/// A line must pass this deep through a part, which leaves out how the part moved within the step.
constexpr double graze_m = 0.02;

bool passes_through(const Part& part, const Pose& owner, Vec3d from, Vec3d to) {
  const Pose pose{owner.to_world(part.centre), owner.orientation * part.orientation};
  return static_cast<bool>(through_part(part, -graze_m, Vec3d(pose.to_local(from)), Vec3d(pose.to_local(to))));
}

/// What stood between a hit's muzzle and its victim's true body, in the ticks on both sides of the impact.
struct Protection {
  bool shield = true, barrier = true;
};

Protection protection_from(const Hit& hit, Server& server, const SkirmishRules& rules) {
  Protection held;
  for (const Tick tick : {hit.tick - 1, hit.tick}) {
    const std::span<const EntityView> truth = server.entities_at(tick);
    const auto& victim = std::ranges::find(truth, hit.target, &EntityView::id)->as<Trooper>();
    const Vec3d point = victim.position + (hit.point - hit.target_pose.position);
    held.shield &= victim.shielding && passes_through(shield_part(rules, victim), {victim.position}, hit.from, point);
    held.barrier &= std::ranges::any_of(truth, [&](const EntityView& entity) {
      const std::optional<Wall> wall = barrier_wall(rules, entity);
      return wall &&
             passes_through(Part::box(0, {}, Vec3f(wall->high - wall->low) / 2.0F), {wall->centre()}, hit.from, point);
    });
  }
  return held;
}

TEST_P(WatchedSkirmish, NoHitPassesARaisedShieldAShutDoorOrABarricade) {
  std::deque<Hit> unsettled;
  Share through_shield, through_barrier;
  int on_shields = 0, broken_ticks = 0;
  on_server = [&](Server& server) {
    for (const Hit& hit : server.hits()) {
      if (server.world().find(hit.target)->type != skirmish_type::trooper) continue;
      hit.part_id == trooper_shield ? void(++on_shields) : unsettled.push_back(hit);
    }
    for (; !unsettled.empty() && unsettled.front().tick <= server.final_tick(); unsettled.pop_front()) {
      const Protection held = protection_from(unsettled.front(), server, game.rules());
      through_shield.add(held.shield);
      through_barrier.add(held.barrier);
    }
    broken_ticks += std::ranges::any_of(server.world().entities(), [](const EntityView& entity) {
      return entity.type == skirmish_type::barricade && !entity.as<Barricade>().standing;
    });
  };
  Share agreement;
  count_unprotected(agreement,
                    {harness::Cause::victim_defended, harness::Cause::victim_covered, harness::Cause::target_dead});
  play("doors", 120);
  report("`agreement` in `doors`, where no shield, cover or broken barricade was news to the shooter", agreement);
  expect_agreement(agreement, 0.99);
  report("Hits that passed a shield that was truly up", through_shield);
  report("Hits that passed a door or barricade that was truly there", through_barrier);
  EXPECT_GT(through_shield.all, 500);
  EXPECT_GT(on_shields, 100);
  EXPECT_GT(broken_ticks, 600);
  EXPECT_EQ(through_shield.some, 0);
  EXPECT_EQ(through_barrier.some, 0);
}

TEST_P(WatchedSkirmish, NobodyWalksIntoADoorThatItsScreenShowsShut) {
  Samples depth_m;
  on_frame = [&](const Screen& screen) {
    for (const Drawn& door : screen.all(skirmish_type::door)) {
      const Vec3f local = door.pose.to_local(screen.own.pose.position), half = figures.door.half_size_m;
      const double into_m = half.y + game.figures().torso_radius_m - std::abs(local.y);
      if (door.as<Door>().open <= 0 && std::abs(local.x) < half.x && into_m > -0.05) depth_m.add(std::max(into_m, 0.0));
    }
  };
  play("doors", 60);
  report("Depth of a player in a door that its screen shows shut, m", depth_m);
  EXPECT_GT(depth_m.count(), 500U);
  EXPECT_LT(depth_m.at_share(0.99), 0.01);
}

TEST_P(WatchedSkirmish, AHitThroughAWallIsAsSeenUnlessItsVictimIsTrulyBehindTooMuchWall) {
  Share through_wall, truly_within_reach;
  on_round = [&](const harness::RoundRecord& round, const harness::ShotRow& row) {
    if (!row.contested() || !round.client_shot) return;
    if (wall_between_m(game.map(), round.client_shot->origin, round.first_strike().point) == 0) return;
    through_wall.add(row.agrees());
    if (!round.first_strike().covered) truly_within_reach.add(row.agrees());
  };
  harness::Tally tally;
  for (seed = 1; seed <= 3; ++seed) tally.merge(play("wallbang", 100));
  report("`agreement` through a wall", through_wall);
  report("`agreement` through a wall, where the bullet could truly reach the victim", truly_within_reach);
  expect_agreement(agreement_in(tally), 0.99);
  expect_agreement(truly_within_reach, 0.99);
  // What `protect_cover` refuses keeps this one short of 0.99.
  expect_agreement(through_wall, 0.97);
}

TEST_P(WatchedSkirmish, AHitThroughAFirstVictimIsAsSeen) {
  Share through_victim, unclamped;
  on_round = [&](const harness::RoundRecord& /*round*/, const harness::ShotRow& row) {
    if (!row.contested() || !row.is_further_victim) return;
    through_victim.add(row.agrees());
    if (row.cause != harness::Cause::clamped) unclamped.add(row.agrees());
  };
  client_keys = "bot_options.lines_up = true";
  play("wallbang", 300);
  report("`agreement` through a first victim", through_victim);
  // At 50% loss the server often replaces a view that has a long gap, and either victim's can spoil the second hit.
  expect_agreement(GetParam().loss_percent == 20 ? through_victim : unclamped, 0.97);
  EXPECT_GE(unclamped.value(), 0.99);
}

}  // namespace
}  // namespace fairshot::testing
