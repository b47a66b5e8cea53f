#pragma once

#include "support/storage.hpp"

namespace fairshot::detail {

/// Memory for what a client reads at every tick. Drawing a frame empties the processor's caches, and fetching all of
/// this in one pass is quicker than missing each line in turn. It gives nothing back until it is destroyed.
class FrameMemory final : public std::pmr::memory_resource {
 public:
  explicit FrameMemory(Memory upstream) : arena_(upstream), used_(upstream) {}

  void prefetch() const;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::monotonic_buffer_resource arena_;
  Vector<Bytes> used_;
  std::size_t used_bytes_ = 0;
};

}  // namespace fairshot::detail
