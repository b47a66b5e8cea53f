#include <fairshot/plugin.hpp>

#include "toy_game.hpp"

namespace {

/// The regression: cover that stops rounds on the server, and that no client knows of.
constexpr bool has_unseen_wall = false;

class MyGame final : public fairshot::testing::ToyGame {
 public:
  using ToyGame::ToyGame;

  void step_world(fairshot::World& /*world*/) override { is_server_ = true; }
  float cast_world(fairshot::Vec3d /*from*/, fairshot::Vec3d /*to*/) const override {
    return has_unseen_wall && is_server_ ? 0.5F : 1;
  }

 private:
  bool is_server_ = false;
};

}  // namespace

FAIRSHOT_PLUGIN(games) {
  games.push_back({"my-game", [](const fairshot::MatchSetup& /*setup*/, fairshot::Options& world) {
                     return std::make_unique<MyGame>(world);
                   }});
}
