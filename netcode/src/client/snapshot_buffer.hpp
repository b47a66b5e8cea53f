#pragma once

#include "client/replicas.hpp"
#include "snapshots/introduced.hpp"
#include "support/once_log.hpp"

namespace fairshot::detail {

/// Snapshots from their arrival until the next tick, at which they take effect.
class SnapshotBuffer {
 public:
  SnapshotBuffer(const Timing& timing, Memory memory, OnceLog& log);

  void add(const SnapshotPacket& packet);
  /// `newest` is the newest snapshot that has arrived.
  void apply(SnapshotNumber newest, Replicas& replicas, Vector<FiringEvent>& firings);

  const SequenceWindow& applied() const { return applied_; }
  /// What the replicas include.
  Introduced introduced() const { return introduced_; }
  /// They include every entity that this client's inputs spawned by this tick.
  Tick spawned_through() const { return spawned_through_; }

 private:
  struct Waiting {
    SnapshotNumber number;
    Introduced introduced;
    Tick settled_tick;
    std::size_t offset, size;
  };

  void drop_outdated();

  const Timing& timing_;
  OnceLog& log_;
  Vector<Waiting> waiting_;
  Vector<std::byte> bytes_;
  SequenceWindow applied_;
  Introduced introduced_;
  Tick spawned_through_ = -1;
};

}  // namespace fairshot::detail
