#pragma once

#include "fairshot/jobs.hpp"
#include "session/secure_channel.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// Packets that wait to be sealed or opened together, on the caller's workers. Its memory is fixed.
template <typename Item>
class PacketBatch {
 public:
  PacketBatch(JobSystem* jobs, Memory memory)
      : jobs_(jobs != nullptr && jobs->workers() > 1 ? jobs : nullptr),
        items_(with_room<Item>(jobs_ != nullptr ? shared_packets : packets_a_job, memory)),
        bytes_(items_.capacity() * usual_packet_bytes, memory) {}

  /// Whether it cannot be sure to take another packet.
  bool is_full() const { return items_.size() == items_.capacity() || used_ + max_transport_bytes > bytes_.size(); }
  /// Room for the bytes of the next packet, until the batch is finished.
  std::span<std::byte> take_bytes(std::size_t count) {
    assert(!is_full() && count <= max_transport_bytes);
    return std::span(bytes_).subspan(std::exchange(used_, used_ + count), count);
  }
  void clear() { items_.clear(), used_ = 0; }
  void add(const Item& item) { items_.push_back(item); }

  /// Calls `work(item)` for all at once, then `commit(item)` for each in order, and empties the batch.
  template <typename Work, typename Commit>
  void finish(Work work, Commit commit) {
    if (jobs_ == nullptr || items_.size() < 2 * packets_a_job) {
      for (Item& item : items_) work(item);
    } else {
      auto share = [&](std::size_t job, std::size_t /*worker*/) {
        const std::span rest = std::span(items_).subspan(job * packets_a_job);
        for (Item& item : rest.first(std::min(rest.size(), packets_a_job))) work(item);
      };
      jobs_->run((items_.size() + packets_a_job - 1) / packets_a_job, Job::of(share));
    }
    for (const Item& item : items_) commit(item);
    clear();
  }

 private:
  /// A job of fewer packets would cost more to hand out than it saves.
  static constexpr std::size_t packets_a_job = 32, shared_packets = max_clients, usual_packet_bytes = 512;

  JobSystem* jobs_;
  Vector<Item> items_;
  Vector<std::byte> bytes_;
  std::size_t used_ = 0;
};

}  // namespace fairshot::detail
