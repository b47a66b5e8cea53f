#pragma once

#include "play/match/match_spec.hpp"
#include "play/verify/inspector.hpp"

namespace fairshot::harness {

using GameWrapper = std::function<std::unique_ptr<Playable>(std::unique_ptr<Playable>)>;

/// Plays one seed with every instance of its game wrapped.
void play_wrapped(MatchSpec spec, std::uint64_t seed, const GameWrapper& wrap, const std::atomic<bool>* stop = nullptr);

/// Plays the seed again, to see that it repeats, and again with undescribed bytes set back to their initial values
/// before each step. That tells a member from padding, which cannot change how a match goes.
void check_repeats(const MatchSpec& spec, std::uint64_t seed, Inspector& inspector);

}  // namespace fairshot::harness
