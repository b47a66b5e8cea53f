#pragma once

#include "server/replication/prioritiser.hpp"

namespace fairshot::detail {

/// Chooses and codes the entity records of clients' snapshots. Each worker has one.
class SnapshotWriter {
 public:
  SnapshotWriter(const MatchContext& context, const EntityStore& store, const WorldCapture& capture,
                 const ModelLearner& learner);

  /// At least one record is written if there is room for it under `max_bytes`. Valid until the next call.
  Bytes write(Connection& client, std::size_t budget_bytes, std::size_t max_bytes);
  /// Shows the learner the deltas that were last written.
  void teach(ModelLearner& learner) const;

 private:
  /// A coded state. Clients with the same baseline and model share it.
  struct Coded {
    std::uint32_t capture = 0, key = 0;
    std::uint32_t offset = 0, bit_count = 0;
  };
  struct Choice {
    RecordHead head;
    std::uint16_t candidate = 0;
    std::uint32_t offset = 0, bit_count = 0;
    std::uint32_t model_version = 0;
  };
  /// What the heads of the chosen deltas have in common.
  struct Ages {
    int youngest = 0;  ///< 0 without any.
    bool even = true;
  };

  /// How full the snapshot is, as its records are chosen.
  struct Packing {
    std::size_t bits = 0, room_bits = 0, max_bits = 0;
    std::size_t reserved_bits = 0;  ///< Of the room, for the background.
    Ages ages;
    /// By need: the records that have been taken from the prioritiser, but not yet chosen.
    std::array<std::span<const Prioritiser::Pick>, need_count> waiting{};
  };

  void start_capture();
  Ages choose(Connection& client, std::size_t budget_bytes, std::size_t max_bytes);
  /// Chooses records of one need while they fit. If it `shares`, it stops at half of the room that is left.
  void fill(Connection& client, Need need, bool shares, Packing& packing);
  void accept(const Choice& choice, Ages& ages);
  Choice with_baseline(Connection& client, Prioritiser::Pick pick);
  Coded& coded_for(const RecordHead& head);
  void code_state(Choice& choice);
  /// Returns how many records fit. What is in `out` is whole only if all do.
  std::size_t write_chosen(const Connection& client, Ages ages, std::size_t max_bytes, BitWriter& out) const;
  void write_body(const Connection& client, const Choice& choice, BitWriter& out) const;
  void note_sent(Connection& client, const Choice& choice) const;

  const MatchContext& context_;
  const EntityStore& store_;
  const WorldCapture& capture_;
  const ModelLearner& learner_;
  Prioritiser prioritiser_;
  std::uint32_t serial_ = 0;  ///< Of the capture that the coded states are from.
  Vector<Coded> coded_;       ///< A cache, by a hash of the slot and the age of the baseline.
  Vector<std::byte> coded_bytes_;
  std::size_t coded_size_ = 0;
  Vector<Choice> choices_;        ///< By candidate.
  Vector<std::uint16_t> chosen_;  ///< Candidates, most pressing first.
  SlotSet chosen_slots_;
  Vector<std::uint16_t> candidate_of_;  ///< By slot, for those that are chosen.
  std::array<std::byte, 2 * max_packet_bytes> buffer_{};
};

}  // namespace fairshot::detail
