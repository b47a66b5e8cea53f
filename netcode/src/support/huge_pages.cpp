#include "support/huge_pages.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace fairshot::detail {
namespace {

constexpr std::size_t huge_page_bytes = 2 << 20, chunk_bytes = 8 * huge_page_bytes;
constexpr std::size_t largest_cut_bytes = 64 << 10;
/// A small match fits the processor's table of pages, and would waste most of a chunk.
constexpr std::size_t most_plain_bytes = 16 << 20;

/// It is only advice, which a system without huge pages refuses. A chunk is not aligned, because that would waste more
/// than its two ends lose.
void advise_huge_pages([[maybe_unused]] void* chunk) {
#ifdef __linux__
  std::size_t bytes = chunk_bytes;
  std::align(huge_page_bytes, huge_page_bytes, chunk, bytes);
  madvise(chunk, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
#endif
}

bool is_cut(std::size_t bytes, std::size_t alignment) {
  return bytes <= largest_cut_bytes && alignment <= RecyclingMemory::alignment;
}

/// Up to a sixteenth more, so that there are few sizes to keep blocks for.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max(std::bit_floor(bytes) / 16, RecyclingMemory::alignment);
  return std::max((bytes + step - 1) / step * step, step);
}

}  // namespace

HugePageMemory::Chunks::~Chunks() {
  for (std::byte* start : starts_) starts_.get_allocator().deallocate_bytes(start, chunk_bytes);
}

bool HugePageMemory::Chunks::holds(const void* block) const {
  const auto after = std::ranges::upper_bound(starts_, static_cast<const std::byte*>(block), std::less<>());
  return after != starts_.begin() && std::less<const void*>()(block, after[-1] + chunk_bytes);
}

void* HugePageMemory::Chunks::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  if (bytes > unused_.size()) {
    starts_.reserve(std::bit_ceil(starts_.size() + 1));
    auto* start = static_cast<std::byte*>(starts_.get_allocator().allocate_bytes(chunk_bytes));
    starts_.insert(std::ranges::upper_bound(starts_, start, std::less<>()), start);
    unused_ = {start, chunk_bytes};
    advise_huge_pages(start);
  }
  return std::exchange(unused_, unused_.subspan(bytes)).data();
}

void* HugePageMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (!is_cut(bytes, alignment)) return upstream_->allocate(bytes, alignment);
  if (plain_bytes_ >= most_plain_bytes) return recycled_.allocate(size_class(bytes), alignment);
  void* block = upstream_->allocate(bytes, alignment);
  plain_bytes_ += bytes;
  return block;
}

void HugePageMemory::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  if (chunks_.holds(block)) return recycled_.deallocate(block, size_class(bytes), alignment);
  if (is_cut(bytes, alignment)) plain_bytes_ -= bytes;
  upstream_->deallocate(block, bytes, alignment);
}

}  // namespace fairshot::detail
