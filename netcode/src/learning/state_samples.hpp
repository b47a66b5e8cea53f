#pragma once

#include "fairshot/random.hpp"
#include "learning/sparse_fit.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// A random sample of the deltas that have been sent of one type.
class StateSamples {
 public:
  StateSamples(const StateLayout& layout, Memory memory)
      : number_count_(layout.number_count), lanes_(2 * number_count_ * max_model_samples, memory) {}

  void offer(const Lane* state, const Lane* baseline, Tick elapsed) {
    // Nothing predicts where a teleport ends.
    if (state[teleports_lane] != baseline[teleports_lane]) return;
    const std::size_t place = offered_ < max_model_samples ? offered_ : random_.next() % (offered_ + 1);
    ++offered_, ++fresh_;
    if (place >= max_model_samples) return;
    Lane* const own = lanes_.data() + 2 * number_count_ * place;
    std::copy_n(baseline, number_count_, std::copy_n(state, number_count_, own));
    elapsed_[place] = static_cast<std::int32_t>(elapsed);
  }
  /// Lets later deltas displace those that are here, however many came before.
  void age() { offered_ = std::min(offered_, 4 * max_model_samples), fresh_ = 0; }

  /// How many have been offered since `age`.
  std::size_t fresh() const { return fresh_; }
  std::size_t size() const { return std::min(offered_, max_model_samples); }
  const Lane* state(std::size_t index) const { return lanes_.data() + 2 * number_count_ * index; }
  const Lane* baseline(std::size_t index) const { return state(index) + number_count_; }
  Tick elapsed(std::size_t index) const { return elapsed_[index]; }

 private:
  std::size_t number_count_, offered_ = 0, fresh_ = 0;
  Vector<Lane> lanes_;
  std::array<std::int32_t, max_model_samples> elapsed_{};
  Random random_{1};
};

}  // namespace fairshot::detail
