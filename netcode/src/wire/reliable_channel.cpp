#include "wire/reliable_channel.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// How far past the oldest unacknowledged record a sender goes, and so what a receiver must hold out of order.
constexpr std::size_t in_flight_bytes = 6 * 1024;

}  // namespace

void RecordList::push(Bytes record) {
  if (record.size() >= 128) bytes_.push_back(static_cast<std::byte>(128 | record.size() >> 8));
  bytes_.push_back(static_cast<std::byte>(record.size()));
  bytes_.insert(bytes_.end(), record.begin(), record.end());
}

void RecordList::drop_front(std::size_t byte_count) {
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(byte_count));
}

std::optional<Bytes> RecordList::take(Bytes& records) {
  if (records.empty()) return std::nullopt;
  auto size = std::to_integer<std::size_t>(records[0]);
  const std::size_t header = size < 128 ? 1 : 2;
  if (records.size() < header) return std::nullopt;
  if (header == 2) size = (size & 127) << 8 | std::to_integer<std::size_t>(records[1]);
  if (records.size() < header + size) return std::nullopt;
  const Bytes record = records.subspan(header, size);
  records = records.subspan(header + size);
  return record;
}

bool ReliableChannel::send(Bytes record, std::size_t room_bytes) {
  if (unacked_.bytes().size() + record.size() >= room_bytes) return false;
  unacked_.push(record);
  ++sent_count_;
  return true;
}

ReliablePart ReliableChannel::next_part() {
  const Bytes all = unacked_.bytes();
  if (all.size() <= max_reliable_bytes || turn_offset_ >= std::min(all.size(), in_flight_bytes)) {
    turn_ = acked_count_;
    turn_offset_ = 0;
  }
  const std::uint64_t first = turn_;
  const Bytes room = all.subspan(turn_offset_, std::min(all.size() - turn_offset_, max_reliable_bytes));
  Bytes rest = room;
  while (RecordList::take(rest)) ++turn_;
  turn_offset_ += room.size() - rest.size();
  return {delivered_count_, first, room.first(room.size() - rest.size())};
}

bool ReliableChannel::acknowledge(std::uint64_t count) {
  if (count > sent_count_) return false;
  Bytes rest = unacked_.bytes();
  for (; acked_count_ < count; ++acked_count_) RecordList::take(rest);
  const std::size_t dropped_bytes = unacked_.bytes().size() - rest.size();
  unacked_.drop_front(dropped_bytes);
  turn_ = std::max(turn_, acked_count_);
  turn_offset_ -= std::min(turn_offset_, dropped_bytes);
  return true;
}

bool ReliableChannel::receive(const ReliablePart& part, RecordList& delivered) {
  Bytes rest = part.records;
  for (std::uint64_t number = part.first; const std::optional<Bytes> record = RecordList::take(rest); ++number) {
    if (number == delivered_count_) {
      delivered.push(*record);
      ++delivered_count_;
    } else if (number > delivered_count_ && early_bytes_ < in_flight_bytes &&
               early_.try_emplace(number, record->begin(), record->end()).second) {
      early_bytes_ += record->size() + 1;
    }
  }
  for (auto held = early_.begin(); held != early_.end() && held->first <= delivered_count_; held = early_.erase(held)) {
    early_bytes_ -= held->second.size() + 1;
    if (held->first < delivered_count_) continue;
    delivered.push(held->second);
    ++delivered_count_;
  }
  return rest.empty();
}

std::optional<Error> ReliableChannel::validate() const {
  FAIRSHOT_INVARIANT(acked_count_ <= turn_ && turn_ <= sent_count_);
  std::uint64_t number = acked_count_;
  for (Bytes rest = unacked_.bytes(); !rest.empty(); ++number) {
    FAIRSHOT_INVARIANT(number != turn_ || turn_offset_ == unacked_.bytes().size() - rest.size());
    const bool is_whole = RecordList::take(rest).has_value();
    FAIRSHOT_INVARIANT(is_whole);
  }
  FAIRSHOT_INVARIANT(number == sent_count_);
  FAIRSHOT_INVARIANT(early_.empty() ? early_bytes_ == 0 : early_.begin()->first > delivered_count_);
  return std::nullopt;
}

}  // namespace fairshot::detail
