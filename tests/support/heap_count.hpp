// Counts what each thread takes from the global `operator new`. One source of a program includes "heap_count.inc".
#pragma once

#include <cstdint>

namespace fairshot::testing {

struct HeapCount {
  std::int64_t allocations = 0;
  std::int64_t live_bytes = 0;
};

HeapCount& heap_count();

}  // namespace fairshot::testing
