// Each of the soak's checks fails when it should.
#include <gmock/gmock.h>

#include "chat_check.hpp"
#include "convergence.hpp"
#include "fault.hpp"
#include "once.hpp"
#include "watch.hpp"

namespace fairshot::soak {
namespace {

auto faults_with(const std::string& text) { return ::testing::ThrowsMessage<Fault>(::testing::HasSubstr(text)); }

constexpr EntityId mine{0, 1}, theirs{1, 1}, phantom{2, 1};

/// Two entities move a metre a tick. `change` alters what client 0 draws of them.
std::size_t judge_drawn(const std::function<void(Convergence::Places&)>& change) {
  Convergence convergence(20, 30, 10);
  for (Tick tick = 10; tick <= 31; ++tick) {
    const auto x = static_cast<double>(tick);
    Convergence::Places places = {{mine, {{x, 0, 0}, 0}}, {theirs, {{x, 50, 0}, 1}}};
    convergence.add_truth(tick, places);
    change(places);
    if (convergence.covers(tick)) convergence.add_view(0, 0, tick, places);
  }
  return convergence.judge(0.5);
}

TEST(SoakChecks, AKeyMayComeOnlyOnce) {
  Once once("it happened");
  once.add({mine, 5, 0});
  once.add({mine, 5, 1});
  EXPECT_THAT([&] { once.add({mine, 5, 1}); }, faults_with("it happened twice"));
  EXPECT_THAT([&] { once.require({theirs, 5, 0}, "it ended"); }, faults_with("it ended, but never it happened"));
  once.add({mine, 6 + Once::remembered_ticks, 0});
  EXPECT_THAT([&] { once.add({mine, 5, 0}); }, faults_with("long after its time"));
}

TEST(SoakChecks, AKeyOfATickThatIsPlayedAgainMayComeOnceMore) {
  Once once("it happened");
  for (const Tick tick : {4, 5}) once.add({mine, tick, 0});
  once.allow_again_from(5);
  once.add({mine, 5, 0});
  EXPECT_THAT([&] { once.add({mine, 4, 0}); }, faults_with("twice"));
  EXPECT_THAT([&] { once.add({mine, 5, 0}); }, faults_with("twice"));
}

// The queue delays inputs by seconds, so the client's clock runs ahead by as much, and must go back once it drains.
TEST(Soak, EverythingHoldsWhenAChokedLinkHealsAndTheClockGoesBack) {
  const auto watch_choked = [](const std::string& key) {
    const std::string toml =
        "game = 'infantry'\nlethal = false\nseed = 2\nwarmup_s = 0\nduration_s = 32\n"
        "[[clients]]\nlink.rtt_ms = 40\nlink.phases = [{ at_s = 2, for_s = 20, " +
        key + " = 8 }]\n[[clients]]\ncount = 3\n";
    return watch({toml, {.storm_s = 22}});
  };
  EXPECT_GT(watch_choked("rate_kbps").resyncs, 0U);
  // While snapshots still arrive, the bot has targets, and fires in the ticks that it will abandon.
  EXPECT_GT(watch_choked("up.rate_kbps").abandoned_rounds, 0U);
}

TEST(SoakChecks, AViewMayBeDelayedButNotWrong) {
  EXPECT_EQ(judge_drawn([](auto& drawn) { drawn[theirs].position.x -= 4.5; }), 2U);
  EXPECT_THAT([] { judge_drawn([](auto& drawn) { drawn[theirs].position.y += 0.6; }); }, faults_with("0.600 m"));
  EXPECT_THAT([] { judge_drawn([](auto& drawn) { drawn[mine].position.x -= 0.02; }); }, faults_with("its own"));
  EXPECT_THAT([] { judge_drawn([](auto& drawn) { drawn.erase(theirs); }); }, faults_with("lacks entity"));
  EXPECT_THAT([] { judge_drawn([](auto& drawn) { drawn[phantom] = {}; }); }, faults_with("after it went"));
}

TEST(SoakChecks, ALinkThatNeverHealsIsCaught) {
  RandomScenario scenario = random_scenario(0);
  EXPECT_GT(watch(scenario).converged_pairs, 0U);
  scenario.toml += "[[clients]]\nlink.phases = [{ at_s = 2, down.loss = 1 }]\n";
  EXPECT_THROW(watch(scenario), Fault);
}

TEST(SoakChecks, ChatMustComeOnceInOrderAndToEveryone) {
  ChatCheck chat;
  chat.hear(0, 4, false);
  chat.hear(1, 4, false);
  chat.hear(0, 5, true);
  EXPECT_THAT([&] { chat.hear(0, 5, false); }, faults_with("line 5 after line 5"));
  EXPECT_THAT([&] { chat.hear(0, 7, false); }, faults_with("line 7 after line 5"));
  EXPECT_NO_THROW(chat.require_caught_up(0));
  EXPECT_THAT([&] { chat.require_caught_up(1); }, faults_with("has not heard chat line 5"));
}

TEST(SoakChecks, TheSkirmishsExtrasAreAllPlayedThroughAnOutage) {
  const Coverage coverage =
      watch({"game = 'skirmish'\nduration_s = 13\nworld = { feature = 'melee', extra = 'all' }\n"
             "[[clients]]\ncount = 3\nlink.rtt_ms = 100\n"
             "link.phases = [{ at_s = 2, for_s = 1, loss = 1 }]\n"
             "[[clients]]\nbot = 'spectator'\n[[clients]]\nspectator = true\n",
             {.storm_s = 3}});
  EXPECT_GT(coverage.messages, 100U);
  EXPECT_GT(coverage.kill_cams, 0U);
  EXPECT_GT(coverage.paused_frames, 100U);
}

TEST(SoakChecks, NotANumberIsNamed) {
  struct State {
    Vec3d position{0, 0, std::numeric_limits<double>::quiet_NaN()};
  } state;
  const Record type = record<State>({field("position", &State::position)});
  EXPECT_THAT([&] { require_finite(type, &state, "here"); }, faults_with("'position' is not a finite number here"));
}

TEST(SoakChecks, AGrowingHeapIsCaught) {
  EXPECT_NO_THROW(require_flat_memory({.early_heap_bytes = 1000, .late_heap_bytes = 2'001'000}));
  EXPECT_THAT([] { require_flat_memory({.early_heap_bytes = 1000, .late_heap_bytes = 2'001'001}); },
              faults_with("grew"));
}

}  // namespace
}  // namespace fairshot::soak
