#include <gtest/gtest.h>

#include "play/verify/wrapped_game.hpp"
#include "royale/playable/playable_royale.hpp"

namespace fairshot::harness {
namespace {

/// Leaves rubbish in its items' padding, as a compiler may when it copies a struct.
class LitteredRoyale final : public WrappedGame {
 public:
  using WrappedGame::WrappedGame;

  void step_world(World& world) override {
    WrappedGame::step_world(world);
    if (std::exchange(is_littered_, true)) return;
    for (const EntityView& item : world.entities_of(sim::royale_type::item))
      static_cast<std::byte*>(world.edit(item.id))[sizeof(sim::Item) - 1] = std::byte{7};
  }

 private:
  bool is_littered_ = false;
};

TEST(Verify, PassesSleepersWhateverTheirPaddingHolds) {
  const GameMaker maker{"littered", [](const MatchSetup& setup, Options& world) {
                          return std::make_unique<LitteredRoyale>(std::make_unique<sim::PlayableRoyale>(setup, world));
                        }};
  const Verification result =
      verify(maker, {.sets = {"world.map=islet", "world.items=50", "duration_s=1", "clients.group1.count=2"}});
  EXPECT_TRUE(result.passed()) << result;
}

}  // namespace
}  // namespace fairshot::harness
