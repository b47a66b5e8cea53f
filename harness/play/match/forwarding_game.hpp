#pragma once

#include "fairshot/playable_of.hpp"

namespace fairshot::harness {

/// Passes on to another game every call that a match without a recording makes.
class ForwardingGame : public PlayableOf<Playable> {
 public:
  using PlayableOf::PlayableOf;

  std::vector<std::string> vehicles() const override { return game().vehicles(); }
  std::vector<std::string> bots() const override { return game().bots(); }
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override {
    return game().make_bot(bot, options, random);
  }
  void seat(World& world, const Player& player) override { game().seat(world, player); }
  void unseat(World& world, ClientId client) override { game().unseat(world, client); }
  PlayerRecord player_record(ClientId client) const override { return game().player_record(client); }
  double fair_distance_m() const override { return game().fair_distance_m(); }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    return game().outcome(hit, type, state);
  }
};

}  // namespace fairshot::harness
