#pragma once

#include "description/rules.hpp"

namespace fairshot::detail {

/// One entity's states as they were sent, and their extrapolations. The server shares one among all its clients.
class Trail {
 public:
  /// `tracks` is how many snapshots' extrapolations are kept at once.
  Trail(const Rules& rules, std::size_t tracks);

  void reset(EntityId id, const TypeRules& type);
  EntityId id() const { return id_; }
  const TypeRules& type() const { return *type_; }

  /// Where to write a snapshot's lanes.
  Lane* add(SnapshotNumber number);
  /// Null once it has been overwritten.
  const Lane* find(SnapshotNumber number) const {
    return number >= 0 && numbers_[number] == number ? lanes_.data() + lane_offset(number) : nullptr;
  }

  /// A snapshot's state, carried forward by the game's physics for `ticks`, or for as long as the settings allow.
  /// The snapshot must be here. Valid until the next call.
  const void* carried(SnapshotNumber number, Tick ticks);

 private:
  struct Track {
    SnapshotNumber number = -1;
    std::uint64_t last_use = 0;
    StateArray states;
  };
  std::size_t lane_offset(SnapshotNumber number) const {
    return static_cast<std::size_t>(number & (rules_.timing.snapshot_history - 1)) * type_->codec.lane_count();
  }
  Track& track(SnapshotNumber number);

  const Rules& rules_;
  const TypeRules* type_ = nullptr;
  EntityId id_;
  Ring<SnapshotNumber> numbers_;
  Vector<Lane> lanes_;
  Vector<Track> tracks_;
  std::size_t max_tracks_;
  std::uint64_t uses_ = 0;
};

}  // namespace fairshot::detail
