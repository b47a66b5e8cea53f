#include "client/snapshot_buffer.hpp"

namespace fairshot::detail {

SnapshotBuffer::SnapshotBuffer(const Timing& timing, Memory memory, OnceLog& log)
    : timing_(timing),
      log_(log),
      waiting_(with_room<Waiting>(8, memory)),
      bytes_(with_room<std::byte>(4 * max_packet_bytes, memory)) {}

void SnapshotBuffer::add(const SnapshotPacket& packet) {
  if (waiting_.size() >= std::size_t{4} * view_mask_bits) drop_outdated();
  waiting_.push_back({packet.number, packet.introduced, timing_.tick_of(packet.number) - packet.settled_lag,
                      bytes_.size(), packet.entities.size()});
  bytes_.insert(bytes_.end(), packet.entities.begin(), packet.entities.end());
}

// A game that is paused or loading may go on receiving without an update. Snapshots that arrived 64 or more before
// the last are too old for a view to name.
void SnapshotBuffer::drop_outdated() {
  waiting_.erase(waiting_.begin(), waiting_.end() - std::ptrdiff_t{2} * view_mask_bits);
  const std::size_t dropped_bytes = waiting_.front().offset;
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(dropped_bytes));
  for (Waiting& snapshot : waiting_) snapshot.offset -= dropped_bytes;
}

void SnapshotBuffer::apply(SnapshotNumber newest, Replicas& replicas, Vector<FiringEvent>& firings) {
  for (const Waiting& snapshot : waiting_) {
    // A view could not name it.
    if (snapshot.number <= newest - view_mask_bits) continue;
    if (replicas.add_snapshot(snapshot.number, Bytes(bytes_).subspan(snapshot.offset, snapshot.size), firings)) {
      applied_.add(snapshot.number);
      introduced_ = {std::max(introduced_.all, snapshot.introduced.all),
                     std::max(introduced_.foreground, snapshot.introduced.foreground)};
      if (snapshot.introduced.foreground == snapshot.number)
        spawned_through_ = std::max(spawned_through_, snapshot.settled_tick);
    } else {
      log_.say("a snapshot could not be decoded");
    }
  }
  waiting_.clear();
  bytes_.clear();
}

}  // namespace fairshot::detail
