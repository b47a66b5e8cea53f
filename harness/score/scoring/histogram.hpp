#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace fairshot::harness {

/// Counts of non-negative values in fixed buckets, 64 to each doubling, so that histograms merge exactly in any order
/// and a percentile is within 0.8%. Values below 2^-14 count as 0. Those from 2^24 up, and NaN, fill the last bucket.
class Histogram {
 public:
  static constexpr int bucket_count = 1 + 38 * 64;

  void add(double value);
  /// `bucket` must be below `bucket_count`.
  void add_to_bucket(int bucket, std::uint64_t count);
  void merge(const Histogram& other);

  std::uint64_t count() const { return count_; }
  /// The least value that `share` of the values do not exceed. Absent when there are none.
  std::optional<double> percentile(double share) const;

  /// The counts of the buckets from `first_bucket()` on, with no zero at either end.
  std::span<const std::uint64_t> buckets() const { return buckets_; }
  int first_bucket() const { return first_bucket_; }

  friend bool operator==(const Histogram&, const Histogram&) = default;

 private:
  std::uint64_t count_ = 0;
  int first_bucket_ = 0;
  std::vector<std::uint64_t> buckets_;
};

}  // namespace fairshot::harness
