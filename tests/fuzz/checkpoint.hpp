// Puts objects that cannot be copied back as they were, far faster than they could be made again. Each block stays an
// allocation of its own, so AddressSanitizer sees as much as ever. It replaces the global `operator new`, so include it
// in one file of a program.
#pragma once

#include <malloc.h>
#include <sanitizer/asan_interface.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <new>
#include <utility>
#include <vector>

namespace fairshot::testing {

/// The heap blocks that one piece of work left, and their bytes. All that later work changes must lie in them.
class Checkpoint {
 public:
  template <typename Work>
  void save(const Work& work) {
    watch(work);
    for (const auto& [block, size] : std::exchange(fresh_, {})) saved_[block].assign(block, block + size);
  }

  template <typename Work>
  void try_and_restore(const Work& work) {
    watch(work);
    for (const auto& [block, size] : std::exchange(fresh_, {})) std::free(block);
    for (const auto& [block, bytes] : saved_) {
      ASAN_UNPOISON_MEMORY_REGION(block, bytes.size());
      std::memcpy(block, bytes.data(), bytes.size());
    }
  }

  static void* note_new(void* block, std::size_t size) {
    if (block == nullptr) throw std::bad_alloc();
    if (Checkpoint* self = std::exchange(watching, nullptr)) {
      self->fresh_[static_cast<std::byte*>(block)] = size;
      watching = self;
    }
    return block;
  }

  static void release(void* block) {
    Checkpoint* self = std::exchange(watching, nullptr);
    if (self == nullptr || !self->keeps(static_cast<std::byte*>(block))) std::free(block);
    watching = self;
  }

 private:
  template <typename Work>
  void watch(const Work& work) {
    watching = this;
    work();
    watching = nullptr;
  }

  /// A saved block is needed again, so it is only made unusable.
  bool keeps(std::byte* deleted) {
    fresh_.erase(deleted);
    const auto found = saved_.find(deleted);
    if (found != saved_.end()) ASAN_POISON_MEMORY_REGION(deleted, found->second.size());
    return found != saved_.end();
  }

  static inline thread_local Checkpoint* watching = nullptr;  ///< Null during its own bookkeeping.
  std::map<std::byte*, std::vector<std::byte>> saved_;
  std::map<std::byte*, std::size_t> fresh_;
};

}  // namespace fairshot::testing

void* operator new(std::size_t size) { return fairshot::testing::Checkpoint::note_new(std::malloc(size), size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return fairshot::testing::Checkpoint::note_new(memalign(static_cast<std::size_t>(alignment), size), size);
}
// A sanitizer's own forms would not call those above.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new[](std::size_t size) { return operator new(size); }
void operator delete(void* block) noexcept { fairshot::testing::Checkpoint::release(block); }
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}
