#include "fairshot/playback.hpp"
#include "watched_skirmish.hpp"

namespace fairshot::testing {
namespace {

using namespace sim;

TEST_P(WatchedSkirmish, ABriefingArrivesSoonAndHoldsUpNoConfirmation) {
  const auto confirm_ms = [](const harness::Tally& tally) {
    return *harness::find_metric("confirm_p95_ms")->value(tally);
  };
  const double quiet_ms = confirm_ms(play("lift", 40));
  Samples wait_s;
  std::map<ClientId, double> arrived_s;
  on_frame = [&](const Screen& screen) {
    if (std::ranges::count(screen.client.received(), skirmish_channel::briefings, &Message::channel) == 0) return;
    constexpr double reading_s = 0.5;
    if (arrived_s.contains(screen.client.id())) wait_s.add(screen.now_s - arrived_s[screen.client.id()] - reading_s);
    arrived_s[screen.client.id()] = screen.now_s;
  };
  scenario_keys = "world.extra = 'radio'";
  Samples added_ms;
  added_ms.add(confirm_ms(play("lift", 40)) - quiet_ms);
  report("From asking for a message of 20 KB until it arrives, s", wait_s);
  report("What such messages add to `confirm_p95_ms`", added_ms);
  EXPECT_GT(wait_s.count(), 100U);
  EXPECT_LT(wait_s.largest(), GetParam().loss_percent == 20 ? 1.5 : 3);
  EXPECT_LE(added_ms.largest(), 1000.0 / 30);
}

TEST_P(WatchedSkirmish, AKillCamShowsOthersWhereTheKillerDrewThem) {
  std::map<std::tuple<ClientId, Tick, EntityId>, Vec3d> drawn;
  Samples error_m;
  Share shows_death;
  const Skirmish filmed({.feature = Feature::all, .extra = Extra::kill_cam});
  on_frame = [&](const Screen& screen) {
    for (const EntityView& each : screen.client.tick_entities()) {
      if (each.type == skirmish_type::trooper)
        drawn[{screen.client.id(), screen.client.tick(), each.id}] = each.as<Trooper>().position;
    }
    for (const Message& message : screen.client.received()) {
      const Playback playback = *Playback::create(filmed, screen.client, message.bytes);
      shows_death.add(std::ranges::any_of(playback.hits(), [&](const Hit& hit) {
        return hit.target == screen.own.id && hit.outcome == static_cast<std::uint8_t>(Wound::fatal);
      }));
      for (Tick tick = playback.first_tick(); tick <= playback.last_tick(); ++tick) {
        for (const EntityView& each : playback.tick_entities(tick)) {
          const auto seen = drawn.find({playback.viewer(), tick, each.id});
          if (seen != drawn.end() && each.owner != playback.viewer())
            error_m.add(length(each.as<Trooper>().position - seen->second));
        }
      }
    }
  };
  lethal = true;
  scenario_keys = "world.extra = 'kill-cam'";
  play("all", 30);
  report("Distance of a player in a kill-cam from where the killer drew it, m", error_m);
  report("Kill-cams that show the fatal hit", shows_death);
  EXPECT_GT(shows_death.all, 15);
  EXPECT_EQ(shows_death.some, shows_death.all);
  EXPECT_LT(error_m.at_share(0.99), 0.01);
}

TEST_P(WatchedSkirmish, AMouseAimsAsWellAsAnglesDoThroughPausesAndIsNeverCorrected) {
  int corrections = 0, paused_frames = 0;
  const auto hit_rate = [](const harness::Tally& tally) { return *harness::find_metric("hit_rate")->value(tally); };
  client_keys = "frame_hz = 144";
  const double rate_with_angles = hit_rate(play("grenade", 20));
  on_frame = [&](const Screen& screen) {
    corrections += static_cast<int>(screen.client.corrections().size());
    paused_frames += screen.client.time_scale() == 0 ? 1 : 0;
  };
  scenario_keys = "world.extra = 'all'";
  const harness::Tally tally = play("grenade", 20);
  EXPECT_GT(paused_frames, 1000);
  EXPECT_EQ(corrections, 0);
  EXPECT_GT(hit_rate(tally), 0.8 * rate_with_angles);
  EXPECT_EQ(tally.applied_inputs, tally.inputs);
  EXPECT_EQ(tally.violations, 0U);
}

}  // namespace
}  // namespace fairshot::testing
