#include "skirmish/features/jeep.hpp"
#include "skirmish/features/lift.hpp"
#include "skirmish/features/seats.hpp"
#include "watched_skirmish.hpp"

namespace fairshot::testing {
namespace {

using namespace sim;

INSTANTIATE_TEST_SUITE_P(Links, WatchedSkirmish, ::testing::Values(SkirmishLink{200, 20}, SkirmishLink{100, 50}));

TEST_P(WatchedSkirmish, AGunnerStaysInItsSeatAndHitsWhatItSees) {
  Samples off_seat_m, speed_mps;
  const auto is_gunner = [](const Screen& screen) {
    const Drawn* jeep = screen.find(screen.self().parent);
    return screen.self().seat == Seat::gunner && jeep != nullptr && jeep->owner != no_client;
  };
  std::map<ClientId, double> on_foot_s;
  on_frame = [&](const Screen& screen) {
    constexpr double climb_s = 0.6;
    if (screen.self().seat != Seat::gunner) on_foot_s[screen.client.id()] = screen.now_s;
    if (!is_gunner(screen) || screen.now_s - on_foot_s[screen.client.id()] < climb_s) return;
    const Drawn& jeep = *screen.find(screen.self().parent);
    off_seat_m.add(length(screen.own.pose.position - jeep.pose.to_world(figures.jeep.gunner_seat_m)));
    speed_mps.add(length(jeep.as<Jeep>().velocity_mps));
  };
  const Share agreement = agreement_of("jeep", 300, is_gunner);
  report("Gunner's distance from its seat, m", off_seat_m);
  report("Speed of the gunner's jeep, m/s", speed_mps);
  report("`agreement` of a gunner whom another client drives", agreement);
  EXPECT_GT(speed_mps.at_share(0.5), 7);
  EXPECT_LT(off_seat_m.largest(), 0.01);
  expect_agreement(agreement, 0.99);
}

TEST_P(WatchedSkirmish, GettingIntoAJeepShowsAtOnceAndDoesNotJumpWhenConfirmed) {
  struct Entry {
    double at_s;
    Vec3f local;
  };
  std::map<ClientId, Entry> entries;
  Samples jump_m;
  Share undone;
  on_frame = [&](const Screen& screen) {
    const Drawn* jeep = screen.find(screen.self().parent);
    const Vec3f local = jeep != nullptr ? jeep->pose.to_local(screen.own.pose.position) : Vec3f{};
    if (const auto entry = entries.find(screen.client.id()); entry != entries.end()) {
      if (jeep != nullptr)
        jump_m.add(std::max(length(local - entry->second.local) - figures.jeep.climb_mps * frame_s, 0.0));
      entry->second.local = local;
      if (jeep == nullptr || screen.now_s - entry->second.at_s > 1) undone.add(jeep == nullptr), entries.erase(entry);
    }
    for (const EffectEvent& event : screen.client.effects()) {
      if (event.effect.code != skirmish_effect::got_in || event.verdict != Verdict::predicted) continue;
      EXPECT_NE(jeep, nullptr);
      entries[screen.client.id()] = {screen.now_s, local};
    }
  };
  const harness::Tally tally = play("jeep", 120);
  report("Jump in a frame of the second after getting into a jeep, m", jump_m);
  report("Entries that the server undid, because another took the seat", undone);
  EXPECT_GT(undone.all, 30);
  EXPECT_LT(undone.value(), 0.15);
  EXPECT_LT(jump_m.largest(), 0.1);
  EXPECT_LE(harness::find_metric("response_p95_ms")->value(tally), 35);
}

TEST_P(WatchedSkirmish, ARiderHitsWhatItSeesFromAMovingLift) {
  const Share agreement = agreement_of("lift", 150, [](const Screen& screen) {
    const Drawn* lift = screen.find(screen.self().parent);
    return lift != nullptr && length(lift->as<Lift>().velocity_mps) > 1;
  });
  report("`agreement` from a moving lift", agreement);
  expect_agreement(agreement, 0.99);
}

}  // namespace
}  // namespace fairshot::testing
