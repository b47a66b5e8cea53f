#pragma once

#include "snapshots/item_codec.hpp"
#include "snapshots/state_model.hpp"

namespace fairshot::detail {

/// Codes a state as its differences from a prediction. The prediction uses whole numbers only, so that it is the same
/// on every platform, whatever the game's floats do. The code depends on nothing but the two states and the model, so
/// clients with the same baseline can share it.
class StateCodec {
 public:
  /// The longest code: an escape and a flag for each number, and every text and list full.
  static std::size_t max_bytes(const Quantiser& quantiser) {
    return 6 * (header_lanes + quantiser.number_count()) + (max_container_bits(quantiser) + 7) / 8;
  }

  StateCodec(const Quantiser& quantiser, int tick_hz);

  std::size_t lane_count() const { return lane_count_; }
  const StateLayout& layout() const { return layout_; }
  const StateModel& plain_model() const { return plain_; }
  /// Stands in for a baseline that the client does not have, with no time elapsed.
  static const SentLanes& no_baseline();

  /// A `learned` model is of this type. Without one, the plain one serves.
  void write(BitWriter& out, const Lane* state, const Lane* baseline, Tick elapsed,
             const StateModel* learned = nullptr) const;
  void read(BitReader& in, Lane* state, const Lane* baseline, Tick elapsed, const StateModel* learned = nullptr) const;

 private:
  const StateModel& model(const StateModel* learned, Tick elapsed) const {
    return elapsed == 0 ? whole_ : learned != nullptr ? *learned : plain_;
  }

  Quantiser quantiser_;
  std::size_t lane_count_;
  StateLayout layout_;
  StateModel plain_, whole_;
};

}  // namespace fairshot::detail
