// Maps from 16-bit slots, whose size follows how many are in them and not how high their numbers run.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace fairshot::harness {

/// A flat hash table, which allocates only to grow.
template <typename Value>
class SlotMap {
 public:
  /// A slot that is new gets a default value. The result lasts until the next one is added.
  Value& operator[](std::uint16_t slot) {
    if (2 * values_.size() >= buckets_.size()) grow();
    Bucket& bucket = buckets_[bucket_of(slot)];
    if (bucket.place == vacant) {
      bucket = {slot, static_cast<std::uint16_t>(values_.size())};
      values_.emplace_back();
    }
    return values_[bucket.place];
  }

  /// Null if it was never added.
  const Value* find(std::uint16_t slot) const {
    const std::uint16_t place = buckets_.empty() ? vacant : buckets_[bucket_of(slot)].place;
    return place != vacant ? &values_[place] : nullptr;
  }
  Value* find(std::uint16_t slot) { return const_cast<Value*>(std::as_const(*this).find(slot)); }

  std::span<Value> values() { return values_; }
  std::size_t size() const { return values_.size(); }
  void clear() {
    values_.clear();
    std::ranges::fill(buckets_, Bucket{});
  }

 private:
  static constexpr std::uint16_t vacant = UINT16_MAX;
  struct Bucket {
    std::uint16_t slot = 0, place = vacant;
  };

  /// The one that holds the slot, or the vacant one where it belongs.
  std::size_t bucket_of(std::uint16_t slot) const {
    constexpr std::uint32_t golden_ratio = 0x9e3779b9;
    std::size_t at = slot * golden_ratio >> shift_;
    while (buckets_[at].slot != slot && buckets_[at].place != vacant) at = (at + 1) & (buckets_.size() - 1);
    return at;
  }

  void grow() {
    const std::vector<Bucket> old =
        std::exchange(buckets_, std::vector<Bucket>(std::max<std::size_t>(16, 2 * buckets_.size())));
    shift_ = 32 - std::countr_zero(buckets_.size());
    for (const Bucket& bucket : old) {
      if (bucket.place != vacant) buckets_[bucket_of(bucket.slot)] = bucket;
    }
  }

  std::vector<Bucket> buckets_;
  std::vector<Value> values_;
  int shift_ = 0;
};

}  // namespace fairshot::harness
