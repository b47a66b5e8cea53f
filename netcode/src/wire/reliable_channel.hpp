// Records that arrive once and in order, over packets that may not. Each is repeated until it is acknowledged.
#pragma once

#include <map>

#include "support/storage.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// What may wait for one peer's acknowledgement. A server has as much again for its messages.
inline constexpr std::size_t max_queued_bytes = 64 * 1024;

/// Byte strings in a row, each behind its length: one byte below 128, else two.
class RecordList {
 public:
  explicit RecordList(Memory memory) : bytes_(with_room<std::byte>(2048, memory)) {}

  void push(Bytes record);
  void drop_front(std::size_t byte_count);
  void clear() { bytes_.clear(); }
  Bytes bytes() const { return bytes_; }

  /// Takes the first record off `records`. Nothing if it is empty or cut short.
  static std::optional<Bytes> take(Bytes& records);

 private:
  Vector<std::byte> bytes_;
};

class ReliableChannel {
 public:
  explicit ReliableChannel(Memory memory) : unacked_(memory), early_(memory) {}

  /// False if it would bring what waits for an acknowledgement up to `room_bytes`.
  bool send(Bytes record, std::size_t room_bytes);
  std::uint64_t sent_count() const { return sent_count_; }
  /// What the next packet carries. When not all that waits fits, packets take turns over it.
  ReliablePart next_part();

  /// False, and ignored, if it claims more than was sent.
  bool acknowledge(std::uint64_t count);
  /// Appends the records that are now in order. False if the part is malformed.
  bool receive(const ReliablePart& part, RecordList& delivered);
  std::uint64_t delivered_count() const { return delivered_count_; }

  std::optional<Error> validate() const;

 private:
  RecordList unacked_;
  std::uint64_t acked_count_ = 0, sent_count_ = 0;
  std::uint64_t turn_ = 0;  ///< The record that the next packet starts with.
  std::size_t turn_offset_ = 0;

  std::pmr::map<std::uint64_t, Vector<std::byte>> early_;
  std::size_t early_bytes_ = 0;
  std::uint64_t delivered_count_ = 0;
};

}  // namespace fairshot::detail
