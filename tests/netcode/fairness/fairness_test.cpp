// What the server makes of its clients' hits, on the shooting range.
#include <gmock/gmock.h>

#include "fairshot/flight.hpp"
#include "support/watched_range.hpp"
#include "wire/hit_report.hpp"

namespace fairshot::testing {
namespace {

std::uint64_t count_of(const PlayerFairness& fairness, Disagreement cause) {
  return fairness.reported.disagreements[static_cast<std::size_t>(cause)];
}

TEST(Fairness, CountsAgreedHitsAndTheirGhostDistance) {
  WatchedRange match;
  RangePlayer& shooter = match.join({}, 0.2);
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(2);
  for (int shot = 0; shot < 20; ++shot) match.snap_shot(shooter, target);
  match.snap_shot(shooter, target, {0, 9, 0});
  match.server.world().edit_as<Pawn>(target)->position.y = 0.75;
  match.snap_shot(shooter, target);
  match.play(6);
  const PlayerFairness fairness = match.server.fairness(shooter.id);
  EXPECT_EQ(fairness.rounds, 22);
  EXPECT_EQ(fairness.hits, 21);
  EXPECT_EQ(fairness.reported.contested, 21);
  EXPECT_EQ(fairness.reported.agreed, 21);
  EXPECT_NEAR(fairness.ghost_max_m, 0.75, 0.01);
  EXPECT_NEAR(fairness.ghost_mean_m, 0.75 / 21, 0.002);
  EXPECT_LT(fairness.ghost_p95_m, 0.002);
  EXPECT_EQ(fairness.evidence.violations + fairness.evidence.false_reports + fairness.evidence.held_rounds, 0);
}

TEST(Fairness, LeavesSceneryOutOfTheGhostDistance) {
  struct Crates : ShootingRange {
    Crates()
        : ShootingRange([](Description& game) {
            game.types[0].is_cover = true;
            game.types[0].articulated_radius_m = 0;
          }) {}
  };
  BasicRangeMatch<Crates> match;
  auto& shooter = match.join({}, 0.2);
  match.place({.position = {0, 40, 0}});
  const EntityId enemy = match.join({.position = {40, 0, 0}}).pawn;
  match.play(2);
  for (const Vec3f aim : {Vec3f{0, 1, 0}, Vec3f{0, 1, 0}, Vec3f{1, 0, 0}}) {
    if (aim.x > 0) match.server.world().edit_as<Pawn>(enemy)->position.y = 0.75;
    shooter.input = {.aim = aim, .weapon = beam, .fire = 1};
    match.play(0.5);
  }
  const PlayerFairness fairness = match.server.fairness(shooter.id);
  EXPECT_EQ(fairness.hits, 3);
  EXPECT_NEAR(fairness.ghost_mean_m, 0.75, 0.01);
}

TEST(Fairness, NamesTheCauseOfEachDisagreement) {
  WatchedRange match;
  RangePlayer& shooter = match.join({}, 0.3);
  const EntityId hider = match.place({.position = {40, 0, 0}}), other = match.place({.position = {0, -40, 0}});
  match.play(2);
  match.refuse_for_cover(shooter, hider);
  shooter.up.loss = 1;
  match.snap_shot(shooter, other);
  // The server fires for that press once the link is back.
  shooter.input.aim = {0, 0, 1};
  match.play(1.5);
  shooter.up.loss = 0;
  match.play(2);
  match.server.world().edit_as<Pawn>(other)->alive = false;
  match.snap_shot(shooter, other);
  match.play(7);
  const PlayerFairness fairness = match.server.fairness(shooter.id);
  EXPECT_EQ(fairness.refusals.cover, 1);
  EXPECT_EQ(fairness.reported.contested, 3);
  for (const Disagreement cause : {Disagreement::victim_covered, Disagreement::input_lost, Disagreement::target_dead})
    EXPECT_EQ(count_of(fairness, cause), 1) << disagreement_names[static_cast<std::size_t>(cause)];
  ASSERT_EQ(match.contested.size(), 3);
  EXPECT_EQ(match.contested[0].refused, hider);
  EXPECT_EQ(match.contested[0].seen, hider);
  EXPECT_FALSE(match.contested[0].registered);
}

TEST(Fairness, LeavesOutWhatAShooterFiresAtItsOwnKill) {
  WatchedRange match;
  match.game.damage = 50;
  RangePlayer& shooter = match.join({}, 0.3);
  match.place({.position = {40, 0, 0}});
  match.play(2);
  shooter.input = {.weapon = beam, .trigger = true};
  match.play(8);
  const ReportedHits reported = match.server.fairness(shooter.id).reported;
  EXPECT_EQ(reported.contested, 2);
  EXPECT_EQ(reported.agreed, 2);
  EXPECT_EQ(reported.overkill, shooter.count(Verdict::predicted) - 2);
  EXPECT_GT(reported.overkill, 15);
}

TEST(Fairness, LosesNoReportToHeavyLossOrAnOutage) {
  WatchedRange match({.settings = {.policy = Policy::none}});
  RangePlayer& shooter = match.join({}, 0.2);
  const EntityId target = match.place({.position = {200, -30, 0}, .velocity = {0, 6, 0}});
  match.play(2);
  shooter.up.loss = shooter.down.loss = 0.5;
  Random sway({3});
  shooter.before_frame = [&] { shooter.aim_at(shooter.drawn(target)->pose.position + Vec3d{0, sway.normal() * 2, 0}); };
  shooter.input = {.weapon = beam, .trigger = true};
  match.play(6);
  shooter.input.trigger = false;
  shooter.up.loss = 1;
  match.play(3);
  shooter.up.loss = 0.5;
  match.play(10);
  const auto agreed = static_cast<std::uint64_t>(std::ranges::count(shooter.hits, true, &HitEvent::was_predicted));
  const ReportedHits reported = match.server.fairness(shooter.id).reported;
  EXPECT_EQ(reported.agreed, agreed);
  EXPECT_EQ(reported.contested, shooter.count(Verdict::predicted) + shooter.count(Verdict::confirmed) - agreed);
  EXPECT_GT(reported.contested, 2 * agreed);
  EXPECT_EQ(reported.unreported, 0);
}

/// Changes the report of each packet that the player sends.
void forge_reports(RangePlayer& player, std::function<Bytes()> forge) {
  player.up.tamper = [forge = std::move(forge)](Packet& packet) {
    detail::PacketReader reader;
    detail::InputPacket decoded = *reader.upstream(packet);
    decoded.hit_report = forge();
    detail::PacketBuffer buffer;
    const Bytes forged = encode(decoded, buffer);
    packet.assign(forged.begin(), forged.end());
  };
}

TEST(Fairness, DoesNotTakeSilenceForAgreement) {
  WatchedRange match;
  RangePlayer& shooter = match.join({}, 0.1);
  forge_reports(shooter, [] { return Bytes(); });
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(1);
  match.snap_shot(shooter, target);
  match.play(16);
  EXPECT_EQ(match.server.fairness(shooter.id).reported.unreported, 1);
  EXPECT_EQ(match.server.fairness(shooter.id).reported.contested, 0);
}

TEST(Fairness, GivesARoundOneVerdictWhateverGenerationAClaimNames) {
  WatchedRange match;
  RangePlayer& liar = match.join({}, 0.1);
  const EntityId target = match.place({.position = {40, 0, 0}}), other = match.place({.position = {0, 40, 0}});
  match.play(1);
  match.snap_shot(liar, target);
  match.play(0.2);
  Key round = match.fired.at(0).key;
  ++round.entity.generation;
  detail::HitReportWriter::Buffer buffer{};
  std::uint64_t number = 100;
  forge_reports(liar, [&] {
    detail::HitReportWriter writer(buffer, round.tick);
    writer.add({round, other, true, beam, 0, head_part, round.tick});
    return writer.finish({++number, match.server.tick()});
  });
  match.play(6);
  // Two would share a round's number in a shot log, which would then be refused.
  ASSERT_EQ(match.contested.size(), 1);
  EXPECT_EQ(match.contested[0].registered, target);
  EXPECT_EQ(match.contested[0].seen, other);
}

TEST(Fairness, KeepsAFloodOfClaimsOutOfTheRecords) {
  WatchedRange match({.flight_s = 30, .refusal_save_interval_s = 0});
  RangePlayer& liar = match.join({}, 0.1);
  const EntityId target = match.place({.position = {40, 0, 0}});
  detail::HitReportWriter::Buffer buffer{};
  std::uint64_t number = 0, claims = 0;
  forge_reports(liar, [&] {
    const Tick tick = match.server.tick();
    detail::HitReportWriter writer(buffer, tick);
    for (std::uint8_t i = 0; writer.add({{liar.pawn, tick, i}, target, true, beam, 0, head_part, tick}); ++i) ++claims;
    return writer.finish({++number, tick});
  });
  match.play(20);
  match.server.save_flight();
  match.server.flush_records();
  match.keep_records();
  EXPECT_GT(claims, 20'000);
  EXPECT_LE(match.contested.size(), 1024 + 4 * 21);
  EXPECT_THAT(read_flight(match.files.at(0))->strikes.size(),
              ::testing::AllOf(::testing::Ge(1024), ::testing::Le(1024 + 4 * 21)));
}

TEST(Fairness, ReadsTheNewerOfTwoReportsThatArriveOutOfOrder) {
  WatchedRange match;
  RangePlayer& player = match.join({}, 0.1);
  match.play(1);
  player.up.in_flight.clear();
  detail::HitReportWriter::Buffer buffer{};
  std::uint64_t number = 0;
  // Only the second is impossible, which shows that it was read.
  forge_reports(player, [&] {
    ++number;
    return detail::HitReportWriter(buffer, 0).finish({number, number == 2 ? 1'000'000 : 0});
  });
  while (number < 2) match.play(match.step_s);
  const std::multimap<double, Packet> sent = std::exchange(player.up.in_flight, {});
  for (auto each = sent.rbegin(); each != sent.rend(); ++each)
    match.server.receive(player.id, each->second, match.now_s);
  match.play(0.01);
  EXPECT_EQ(match.server.fairness(player.id).evidence.false_reports, 1);
}

TEST(Fairness, LogsALeaversLastHitUnderItsOwnNameThoughItsSeatIsTaken) {
  WatchedRange match;
  RangePlayer& shooter = match.join({}, 0.1);
  match.server.name_player(shooter.id, "ann");
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(1);
  match.snap_shot(shooter, target);
  match.play(0.5);
  match.server.remove_client(shooter.id);
  match.server.name_player(match.server.add_client(), "bob");
  match.server.update(match.now_s);
  const Bytes rows = match.server.shot_rows(1, false);
  EXPECT_THAT(std::string(reinterpret_cast<const char*>(rows.data()), rows.size()),
              ::testing::HasSubstr(R"(,"seat 0: ann","ann",)"));
}

TEST(Fairness, KeepsItsTotalsThroughARestartAndNotForANewClient) {
  WatchedRange match;
  RangePlayer& shooter = match.join({}, 0.1);
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(1);
  match.snap_shot(shooter, target);
  match.play(0.5);
  match.server.restart_client(shooter.id);
  EXPECT_EQ(match.server.fairness(shooter.id).hits, 1);
  EXPECT_EQ(match.server.fairness(shooter.id).reported.unreported, 1);
  match.play(0.1);
  EXPECT_EQ(match.contested.size(), 1);
  match.server.remove_client(shooter.id);
  EXPECT_EQ(match.server.fairness(match.server.add_client()).hits, 0);
}

TEST(Fairness, ShowsALagSwitchThatIsUsedOnlyToShoot) {
  WatchedRange match;
  RangePlayer& shooter = match.join({}, 0.1);
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(2);
  for (int shot = 0; shot < 3; ++shot) {
    shooter.up.held_until_s = match.now_s + 0.4;
    match.snap_shot(shooter, target);
    match.play(4);
  }
  const PlayerFairness fairness = match.server.fairness(shooter.id);
  EXPECT_EQ(fairness.evidence.held_rounds, 3);
  EXPECT_LT(fairness.evidence.held_inputs, match.server.statistics(shooter.id).applied_inputs / 10);
}

struct Duel {
  std::uint64_t packet_hash = 0;
  std::vector<std::tuple<Key, EntityId, Tick, int>> hits;
  PlayerFairness liar, victim;
};

/// The liar's reports are plausible claims, impossible ones and noise, by turns.
Duel play_duel(bool lies, double flight_s) {
  WatchedRange match({.flight_s = flight_s, .refusal_save_interval_s = 1});
  match.game.damage = 1;
  RangePlayer& liar = match.join({.health = 10'000}, 0.2);
  RangePlayer& victim = match.join({.position = {60, 0, 0}, .health = 10'000}, 0.1);
  Duel duel;
  for (const auto& [player, enemy] : {std::pair(&liar, victim.pawn), std::pair(&victim, liar.pawn)}) {
    player->up.loss = player->down.loss = 0.2;
    player->before_frame = [&match, own = player, target = enemy] {
      if (const Drawn* drawn = own->drawn(target))
        own->aim_at(drawn->pose.position + Vec3d{0, 2 * std::sin(match.now_s), 0});
      own->input.push = std::sin(3 * match.now_s) > 0 ? 20 : -20;
      own->input.trigger = true;
    };
    player->down.tamper = [&duel](const Packet& packet) {
      for (const std::byte each : packet) duel.packet_hash = duel.packet_hash * 31 + std::to_integer<unsigned>(each);
    };
  }
  Random random({7});
  detail::HitReportWriter::Buffer buffer{};
  std::uint64_t number = 0;
  const auto forge = [&] {
    const Tick tick = std::max<Tick>(match.server.tick() - 30, 0);
    const bool is_plausible = ++number < 500;
    detail::HitReportWriter writer(buffer, tick);
    const auto kind = static_cast<RoundKindId>(is_plausible ? 0 : number % 7);
    writer.add({{liar.pawn, tick}, victim.pawn, number % 3 != 0, kind, 0, head_part, tick + 4});
    const Bytes report = writer.finish({number, tick});
    if (!is_plausible && number % 2 == 0) buffer[random.next() % report.size()] = static_cast<std::byte>(random.next());
    return report;
  };
  if (lies) forge_reports(liar, forge);
  match.play(14);
  for (const Hit& hit : match.hits) duel.hits.emplace_back(hit.round, hit.target, hit.tick, hit.part_id);
  duel.liar = match.server.fairness(liar.id), duel.victim = match.server.fairness(victim.id);
  return duel;
}

TEST(Fairness, ALiarChangesNoHitAndNoByteThatTheServerSends) {
  const Duel honest = play_duel(false, 0), lied = play_duel(true, 30);
  EXPECT_GT(honest.hits.size(), 200);
  EXPECT_EQ(lied.hits, honest.hits);
  EXPECT_EQ(lied.packet_hash, honest.packet_hash);
  EXPECT_EQ(honest.liar.evidence.false_reports, 0);
  EXPECT_GT(honest.liar.reported.agreed, honest.liar.reported.contested * 9 / 10);
  // The lies arrived, and changed only the liar's own word.
  EXPECT_LT(lied.liar.reported.agreed, lied.liar.reported.contested * 2 / 3);
  EXPECT_GT(lied.liar.evidence.false_reports, 0);
  EXPECT_EQ(lied.victim.reported.contested, honest.victim.reported.contested);
  EXPECT_EQ(lied.victim.reported.agreed, honest.victim.reported.agreed);
}

TEST(HitReport, ReadsBackWhatFitsAndRefusesWhatIsCutShort) {
  Random random({5});
  for (int trial = 0; trial < 200; ++trial) {
    const auto any = [&](int bits) { return random.next() >> (63 - random.next() % bits); };
    const auto entity = [&] {
      return EntityId{static_cast<std::uint16_t>(any(16)), static_cast<std::uint16_t>(any(16))};
    };
    const auto now = static_cast<Tick>(any(47)) + (1 << 20);
    detail::HitReportWriter::Buffer buffer;
    detail::HitReportWriter writer(buffer, now);
    std::vector<detail::HitClaim> written;
    for (bool fits = true; fits;) {
      detail::HitClaim claim{
          {entity(), now - static_cast<Tick>(any(20)), static_cast<std::uint8_t>(any(8))}, entity(), true};
      claim.tick = claim.round.tick - 1 + static_cast<Tick>(any(12));
      claim.part_id = static_cast<std::uint16_t>(any(16));
      fits = writer.add(claim);
      if (fits) written.push_back(claim);
    }
    const Bytes report = writer.finish({any(47), now});
    ASSERT_LE(report.size(), detail::max_hit_report_bytes);
    detail::Vector<detail::HitClaim> read;
    ASSERT_EQ(detail::read_hit_report(report, read).value().through, now);
    const auto facts = [](const auto& each) { return std::tuple(each.round, each.target, each.tick, each.part_id); };
    ASSERT_FALSE(written.empty());
    ASSERT_TRUE(std::ranges::equal(read, written, {}, facts, facts));
    ASSERT_FALSE(detail::read_hit_report(report.first(report.size() - 1), read));
  }
}

}  // namespace
}  // namespace fairshot::testing
