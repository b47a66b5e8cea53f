#pragma once

#include <fairshot/playable.hpp>

namespace warehouse {

std::unique_ptr<fairshot::Bot> make_ace(const fairshot::Game& game, fairshot::Options& options,
                                        fairshot::Random random);

}  // namespace warehouse
