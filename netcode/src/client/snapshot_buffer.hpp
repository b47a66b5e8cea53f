#pragma once

#include "client/replicas.hpp"
#include "support/once_log.hpp"

namespace fairshot::detail {

/// Snapshots from their arrival until the next tick, at which they take effect.
class SnapshotBuffer {
 public:
  SnapshotBuffer(Memory memory, OnceLog& log);

  void add(const SnapshotPacket& packet);
  /// `newest` is the newest snapshot that has arrived.
  void apply(SnapshotNumber newest, Replicas& replicas, Vector<FiringEvent>& firings);

  const SequenceWindow& applied() const { return applied_; }
  /// The replicas include every entity that had become relevant by this snapshot.
  SnapshotNumber introduced_through() const { return introduced_through_; }

 private:
  struct Waiting {
    SnapshotNumber number, introduced_through;
    std::size_t offset, size;
  };

  void drop_outdated();

  OnceLog& log_;
  Vector<Waiting> waiting_;
  Vector<std::byte> bytes_;
  SequenceWindow applied_;
  SnapshotNumber introduced_through_ = -1;
};

}  // namespace fairshot::detail
