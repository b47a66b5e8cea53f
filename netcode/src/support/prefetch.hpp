// With a thousand clients, a tick is spent waiting for memory. These ask for it ahead of its use.
#pragma once

#include <hwy/cache_control.h>

#include <span>

namespace fairshot::detail {

inline void prefetch_bytes(const void* start, std::size_t bytes) {
  constexpr std::size_t line_bytes = 64;
  const auto* first = static_cast<const char*>(start);
  for (std::size_t offset = 0; offset < bytes; offset += line_bytes) hwy::Prefetch(first + offset);
  if (bytes > 0) hwy::Prefetch(first + bytes - 1);
}

template <typename T>
void prefetch_object(const T& object) {
  prefetch_bytes(&object, sizeof object);
}

/// Calls `visit` with each element. Before that, it calls `fetch_self` some way ahead, and then `fetch_parts`, which
/// may follow the pointers that the first has fetched.
template <typename T, typename FetchSelf, typename FetchParts, typename Visit>
void for_each_prefetched(std::span<T> list, FetchSelf fetch_self, FetchParts fetch_parts, Visit visit) {
  constexpr std::size_t lead = 2, least_worth_fetching = 24;
  const bool fetches = list.size() >= least_worth_fetching;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (fetches && i + 2 * lead < list.size()) fetch_self(list[i + 2 * lead]);
    if (fetches && i + lead < list.size()) fetch_parts(list[i + lead]);
    visit(list[i]);
  }
}

}  // namespace fairshot::detail
