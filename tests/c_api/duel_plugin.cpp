// The tutorial's duel as a C++ plug-in. Its bot is that of examples/c-plugin and of the C# sample, so that all three
// must give the same results.
#include "../../examples/tutorial/duel.hpp"
#include "fairshot/playable_of.hpp"
#include "fairshot/plugin.hpp"

namespace {

class Ace final : public Bot {
 public:
  Ace(Random random, double shots_per_s) : random_(random), shots_per_s_(shots_per_s) {}

  void play(const Client& client, double now_s, void* input) override {
    Controls& controls = *static_cast<Controls*>(input);
    if (now_s >= next_jink_s_) {
      next_jink_s_ = now_s + 0.3 + random_.uniform();
      const std::uint32_t corner = random_.below(4);
      controls.thrust = {corner % 2 == 0 ? 1.0F : -1.0F, corner / 2 == 0 ? 1.0F : -1.0F, 0};
    }
    if (now_s < next_shot_s_) return;

    Vec3d own, nearest;
    for (const Drawn& craft : client.frame()) {
      if (craft.owner == client.id()) own = craft.pose.position;
    }
    for (const Drawn& craft : client.frame()) {
      const Vec3d line = craft.pose.position - own;
      if (length(line) > 0 && (length(nearest) == 0 || length(line) < length(nearest))) nearest = line;
    }
    if (length(nearest) == 0) return;
    controls.aim = Vec3f(nearest * (1 / length(nearest)));
    controls.fire = 1;
    next_shot_s_ = now_s + 1 / shots_per_s_;
  }

 private:
  Random random_;
  double shots_per_s_, next_jink_s_ = 0, next_shot_s_ = 0;
};

class PlayableDuel final : public PlayableOf<Duel> {
 public:
  explicit PlayableDuel(Options& world)
      : PlayableOf(std::make_unique<Duel>()), spacing_m_(world.number("spacing_m", 30, 2, 200)) {}

  std::vector<std::string> vehicles() const override { return {"default"}; }
  std::vector<std::string> bots() const override { return {"ace"}; }
  std::unique_ptr<Bot> make_bot(std::size_t /*bot*/, Options& options, Random random) const override {
    return std::make_unique<Ace>(random, options.number("shots_per_s", 5, 0.1, 10));
  }
  void seat(World& world, const Player& player) override {
    const int column = player.index % 2, row = player.index / 2;
    const Craft craft{.position = player.spawn.value_or(Vec3d{column * spacing_m_, row * spacing_m_, 0})};
    world.spawn(0, &craft, player.client);
  }

 private:
  double spacing_m_;
};

}  // namespace

FAIRSHOT_PLUGIN(games) {
  games.push_back({"duel", [](const MatchSetup&, Options& world) { return std::make_unique<PlayableDuel>(world); }});
}
