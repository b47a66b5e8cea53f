// The public harness API on a toy game: each planted mistake is named, and the sound game passes.
#include <gtest/gtest.h>

#include "fairshot/harness.hpp"
#include "support/toy_game.hpp"

namespace fairshot::harness {
namespace {

using testing::mistake_tick;
using testing::Toy;
using testing::toy_game;

Verification verify_toy(const std::string& mistake) {
  return verify(toy_game(), {.sets = {"world.mistake=" + mistake, "duration_s=1", "clients.group1.count=2"}});
}

TEST(Verify, PassesASoundGameWhateverItsPaddingHolds) {
  const Verification result = verify_toy("none");
  EXPECT_TRUE(result.passed()) << result;
  EXPECT_GT(result.steps, 2 * 180U);
  EXPECT_GT(result.hits, 10U);
  // On this link, most rounds are fired by inputs that come late.
  EXPECT_GE(result.rounds, result.hits);
  EXPECT_LE(result.rounds, result.steps / 6);  // The gun cools for 6 ticks.
  EXPECT_TRUE(result.unseen_types.empty());
}

TEST(Verify, PassesAGameThatPausesAndSlows) {
  const Verification result = verify_toy("short-pause");
  EXPECT_TRUE(result.passed()) << result;
  EXPECT_GT(result.hits, 10U);
}

struct Planted {
  std::string mistake, check, type, field;
  std::optional<Tick> tick;
  std::optional<std::size_t> offset;
  friend std::ostream& operator<<(std::ostream& out, const Planted& planted) { return out << planted.mistake; }
};

class VerifyMistake : public ::testing::TestWithParam<Planted> {};

TEST_P(VerifyMistake, IsNamed) {
  const Planted& planted = GetParam();
  const Verification result = verify_toy(planted.mistake);
  ASSERT_FALSE(result.passed());
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& finding) {
    return finding.check == planted.check && finding.type == planted.type && finding.field == planted.field;
  });
  ASSERT_NE(found, result.findings.end()) << result;
  EXPECT_EQ(found->offset, planted.offset) << result;
  // A client runs ahead of the server, and may be the first to be caught.
  EXPECT_NEAR(found->tick, planted.tick.value_or(found->tick), 10) << result;
  if (planted.check == "hidden-state") {
    EXPECT_EQ(result.findings.size(), 1U) << result;
  }
  // These two bring others with them: the server refuses its clients, and a NaN spreads to aims and rounds.
  if (planted.check == "description" || planted.check == "not-finite") return;
  for (const Finding& finding : result.findings) EXPECT_EQ(finding.check, planted.check) << result;
}

const Planted planted_mistakes[] = {
    {"omit-heat", "undescribed", "toy", "", {}, offsetof(Toy, heat)},
    {"omit-health", "undescribed", "toy", "", {}, offsetof(Toy, health)},
    {"omit-odometer", "undescribed", "toy", "", 1, offsetof(Toy, odometer)},
    {"omit-arm", "undescribed", "toy", "", 1, offsetof(Toy, arm_rad)},
    {"omit-push", "undescribed", "toy", "", {}, offsetof(Toy, push)},
    {"omit-age", "undescribed", "toy", "", 2, offsetof(Toy, age)},
    {"omit-input", "undescribed", "input", "", {}, offsetof(testing::ToyInput, push)},
    {"counter", "hidden-state", "toy", "position", mistake_tick},
    {"global", "hidden-state", "toy", "position", mistake_tick},
    {"batch", "batch", "toy", "position", mistake_tick},
    {"reason", "reason", "toy", "position", mistake_tick},
    {"quiet-replay", "reason", "toy", "rounds"},
    {"member", "instance", "toy", "position", mistake_tick},
    {"server-field", "audience", "toy", "position", mistake_tick},
    {"private-hull", "audience", "toy", "arm", 1},
    {"range", "range", "toy", "velocity", mistake_tick},
    {"not-a-number", "not-finite", "toy", "velocity", mistake_tick},
    {"input-range", "range", "input", "push"},
    {"long-arm", "hull", "toy", "part 7", mistake_tick},
    {"no-radius", "hull", "toy", "part 7", 1},
    {"hull-member", "instance", "toy", "part 7", mistake_tick},
    {"bad-round", "round", "toy", "rounds"},
    {"no-target", "round", "pellet", "target"},
    {"buried-blast", "round", "pellet", "origin"},
    {"still-swing", "round", "pellet", "velocity_mps"},
    {"no-surface", "surface", "pellet", "penetration_m"},
    {"bad-normal", "surface", "", "surface_at"},
    {"shield-layer", "hull", "toy", "part 0", mistake_tick},
    {"flight-batch", "batch", "pellet", ""},
    {"door", "instance", "pellet", ""},
    {"jump", "teleport", "toy", "position", mistake_tick},
    {"wrap", "teleport", "toy", "position", mistake_tick},
    {"stop-jump", "teleport", "toy", "position"},
    {"dice", "unrepeatable", "toy", "position", mistake_tick},
    {"descriptions", "description", "", ""},
    {"omit-signature", "undescribed", "notes", "", {}, offsetof(testing::ToyNote, signature)},
    {"bot-message", "message", "notes", ""},
    {"server-message", "message", "channel 1", ""},
    {"endless-pause", "exception", "", ""},
    {"no-entity", "idle", "", ""},
    {"throw", "exception", "toy", "", mistake_tick},
};
INSTANTIATE_TEST_SUITE_P(Toy, VerifyMistake, ::testing::ValuesIn(planted_mistakes));

constexpr const char* toy_duel = R"(
name = "duel"
duration_s = 3
seeds = 2
[[clients]]
name = "near"
[[clients]]
name = "far"
link = { rtt_ms = 200 }
)";

TEST(HarnessApi, GivesMetricsByCaseAndGroup) {
  const ScenarioResult result = run_text(
      toy_game(), toy_duel + std::string("[sweep]\n'netcode.input_copies' = [0, 1]\n[limits]\ninputs_applied.min = 1"),
      {.sets = {"clients.far.link.loss=0.5"}, .jobs = 2});
  ASSERT_EQ(result.cases.size(), 2U);
  EXPECT_FALSE(result.passed());
  EXPECT_TRUE(result.at("duel/netcode.input_copies=0").passed()) << result;

  const CaseResult once = result.at("duel/netcode.input_copies=1");
  EXPECT_EQ(once.group("near")["inputs_applied"], 1);
  EXPECT_NEAR(once.group("far")["inputs_applied"], 0.5, 0.1);
  EXPECT_NEAR(once.metrics["inputs_applied"], 0.75, 0.05);
  EXPECT_TRUE(std::isnan(once.metrics["hit_parity"]));
  ASSERT_EQ(once.failures.size(), 1U);
  EXPECT_NE(once.failures[0].find("inputs_applied (all) is 0.7"), std::string::npos) << once;

  EXPECT_THROW(once.metrics["scoer"], std::runtime_error);
  EXPECT_THROW(once.group("middle"), std::runtime_error);
  EXPECT_THROW(result.at("duel"), std::runtime_error);
  EXPECT_THROW(result.only(), std::runtime_error);
}

TEST(HarnessApi, ThrowsForBadInputAndFailsACaseThatThrows) {
  EXPECT_THROW(run_text(toy_game(), "duraton_s = 1"), std::runtime_error);
  EXPECT_THROW(run_file(toy_game(), "absent.toml"), std::runtime_error);
  EXPECT_THROW(run_text(toy_game(), toy_duel, {.seeds = 0}), std::runtime_error);
  EXPECT_THROW(verify_toy("no-position"), std::runtime_error);
  const CaseResult thrown = run_text(toy_game(), toy_duel, {.sets = {"world.mistake=throw"}}).only();
  EXPECT_EQ(thrown.failures, std::vector<std::string>{"seed 1 could not be played: the engine seized"});
}

using CorrectionsBySeat = std::map<ClientId, std::uint64_t>;

/// The server never touches a toy here, so only a wrong prediction is corrected.
class CorrectionCounter final : public testing::ToyGame {
 public:
  CorrectionCounter(Options& world, CorrectionsBySeat& corrections) : ToyGame(world), corrections_(corrections) {}

  void step_world(World& /*world*/) override {}
  std::uint8_t apply_hit(World& /*world*/, const Hit& /*hit*/, const void* /*state*/) override { return 0; }
  std::unique_ptr<Bot> make_bot(std::size_t /*bot*/, Options& /*options*/, Random /*random*/) const override {
    struct CountingBot final : Bot {
      explicit CountingBot(CorrectionsBySeat& by_seat) : corrections(by_seat) {}
      void play(const Client& client, double now_s, void* input) override {
        corrections[client.id()] = client.statistics().corrections;
        ace.play(client, now_s, input);
      }
      CorrectionsBySeat& corrections;
      testing::ToyBot ace{4, 0};
    };
    return std::make_unique<CountingBot>(corrections_);
  }

 private:
  CorrectionsBySeat& corrections_;
};

TEST(FloatNoise, IsCorrectedTwiceASecondAndKeepsTheScore) {
  CorrectionsBySeat corrections;
  const GameMaker counted{"toy", [&](const MatchSetup&, Options& world) {
                            return std::make_unique<CorrectionCounter>(world, corrections);
                          }};
  const auto play = [&](const std::string& ulps) {
    const PlayOptions options{.sets = {"clients.far.float_noise_ulps=" + ulps, "duration_s=8"}, .seeds = 1};
    MetricValues metrics = run_text(counted, toy_duel, options).only().metrics;
    RecordProperty("corrections_with_" + ulps, std::to_string(corrections[1]));
    return metrics;
  };
  const MetricValues exact = play("0");
  const CorrectionsBySeat exact_corrections = corrections;
  const MetricValues noisy = play("1");
  EXPECT_LT(exact_corrections.at(1), 10U);
  // In about 10 s, or 300 snapshots.
  EXPECT_GT(corrections[1], exact_corrections.at(1) + 12);
  EXPECT_LT(corrections[1], 40U);
  EXPECT_LT(noisy["down_kbps"], 1.1 * exact["down_kbps"]);
  EXPECT_EQ(corrections[0], exact_corrections.at(0));
  EXPECT_GT(exact["contested"], 50);
  EXPECT_NEAR(noisy["score"], exact["score"], 1);
  EXPECT_EQ(play("1").measured, noisy.measured);
}

}  // namespace
}  // namespace fairshot::harness
