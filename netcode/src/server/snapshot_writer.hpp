#pragma once

#include "server/seat.hpp"

namespace fairshot::detail {

/// Chooses and codes the entity records of each client's snapshot.
class SnapshotWriter {
 public:
  SnapshotWriter(const Rules& rules, Game& game, EntityStore& store);

  /// Quantises the live world, once for all clients.
  void capture(SnapshotNumber number);
  /// At least one record is written if there is room for it under `max_bytes`. Valid until the next call.
  Bytes write(Seat& seat, std::size_t budget_bytes, std::size_t max_bytes);

 private:
  /// A coded state. Clients with the same baseline share it.
  struct Coded {
    SnapshotNumber number = -1;
    std::uint32_t offset = 0, bit_count = 0;
  };
  struct Place {
    Vec3d position;
    Vec3f forward;
  };
  struct Candidate {
    float priority;
    std::uint16_t slot;
    RecordKind kind;
    int baseline_age = 0;
    Coded coded;
  };

  void list_candidates(Seat& seat);
  float weight(const Place* viewer, const Entity& entity) const;
  void choose(const Seat& seat, std::size_t budget_bytes);
  void code_state(const Seat& seat, Candidate& candidate);
  void write_record(const Seat& seat, const Candidate& candidate, int& baseline_age, BitWriter& out);

  const Rules& rules_;
  Game& game_;
  EntityStore& store_;
  SnapshotNumber number_ = -1;
  Vector<Place> places_;
  Vector<Coded> coded_;  ///< By slot, then by the age of the baseline: 0 for none.
  Vector<std::byte> coded_bytes_;
  std::size_t coded_size_ = 0;
  Vector<Candidate> candidates_;
  std::array<std::byte, 2 * max_packet_bytes> buffer_{};
};

}  // namespace fairshot::detail
