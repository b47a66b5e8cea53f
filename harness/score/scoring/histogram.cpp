#include "score/scoring/histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fairshot::harness {
namespace {

// A bucket is a double's exponent and the first six bits of its mantissa, so no logarithm can round differently on
// another machine.
constexpr int dropped_bits = 52 - 6;
constexpr double least_value = 0x1p-14;
constexpr std::uint64_t least_code = std::bit_cast<std::uint64_t>(least_value) >> dropped_bits;

int bucket_of(double value) {
  if (value < least_value) return 0;
  const std::uint64_t code = std::bit_cast<std::uint64_t>(value) >> dropped_bits;
  return static_cast<int>(std::min<std::uint64_t>(1 + code - least_code, Histogram::bucket_count - 1));
}

double middle_of(int bucket) {
  if (bucket == 0) return 0;
  return std::bit_cast<double>((2 * (least_code + bucket - 1) + 1) << (dropped_bits - 1));
}

}  // namespace

void Histogram::add(double value) {
  const int bucket = bucket_of(value);
  const auto place = static_cast<std::size_t>(bucket - first_bucket_);
  if (place >= buckets_.size()) return add_to_bucket(bucket, 1);
  ++buckets_[place];
  ++count_;
}

void Histogram::add_to_bucket(int bucket, std::uint64_t count) {
  if (count == 0) return;
  if (buckets_.empty()) first_bucket_ = bucket;
  if (bucket < first_bucket_) {
    buckets_.insert(buckets_.begin(), first_bucket_ - bucket, 0);
    first_bucket_ = bucket;
  }
  const auto place = static_cast<std::size_t>(bucket - first_bucket_);
  if (place >= buckets_.size()) buckets_.resize(place + 1);
  buckets_[place] += count;
  count_ += count;
}

void Histogram::merge(const Histogram& other) {
  int bucket = other.first_bucket_;
  for (const std::uint64_t count : other.buckets_) add_to_bucket(bucket++, count);
}

std::optional<double> Histogram::percentile(double share) const {
  if (count_ == 0) return std::nullopt;
  const double rank = std::ceil(share * static_cast<double>(count_));
  std::size_t place = 0;
  for (std::uint64_t so_far = 0; place + 1 < buckets_.size(); ++place) {
    so_far += buckets_[place];
    if (static_cast<double>(so_far) >= rank) break;
  }
  return middle_of(first_bucket_ + static_cast<int>(place));
}

}  // namespace fairshot::harness
