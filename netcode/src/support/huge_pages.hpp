#pragma once

#include "support/recycling_memory.hpp"

namespace fairshot::detail {

/// The memory of a server. A large one touches tens of thousands of pages in a tick, and spends a quarter of its time
/// on their addresses. So once it has taken some megabytes, its small blocks are cut from chunks that the system can
/// map as huge pages. They are used again, but go back upstream only at the end.
class HugePageMemory final : public std::pmr::memory_resource {
 public:
  explicit HugePageMemory(Memory upstream) : upstream_(upstream), chunks_(upstream), recycled_(&chunks_, upstream) {}

 private:
  class Chunks final : public std::pmr::memory_resource {
   public:
    explicit Chunks(Memory upstream) : starts_(upstream) {}
    Chunks(const Chunks&) = delete;
    Chunks& operator=(const Chunks&) = delete;
    ~Chunks() override;

    bool holds(const void* block) const;

   private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    Vector<std::byte*> starts_;  ///< In order of address.
    std::span<std::byte> unused_;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Memory upstream_;
  Chunks chunks_;
  RecyclingMemory recycled_;
  std::size_t plain_bytes_ = 0;  ///< Of the small blocks that came straight from upstream.
};

}  // namespace fairshot::detail
