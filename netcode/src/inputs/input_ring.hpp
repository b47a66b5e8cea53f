#pragma once

#include "inputs/input_codec.hpp"

namespace fairshot::detail {

/// The inputs of recent ticks, with room for only the lanes that the game has. Its size is a power of two.
class InputRing {
 public:
  InputRing(const MatchContext& context, std::size_t size)
      : lane_count_(context.input.lane_count()),
        size_(size),
        heads_(context.memory, size),
        lanes_(size * lane_count_, context.memory) {}

  void put(Tick tick, const WireInput& input) {
    heads_[tick] = {input.view, input.press_fraction};
    std::copy_n(input.lanes.data(), lane_count_, lanes_.data() + ring_place(tick, size_) * lane_count_);
  }
  WireInput at(Tick tick) const {
    WireInput input{view(tick), press_fraction(tick)};
    std::copy_n(lanes(tick), lane_count_, input.lanes.data());
    return input;
  }

  const ViewClaim& view(Tick tick) const { return heads_[tick].view; }
  Lane press_fraction(Tick tick) const { return heads_[tick].press_fraction; }
  const Lane* lanes(Tick tick) const { return lanes_.data() + ring_place(tick, size_) * lane_count_; }
  Tick size() const { return static_cast<Tick>(size_); }

 private:
  struct Head {
    ViewClaim view;
    Lane press_fraction = 0;
  };

  std::size_t lane_count_, size_;
  Ring<Head> heads_;
  Vector<Lane> lanes_;
};

}  // namespace fairshot::detail
