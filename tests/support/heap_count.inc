// Replaces the global `operator new`. The standard library's other forms call these.
#include <malloc.h>

#include <cstdlib>
#include <new>

#include "support/heap_count.hpp"

namespace fairshot::testing {

HeapCount& heap_count() {
  thread_local HeapCount count;
  return count;
}

static void* counted(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  ++heap_count().allocations;
  heap_count().live_bytes += static_cast<std::int64_t>(malloc_usable_size(block));
  return block;
}

[[gnu::noinline]] static void release(void* block) {
  heap_count().live_bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  std::free(block);
}

}  // namespace fairshot::testing

void* operator new(std::size_t bytes) { return fairshot::testing::counted(std::malloc(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return fairshot::testing::counted(memalign(static_cast<std::size_t>(alignment), bytes));
}
// A sanitizer's own form would not call the one above.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return operator new(bytes); }
void operator delete(void* block) noexcept { fairshot::testing::release(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { fairshot::testing::release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { fairshot::testing::release(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  fairshot::testing::release(block);
}
