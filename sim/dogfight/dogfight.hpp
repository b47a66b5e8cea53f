// The air battle: fighters over level ground at z = 0.
#pragma once

#include "dogfight/fighter.hpp"

namespace fairshot::sim {

/// Entity type `i` is `sky().airframes[i]`, and fires round kind `i`.
class Dogfight final : public Battle {
 public:
  Dogfight(const MatchSetup& setup, Options& world);

  const Sky& sky() const { return sky_; }

  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;

 private:
  Sky sky_;
};

}  // namespace fairshot::sim
