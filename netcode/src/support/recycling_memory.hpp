#pragma once

#include "support/storage.hpp"

namespace fairshot::detail {

/// Keeps the blocks that are freed, for the next requests of the same size. Entities that come and go, or wake and
/// sleep, ask for only a few sizes, so they soon stop allocating. The standard pools round sizes up, and search all
/// their chunks when one is full.
class RecyclingMemory final : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t alignment = alignof(std::uint64_t);

  explicit RecyclingMemory(Memory upstream) : RecyclingMemory(upstream, upstream) {}
  RecyclingMemory(Memory blocks, Memory own) : upstream_(blocks), sizes_(own) {}
  RecyclingMemory(const RecyclingMemory&) = delete;
  RecyclingMemory& operator=(const RecyclingMemory&) = delete;
  ~RecyclingMemory() override { release_spare(); }

  /// Gives the blocks that it keeps back upstream.
  void release_spare() {
    for (Size& size : sizes_) {
      while (size.free != nullptr) upstream_->deallocate(take(size), size.bytes, alignment);
    }
  }

 private:
  struct Size {
    std::size_t bytes;
    void* free = nullptr;  ///< Each free block starts with the address of the next.
  };

  static void* take(Size& size) { return std::exchange(size.free, load<void*>(size.free, 0)); }
  Size& size_of(std::size_t bytes) {
    bytes = std::max(bytes, sizeof(void*));
    const auto place = std::ranges::lower_bound(sizes_, bytes, {}, &Size::bytes);
    return place != sizes_.end() && place->bytes == bytes ? *place : *sizes_.insert(place, {bytes});
  }

  void* do_allocate(std::size_t bytes, [[maybe_unused]] std::size_t wanted_alignment) override {
    assert(wanted_alignment <= alignment);
    Size& size = size_of(bytes);
    return size.free != nullptr ? take(size) : upstream_->allocate(size.bytes, alignment);
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) override {
    store(block, 0, std::exchange(size_of(bytes).free, block));
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Memory upstream_;
  Vector<Size> sizes_;
};

}  // namespace fairshot::detail
