#include "server/flight/record_pages.hpp"

namespace fairshot::detail {

RecordPages::RecordPages(Memory memory, std::size_t max_bytes, Tick kept_ticks)
    : memory_(memory),
      max_pages_(static_cast<Index>(max_bytes / page_bytes)),
      kept_ticks_(kept_ticks),
      pages_(memory) {}

RecordPages::~RecordPages() {
  for (Index i = begin(); i < end(); ++i) memory_->deallocate(pages_[i].start, page_bytes);
}

RecordPages::Index RecordPages::first_since(Tick tick) const {
  Index first = begin();
  while (first + 1 < end() && pages_[first + 1].first_tick < tick) ++first;
  return first;
}

void RecordPages::start_page() {
  const Index count = end() - begin();
  if (count > 0) pages_[end() - 1].end = next_;
  // So that nothing can fail once there is a page to lose.
  pages_.reserve(static_cast<std::size_t>(max_pages_) + 2);
  if (count == max_pages_ ||
      (count > 1 && begin() < held_from_ && pages_[begin() + 1].first_tick < tick_ - kept_ticks_)) {
    next_ = pages_[begin()].start;
    pages_.drop_before(begin() + 1);
  } else {
    next_ = static_cast<std::byte*>(memory_->allocate(page_bytes));
  }
  limit_ = next_ + page_bytes;
  pages_[pages_.append(1)] = {next_, next_, tick_};
}

}  // namespace fairshot::detail
