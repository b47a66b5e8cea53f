// Who plays one seed of a match, and their games and bots.
#pragma once

#include "play/match/match_spec.hpp"

namespace fairshot::harness {

struct Entrant {
  const ClientGroup* group = nullptr;
  std::size_t group_index = 0;
  Player player;  ///< With no seat yet.
};

/// The seed of the game and its bots, which a mirrored pair of seeds shares.
std::uint64_t game_seed(const MatchSpec& spec, std::uint64_t seed);

/// Group by group. This and the two below throw `InputError` for an unknown name or a bad option.
std::vector<Entrant> make_roster(const MatchSpec& spec, const Playable& game, std::uint64_t seed);
std::unique_ptr<Playable> make_match_game(const MatchSpec& spec, std::uint64_t seed);
std::unique_ptr<Bot> make_group_bot(const ClientGroup& group, const Playable& game, Random random);

}  // namespace fairshot::harness
