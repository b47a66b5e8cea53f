#include "client/frame_memory.hpp"

namespace fairshot::detail {
namespace {

constexpr std::size_t cache_line_bytes = 64;
/// More would push out what was fetched first.
constexpr std::size_t max_prefetched_bytes = 1 << 20;

}  // namespace

void* FrameMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
  auto* block = static_cast<std::byte*>(arena_.allocate(bytes, alignment));
  used_bytes_ += bytes;
  if (used_bytes_ > max_prefetched_bytes) return block;
  const auto address = [](const std::byte* at) { return reinterpret_cast<std::uintptr_t>(at); };
  if (!used_.empty() && address(block) - address(std::to_address(used_.back().end())) < alignment) {
    used_.back() = {used_.back().data(), block + bytes};
  } else {
    used_.emplace_back(block, bytes);
  }
  return block;
}

// Reads, because a processor may ignore a prefetch instruction whose page is not in its TLB.
void FrameMemory::prefetch() const {
  for (const Bytes run : used_) {
    for (std::size_t offset = 0; offset < run.size(); offset += cache_line_bytes) {
      [[maybe_unused]] const std::byte read = *static_cast<const volatile std::byte*>(&run[offset]);
    }
  }
}

}  // namespace fairshot::detail
