// `verify` on a game whose entities read, spawn, push and ride on each other.
#include <gtest/gtest.h>

#include "fairshot/harness.hpp"

namespace fairshot::harness {
namespace {

enum ParkType : TypeId { walker, ball, bomb, bench };

struct ParkThing {
  Vec3d position, local_position;
  Vec3f velocity;
  EntityId parent, other;
  std::int32_t age = 0;
};

struct ParkInput {
  bool awake = false;
};

struct IdleBot final : Bot {
  void play(const Client& /*client*/, double /*now_s*/, void* input) override {
    static_cast<ParkInput*>(input)->awake = true;
  }
};

/// Walkers stand 1 m apart, near a ball and a bench. They throw bombs, kick the ball, blink and ride on it.
class Park final : public Playable {
 public:
  explicit Park(std::string mistake) : mistake_(std::move(mistake)) {
    description_.input = record<ParkInput>({field("awake", &ParkInput::awake)});
    for (const char* name : {"walker", "ball", "bomb", "bench"}) {
      using Thing = ParkThing;
      description_.types.push_back(entity_type<Thing>(
          name,
          {field("position", &Thing::position).as(Role::position),
           field("local", &Thing::local_position).as(Role::local_position),
           field("velocity", &Thing::velocity).as(Role::velocity), field("parent", &Thing::parent).as(Role::parent),
           field("other", &Thing::other), field("age", &Thing::age)},
          {Part::sphere(0, {}, 0.5F)}));
    }
    description_.types[walker].interaction = Interaction::neighbour;
    description_.types[ball].interaction = Interaction::shared;
    description_.types[ball].reach_m = makes("short-reach") ? 1 : 5;
    description_.types[bomb].spawned_by_steps = !makes("unspawnable");
  }
  const Description& description() const override { return description_; }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      auto& thing = item.as<ParkThing>();
      ++thing.age;
      if (type == bomb && thing.age > 10 && !is_quiet("quiet-removal", step)) step.remove(item);
      if (type == ball) thing.velocity = Vec3f(pull_on(step, item));
      if (type == walker && item.input != nullptr) act(step, item);
    }
  }

  std::vector<std::string> vehicles() const override { return {}; }
  std::vector<std::string> bots() const override { return {"idle"}; }
  std::unique_ptr<Bot> make_bot(std::size_t, Options&, Random) const override { return std::make_unique<IdleBot>(); }
  void seat(World& world, const Player& player) override {
    ParkThing thing{.position = {0, 2, 0}};
    if (!bench_) {
      bench_ = world.spawn(bench, &thing);
      world.spawn(ball, &thing);
    }
    thing = {.position = {1.0 * player.index, 0, 0}, .other = bench_};
    world.spawn(walker, &thing, player.client);
  }

 private:
  bool makes(std::string_view mistake) const { return mistake_ == mistake; }
  bool is_quiet(std::string_view mistake, const Step& step) const {
    return makes(mistake) && step.reason == Reason::replay;
  }

  /// It looks further than it reacts.
  static Vec3d pull_on(Step& step, const StepItem& item) {
    Vec3d pull;
    for (const EntityView& other : step.neighbours(item, 30)) {
      const Vec3d way = other.as<ParkThing>().position - item.as<ParkThing>().position;
      if (length(way) < 4) pull += way * 0.01;
    }
    return pull;
  }

  void act(Step& step, const StepItem& item) const {
    auto& self = item.as<ParkThing>();
    EntityId the_ball, a_walker;
    const ParkThing* kept = nullptr;
    double ball_y = 0;
    for (const EntityView& other : step.neighbours(item, 6)) {
      (other.type == ball ? the_ball : a_walker) = other.id;
      if (other.type == ball) kept = &other.as<ParkThing>(), ball_y = kept->position.y;
      if (makes("write")) const_cast<ParkThing&>(other.as<ParkThing>()).age = -1;
    }
    const auto mate = step.find(item, a_walker);
    if (kept != nullptr && makes("kept-pointer")) ball_y = kept->position.y;
    if (mate && !self.parent) self.position.z = 0.01 * (ball_y + mate->as<ParkThing>().position.x);

    const Tick beat = step.tick % 60;
    const ParkThing thrown{.position = self.position};
    if (beat == 5 && !is_quiet("quiet-spawn", step)) step.spawn(item, bomb, &thrown);
    if (beat == 10 && !is_quiet("quiet-push", step)) step.push(item, the_ball, {0.5F, 0, 0});
    if (beat == 15 || beat == 20) {
      self.position.y += beat == 15 ? -8 : 8;
      if (!makes("blink")) step.teleport(item);
    }
    if (beat == 45) {
      self.parent = makes("bench") ? self.other : makes("loop") ? a_walker : the_ball;
      self.local_position = {0, -2, 0};
    }
    if (beat == 58) self.parent = {};
  }

  std::string mistake_;
  Description description_;
  EntityId bench_;
};

Verification verify_park(const std::string& mistake) {
  const GameMaker park{"park", [&](const MatchSetup&, Options&) { return std::make_unique<Park>(mistake); }};
  return verify(park, {.sets = {"duration_s=1", "clients.group1.count=2"}});
}

TEST(VerifyInteractions, PassesASoundGame) {
  const Verification result = verify_park("none");
  EXPECT_TRUE(result.passed()) << result;
  EXPECT_TRUE(result.unseen_types.empty()) << result;
}

TEST(VerifyInteractions, NamesEachPlantedMistakeAndNothingElse) {
  using Named = std::array<std::string, 3>;
  const std::pair<const char*, Named> planted[] = {
      {"short-reach", {"reach", "ball", "velocity"}}, {"unspawnable", {"spawn", "walker", "spawns"}},
      {"bench", {"parent", "walker", "parent"}},      {"loop", {"parent", "walker", "parent"}},
      {"write", {"neighbour", "walker", ""}},         {"kept-pointer", {"neighbour", "walker", "position"}},
      {"blink", {"teleport", "walker", "position"}},  {"quiet-spawn", {"reason", "walker", "spawns"}},
      {"quiet-push", {"reason", "walker", "pushes"}}, {"quiet-removal", {"reason", "bomb", "removals"}},
  };
  for (const auto& [mistake, expected] : planted) {
    const Verification result = verify_park(mistake);
    std::vector<Named> found;
    found.reserve(result.findings.size());
    for (const Finding& finding : result.findings) found.push_back({finding.check, finding.type, finding.field});
    EXPECT_EQ(found, std::vector{expected}) << mistake << ": " << result;
  }
}

}  // namespace
}  // namespace fairshot::harness
