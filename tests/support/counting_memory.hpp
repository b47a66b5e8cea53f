#pragma once

#include <memory_resource>

namespace fairshot::testing {

class CountingMemory final : public std::pmr::memory_resource {
 public:
  std::size_t allocations = 0, blocks_held = 0, bytes_held = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    ++allocations, ++blocks_held, bytes_held += bytes;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    --blocks_held, bytes_held -= bytes;
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace fairshot::testing
