#pragma once

#include "fairshot/flight.hpp"
#include "support/sliding_array.hpp"

namespace fairshot::detail {

inline constexpr std::size_t flight_record_head_bytes = 4;

/// Writes a record of a flight recording at `to`, which has room for its head, `fixed` and `rest`.
inline void write_flight_record(std::byte* to, FlightRecord kind, Bytes fixed, Bytes rest) {
  store(to, 0, kind);
  store(to, 2, static_cast<std::uint16_t>(fixed.size() + rest.size()));
  std::ranges::copy(rest, std::ranges::copy(fixed, to + flight_record_head_bytes).out);
}

/// The flight recorder's memory: pages of whole records, as they will be in the file. The oldest page is used again
/// once its time has passed, or when there may be no more.
class RecordPages {
 public:
  using Index = std::int64_t;
  static constexpr std::size_t page_bytes = 32 << 10;

  RecordPages(Memory memory, std::size_t max_bytes, Tick kept_ticks);
  RecordPages(const RecordPages&) = delete;
  RecordPages& operator=(const RecordPages&) = delete;
  ~RecordPages();

  void set_time(Tick tick) { tick_ = tick; }
  /// The pages from this one on are kept for as long as there is memory.
  void hold_from(Index page) { held_from_ = page; }

  template <typename Record>
  void add(FlightRecord kind, const Record& record, Bytes rest = {}) {
    const std::size_t size = flight_record_head_bytes + sizeof record + rest.size();
    if (size > static_cast<std::size_t>(limit_ - next_)) start_page();
    write_flight_record(next_, kind, message_of(record), rest);
    next_ += size;
  }

  Index begin() const { return pages_.begin(); }
  Index end() const { return pages_.end(); }
  /// The first that may have something that was added at `tick` or later.
  Index first_since(Tick tick) const;
  Bytes page(Index index) const { return {pages_[index].start, index + 1 == end() ? next_ : pages_[index].end}; }

 private:
  struct Page {
    std::byte *start = nullptr, *end = nullptr;
    Tick first_tick = 0;
  };

  void start_page();

  Memory memory_;
  Index max_pages_, held_from_ = INT64_MAX;
  Tick kept_ticks_, tick_ = 0;
  SlidingArray<Page> pages_;
  std::byte *next_ = nullptr, *limit_ = nullptr;  ///< In the last page.
};

}  // namespace fairshot::detail
