#pragma once

#include "match/context.hpp"
#include "support/sequence_window.hpp"

namespace fairshot::detail {

/// One entity's states as they were sent, and their extrapolations. The server shares one among all its clients.
class SnapshotHistory {
 public:
  /// How much extrapolation is kept: so many tracks, each the last few states of one snapshot carried forward. What is
  /// no longer kept is worked out again, so this changes no result.
  struct Capacity {
    std::uint16_t tracks = 0;
    std::uint16_t states = 1;  ///< A power of two.
  };

  /// For one viewer. With no delay, a pose needs the newest snapshot and the one that it replaces, each at one age.
  /// With a delay, it needs two ages of the earlier snapshot, its age at the later one, the later one, and the newest.
  static Capacity capacity_to_draw(const TypeInfo& type) {
    return type.max_delay == 0 ? Capacity{2, 1} : Capacity{6, 4};
  }

  SnapshotHistory(const MatchContext& context, Memory track_memory);

  void reset(EntityId id, const TypeInfo& type, Capacity capacity);
  /// Makes room for every snapshot now. Otherwise it grows to as many as the entity is sent in.
  void reserve() { lanes_.reserve(context_.timing.snapshot_history * type_->codec.lane_count()); }
  EntityId id() const { return id_; }
  const TypeInfo& type() const { return *type_; }

  /// Where to write a snapshot's lanes. It must not be too old to keep.
  Lane* add(SnapshotNumber number);
  /// Null once it is too old to keep.
  const Lane* find(SnapshotNumber number) const {
    return is_recent(number) && numbers_.contains(number) ? lanes_.data() + lane_offset(rows_[place_of(number)])
                                                          : nullptr;
  }

  /// What a snapshot says beside the state.
  struct Header {
    Lane teleports = 0, controller = 0, controller_lag = 0;
    Lane parent = 0;

    /// Differs between two snapshots that cannot be blended.
    std::int64_t continuity() const { return std::int64_t{parent} << 8 | (teleports & 255); }
  };
  /// Nothing where `find` gives null. A track answers if it can, because the lanes are rarely in the cache.
  std::optional<Header> header(SnapshotNumber number) const {
    const Lane* lanes = find(number);
    if (lanes == nullptr) return std::nullopt;
    for (const Track& each : tracks_) {
      if (each.number == number) return each.header;
    }
    return header_of(lanes);
  }

  /// A snapshot's state, carried forward by the game's physics for `ticks`, or for as long as the settings allow.
  /// The snapshot must be here. Valid until the next call.
  const void* extrapolated(SnapshotNumber number, Tick ticks);

 private:
  friend class ExtrapolationBatch;
  struct Track {
    SnapshotNumber number = -1;
    Header header;
    std::uint64_t last_use = 0;
    int age = 0;  ///< Of its newest state, in ticks.
  };
  bool is_recent(SnapshotNumber number) const { return number > numbers_.newest() - context_.timing.snapshot_history; }
  Header header_of(const Lane* lanes) const {
    return {lanes[teleports_lane], lanes[controller_lane], lanes[controller_lag_lane],
            type_->parent_lane >= 0 ? lanes[type_->parent_lane] : 0};
  }
  static std::size_t place_of(SnapshotNumber number) { return static_cast<std::size_t>(number) % SequenceWindow::size; }
  std::size_t lane_offset(int row) const { return static_cast<std::size_t>(row) * type_->codec.lane_count(); }
  int take_row();
  /// One that holds the state of that age, or has least far to go to it.
  Track& track(SnapshotNumber number, int age);
  void* state(const Track& track, int age) {
    return states_[static_cast<std::size_t>(&track - tracks_.data()) * kept_states_ + (age & (kept_states_ - 1))];
  }

  const MatchContext& context_;
  const TypeInfo* type_ = nullptr;
  EntityId id_;
  SequenceWindow numbers_;
  Vector<Lane> lanes_;  ///< A row for each recent snapshot. The first lane of a free row names the next free one.
  int free_row_ = -1;
  Vector<Track> tracks_;
  StateArray states_;
  int kept_states_ = 1;
  std::uint64_t uses_ = 0;
  std::array<std::uint8_t, SequenceWindow::size> rows_{};
};

/// Carries many trails forward together, ahead of their use, so that the game steps them in batches.
class ExtrapolationBatch {
 public:
  explicit ExtrapolationBatch(const MatchContext& context)
      : context_(context), legs_(context.memory), items_(context.memory) {}

  /// The snapshot must be in the snapshots, which keeps one state a track and has a track for each call.
  void add(SnapshotHistory& snapshots, SnapshotNumber number, Tick tick);
  /// `tick` is the one that every `add` named.
  void run(Tick tick);
  void reserve(std::size_t count) { legs_.reserve(count), items_.reserve(count); }

 private:
  struct Leg {
    TypeId type;
    Tick first_step;
    EntityId id;
    void* state;
  };

  const MatchContext& context_;
  Vector<Leg> legs_;
  Vector<StepItem> items_;
};

}  // namespace fairshot::detail
