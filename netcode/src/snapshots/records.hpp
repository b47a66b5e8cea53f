// What both sides keep about the entity records of snapshots.
#pragma once

#include "support/sequence_window.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

enum class RecordKind : std::uint8_t {
  delta,  ///< Against a snapshot that the client has.
  full,
  gone,       ///< Removed, or hidden from this client.
  predicted,  ///< Exact, to reconcile the client's prediction.
};

struct RecordHead {
  std::uint16_t slot = 0;
  RecordKind kind = RecordKind::delta;
  int baseline_age = 0;  ///< In snapshot numbers, for a delta.
};

/// Codes the heads of one snapshot's records, in slot order. A delta of the next slot against the youngest baseline
/// takes two bits. In a large world, where slots lie far apart, their code widens to suit.
class RecordHeads {
 public:
  /// With `even`, each baseline is older than the youngest by an even number.
  RecordHeads(BitWriter& out, int youngest_age, bool even) : youngest_age_(youngest_age), age_shift_(even ? 1 : 0) {
    out.golomb(youngest_age, age_order);
    out.flag(even);
  }
  explicit RecordHeads(BitReader& in) : youngest_age_(in.golomb(age_order)), age_shift_(in.flag() ? 1 : 0) {}

  void write(BitWriter& out, const RecordHead& head) {
    if (head.kind == RecordKind::delta) {
      const auto older = static_cast<std::uint32_t>(head.baseline_age - youngest_age_) >> age_shift_;
      out.golomb(older < escape ? older : older + 1, 0);
    } else {
      write_escape(out, head.kind);
    }
    const auto skipped = static_cast<std::uint32_t>(head.slot - next_slot_);
    out.golomb(skipped, skip_order());
    pass(skipped);
  }
  static void write_end(BitWriter& out) { write_escape(out, RecordKind::delta); }
  static constexpr std::size_t end_bits = 7;

  /// False at the end, or if `in` has failed.
  bool read(BitReader& in, RecordHead& head) {
    const std::uint32_t code = in.golomb(0);
    head = {.kind = code == escape ? static_cast<RecordKind>(in.bits(2)) : RecordKind::delta};
    if (code == escape && head.kind == RecordKind::delta) return false;
    if (head.kind == RecordKind::delta) {
      const std::int64_t age = youngest_age_ + (std::int64_t{code < escape ? code : code - 1} << age_shift_);
      if (age == 0 || age >= SequenceWindow::size) in.fail();
      head.baseline_age = static_cast<int>(age);
    }
    head.slot = static_cast<std::uint16_t>(pass(in.golomb(skip_order())));
    if (next_slot_ > UINT16_MAX + 1) in.fail();
    return !in.failed();
  }

 private:
  static constexpr int age_order = 3;
  /// In place of an age: the kind follows, or the end.
  static constexpr std::uint32_t escape = 6;

  static void write_escape(BitWriter& out, RecordKind kind) {
    out.golomb(escape, 0);
    out.bits(static_cast<std::uint64_t>(kind), 2);
  }

  int skip_order() const { return std::min(std::max(skip_width_eighths_ - 4, 0) / 8, max_golomb_order); }
  /// Returns the slot after those that are skipped.
  std::int64_t pass(std::uint32_t skipped) {
    skip_width_eighths_ += (8 * static_cast<int>(std::bit_width(skipped)) - skip_width_eighths_) >> 2;
    next_slot_ += skipped;
    return next_slot_++;
  }

  std::int64_t youngest_age_;
  int age_shift_;
  std::int64_t next_slot_ = 0;
  int skip_width_eighths_ = 0;  ///< A running mean.
};

/// The snapshots to one client that had a record of one entity.
struct RecordLog {
  SequenceWindow all;
  SequenceWindow
      stateless;  ///< Those whose record was `gone` or `predicted`, and so nothing to draw from or code against.
  /// The newest record that has left the window, if it had a state. An entity at rest may be drawn from it still.
  std::int64_t older = -1;

  void add(std::int64_t number, RecordKind kind) {
    if (const std::int64_t leaving = all.last_up_to(number - SequenceWindow::size); leaving >= 0)
      older = stateless.contains(leaving) ? -1 : leaving;
    all.add(number);
    if (kind == RecordKind::gone || kind == RecordKind::predicted) stateless.add(number);
  }
};

}  // namespace fairshot::detail
