#pragma once

#include "description/scalars.hpp"

namespace fairshot::detail {

/// One scalar on the wire, as a whole number of its field's steps. A 64-bit integer takes two, low half first.
using Lane = std::int32_t;

/// The most lanes that a type's shared fields may have, so that one entity always fits a packet.
inline constexpr std::size_t max_state_lanes = 120;
inline constexpr std::size_t max_input_lanes = 64;
/// The most lanes that a type's texts and lists may have besides.
inline constexpr std::size_t max_item_lanes = 1024;

/// Up to four lanes of one field, which share a flag on the wire.
struct LaneGroup {
  std::uint16_t first = 0, count = 0;
  Role role = Role::none;
  double step = 1;
  bool real = false;
  int difference_bits = 32;  ///< The most that the difference between two of its values takes, with its sign.
};

struct ItemLanes;

/// Turns the fields that everyone sees into lanes and back. Position and orientation come last, because they are
/// predicted from the others, and are followed only by the texts and lists.
class Quantiser {
 public:
  /// The fields must outlive it.
  explicit Quantiser(std::span<const Field> fields);
  explicit Quantiser(const Record& record);

  std::size_t lane_count() const { return lane_count_; }
  std::span<const LaneGroup> groups() const { return groups_; }
  /// The lanes that the groups cover.
  std::size_t number_count() const { return groups_.empty() ? 0 : groups_.back().first + groups_.back().count; }
  const std::vector<ItemLanes>& containers() const { return containers_; }

  /// Clamps each value to its range. NaN counts as zero.
  void quantise(const void* state, Lane* lanes) const;
  /// Clamps too, so that a game never sees a value outside its description. Other fields are left as they are.
  void dequantise(const Lane* lanes, void* state) const;
  /// Actions and sums are not checked: on the wire they are counters.
  bool in_range(const Lane* lanes) const;

 private:
  struct Format {
    std::uint32_t offset;
    Scalar scalar;
    bool angle, is_counter;
    WireRange range;
    double min_steps, max_steps;  ///< The same range, which a real number need not convert.
    double step, steps_per_unit;
    double middle_rad;  ///< An angle is sent within half a turn of this.
  };
  void add(const Field& field);

  std::vector<Format> formats_;  ///< One for each scalar.
  std::size_t lane_count_ = 0;
  std::vector<LaneGroup> groups_;
  std::vector<std::uint32_t> rotation_offsets_;
  std::vector<ItemLanes> containers_;
};

/// A text or a list: a lane for its length, and then its items' lanes, or its bytes four to a lane. Spare lanes are 0.
struct ItemLanes {
  std::size_t count() const {
    const std::size_t capacity = field->items.capacity;
    return 1 + (field->items.is_text ? (capacity + sizeof(Lane) - 1) / sizeof(Lane) : capacity * item.lane_count());
  }
  /// The first lane of an item, or of a text's bytes.
  std::size_t item_at(std::size_t index) const { return first + 1 + index * item.lane_count(); }

  const Field* field;
  std::size_t first;
  Quantiser item;
};

}  // namespace fairshot::detail
