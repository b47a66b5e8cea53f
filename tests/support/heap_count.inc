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

#ifdef _WIN32
// Windows frees aligned blocks with a function of their own, so every block is made as one.
static void* allocate(std::size_t bytes, std::size_t alignment) { return _aligned_malloc(bytes, alignment); }
static void deallocate(void* block) { _aligned_free(block); }
static std::size_t size_of(void* /*block*/) { return 0; }  // msvcrt.dll cannot say, so `live_bytes` stays 0.
#else
static void* allocate(std::size_t bytes, std::size_t alignment) { return memalign(alignment, bytes); }
static void deallocate(void* block) { std::free(block); }
static std::size_t size_of(void* block) { return malloc_usable_size(block); }
#endif

static void* counted(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  ++heap_count().allocations;
  heap_count().live_bytes += static_cast<std::int64_t>(size_of(block));
  return block;
}

[[gnu::noinline]] static void release(void* block) {
  heap_count().live_bytes -= static_cast<std::int64_t>(size_of(block));
  deallocate(block);
}

}  // namespace fairshot::testing

void* operator new(std::size_t bytes) {
  return operator new(bytes, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return fairshot::testing::counted(fairshot::testing::allocate(bytes, static_cast<std::size_t>(alignment)));
}
// A sanitizer's own form would not call the one above.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return operator new(bytes); }
void operator delete(void* block) noexcept { fairshot::testing::release(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { fairshot::testing::release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { fairshot::testing::release(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  fairshot::testing::release(block);
}
