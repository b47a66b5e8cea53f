#pragma once

#include "fairshot/playable.hpp"
#include "infantry/infantry.hpp"

namespace fairshot::sim {

enum class SoldierBotKind : std::uint8_t { ace, peeker, holder, recorded };
inline constexpr std::array<std::string_view, 4> soldier_bot_names = {"ace", "peeker", "holder", "recorded"};

/// Null for `recorded` if the options give it no motion.
std::unique_ptr<Bot> make_soldier_bot(const Infantry& game, SoldierBotKind kind, Options& options, Random random);

}  // namespace fairshot::sim
