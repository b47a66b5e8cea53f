#pragma once

#include "server/replication/prioritiser.hpp"

namespace fairshot::detail {

/// Chooses and codes the entity records of each client's snapshot.
class SnapshotWriter {
 public:
  SnapshotWriter(const MatchContext& context, const LiveWorld& world, const EntityStore& store);

  /// Quantises the live world, once for all clients. A second call for one number adds only the entities that are new,
  /// since clients may have the others as baselines.
  void capture(SnapshotNumber number, const Connections& connections);
  /// At least one record is written if there is room for it under `max_bytes`. Valid until the next call.
  Bytes write(Connection& client, std::size_t budget_bytes, std::size_t max_bytes);

 private:
  /// A coded state. Clients with the same baseline share it.
  struct Coded {
    SnapshotNumber number = -1;
    std::uint32_t offset = 0, bit_count = 0;
  };
  struct Choice {
    RecordHead head;
    std::uint32_t offset = 0, bit_count = 0;
  };
  /// What the heads of the chosen deltas have in common.
  struct Ages {
    int youngest = 0;  ///< 0 without any.
    bool even = true;
  };

  /// How full the snapshot is, as its records are chosen.
  struct Packing {
    std::size_t bits = 0, room_bits = 0, max_bits = 0;
    Ages ages;
    /// By need: the records that have been taken from the prioritiser, but not yet chosen.
    std::array<std::span<const RecordHead>, all_needs.size()> waiting{};
  };

  Ages choose(const Connection& client, std::size_t budget_bytes, std::size_t max_bytes);
  /// Chooses records of one need while they fit. If it `shares`, it stops at half of the room that is left.
  void fill(const Connection& client, Need need, bool shares, Packing& packing);
  void accept(const RecordHead& head, Ages& ages);
  RecordHead with_baseline(const Connection& client, RecordHead head) const;
  void code_state(Choice& choice);
  /// Returns how many records fit. What is in `out` is whole only if all do.
  std::size_t write_chosen(const Connection& client, Ages ages, std::size_t max_bytes, BitWriter& out) const;
  void write_body(const Connection& client, const Choice& choice, BitWriter& out) const;
  void note_sent(Connection& client, const RecordHead& head) const;

  const MatchContext& context_;
  const EntityStore& store_;
  Prioritiser prioritiser_;
  SnapshotNumber number_ = -1;
  Vector<Coded> coded_;  ///< By the age of the baseline, 0 for none, and then by slot.
  Vector<std::byte> coded_bytes_;
  std::size_t coded_size_ = 0;
  Vector<Choice> choices_;        ///< By slot.
  Vector<std::uint16_t> chosen_;  ///< Slots, most pressing first.
  std::size_t chosen_count_ = 0;
  Vector<std::uint64_t> chosen_bits_;  ///< The same, as a bit for each slot.
  std::array<std::byte, 2 * max_packet_bytes> buffer_{};
};

}  // namespace fairshot::detail
