#pragma once

#include "match/context.hpp"
#include "support/sequence_window.hpp"

namespace fairshot::detail {

/// A state as sent is *at rest* if it had not changed since the one before. It then stands for every later snapshot
/// until the next state, so the server sends it only until it is acknowledged. The mark shares a lane with the lag of
/// the entity's controller.
inline Lane lag_and_rest(int controller_lag_ticks, bool is_at_rest) {
  return 2 * controller_lag_ticks + (is_at_rest ? 1 : 0);
}
inline bool is_at_rest(const Lane* lanes) { return (lanes[controller_lag_lane] & 1) != 0; }

/// Where an extrapolation starts.
struct Origin {
  SnapshotNumber source = -1;  ///< The snapshot that has the state.
  SnapshotNumber number = -1;  ///< The one that it stands for, which is later only for a state at rest.

  friend bool operator==(const Origin&, const Origin&) = default;
};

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

  SnapshotHistory(const MatchContext& context, Memory lane_memory, Memory track_memory);

  void reset(EntityId id, const TypeInfo& type, Capacity capacity);
  /// Makes room for every snapshot now. Otherwise it grows to as many as the entity is sent in.
  void reserve();
  /// Keeps only the newest state, and gives back the memory of the others and of the extrapolations.
  void shrink();
  /// Keeps nothing.
  void release();
  EntityId id() const { return id_; }
  const TypeInfo& type() const { return *type_; }

  /// Copies a snapshot's lanes. It must not be too old to keep.
  void add(SnapshotNumber number, const Lane* lanes);
  /// Whether any of its states since it last shrank was awake.
  bool has_moved() const { return !tracks_.empty(); }
  bool can_shrink() const { return !rows_.empty() || has_moved(); }
  SnapshotNumber newest() const { return numbers_.newest(); }
  /// The state that stands for a snapshot. Null if there is none, or it is too old to keep.
  const Lane* find(SnapshotNumber number) const { return locate(number).lanes; }

  /// What a snapshot says beside the state.
  struct Header {
    SnapshotNumber source = -1;  ///< The snapshot that has the state.
    Lane teleports = 0, controller = 0, controller_lag = 0;
    Lane parent = 0;
    bool is_at_rest = false;
    bool is_asleep = false;  ///< No step would change it, so it is not extrapolated.

    /// Differs between two snapshots that cannot be blended.
    std::int64_t continuity() const { return std::int64_t{parent} << 8 | (teleports & 255); }
  };
  /// Nothing where `find` gives null. A track answers if it can, because the lanes are rarely in the cache.
  std::optional<Header> header(SnapshotNumber number) const {
    if (is_recent(number)) {
      for (const Track& each : tracks_) {
        if (each.header.source == number) return each.header;
      }
    }
    const Row row = locate(number);
    return row.lanes != nullptr ? std::optional(header_of(row)) : std::nullopt;
  }

  /// The state of a snapshot that is here, as it was sent.
  void* dequantise(SnapshotNumber number, void* state) const;
  /// A state that is here and not asleep, carried forward by the game's physics for `ticks`, or for as long as the
  /// settings allow. Valid until the next call.
  const void* extrapolated(Origin origin, Tick ticks);

 private:
  friend class ExtrapolationBatch;
  struct Track {
    SnapshotNumber number = -1;
    Header header;
    std::uint32_t last_use = 0;
    int age = 0;  ///< Of its newest state, in ticks.
  };
  struct Row {
    SnapshotNumber number = -1;
    const Lane* lanes = nullptr;
  };

  bool is_recent(SnapshotNumber number) const { return number > numbers_.newest() - context_.timing.snapshot_history; }
  Row locate(SnapshotNumber number) const {
    return is_recent(number) && numbers_.contains(number) ? Row{number, lanes_of(row_of(number))} : rest_before(number);
  }
  Row rest_before(SnapshotNumber number) const;
  Header header_of(Row row) const;
  static std::size_t place_of(SnapshotNumber number) { return static_cast<std::size_t>(number) % SequenceWindow::size; }
  int row_of(SnapshotNumber number) const { return rows_.empty() ? 0 : rows_[place_of(number)]; }
  std::size_t lane_offset(int row) const { return static_cast<std::size_t>(row) * type_->codec.lane_count(); }
  const Lane* lanes_of(int row) const { return lanes_.data() + lane_offset(row); }
  int take_row();
  void free_row(int row) { lanes_[lane_offset(row)] = std::exchange(free_row_, row); }
  void make_tracks();
  /// One that holds the state of that age, or has least far to go to it.
  Track& track(Origin origin, int age);
  void* state(const Track& track, int age) {
    return states_[static_cast<std::size_t>(&track - tracks_.data()) * capacity_.states +
                   (age & (capacity_.states - 1))];
  }

  const MatchContext& context_;
  const TypeInfo* type_ = nullptr;
  EntityId id_;
  Capacity capacity_;
  SequenceWindow numbers_;
  Vector<Lane> lanes_;  ///< A row for each recent snapshot. The first lane of a free row names the next free one.
  Vector<std::uint8_t> rows_;  ///< By number. Empty while there is only one.
  int free_row_ = -1;
  int floor_row_ = -1;  ///< Of the newest state that is not recent, if that is at rest.
  SnapshotNumber floor_ = -1;
  Vector<Track> tracks_;
  StateArray states_;
  std::uint32_t uses_ = 0;
};

/// Carries many states forward together, ahead of their use, so that the game steps them in batches.
class ExtrapolationBatch {
 public:
  explicit ExtrapolationBatch(const MatchContext& context)
      : context_(context), legs_(context.memory), items_(context.memory) {}

  /// The snapshot must be in the snapshots, which keeps one state a track and has a track for each call.
  void add(SnapshotHistory& snapshots, Origin origin, Tick tick);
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
