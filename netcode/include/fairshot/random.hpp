#pragma once

#include <cassert>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <string_view>

namespace fairshot {

/// A deterministic random stream, seeded from a list of keys. Two machines draw the same numbers for the same keys, and
/// an extra draw from one stream does not affect any other. The generator is SplitMix64, which is not cryptographically
/// secure. The standard library's distributions are avoided because they differ between vendors.
class Random {
 public:
  /// For example `Random({seed, client, Random::key("aim")})`.
  constexpr explicit Random(std::initializer_list<std::uint64_t> keys) {
    for (const std::uint64_t part : keys) state_ = next() ^ part;
    state_ = next();
  }

  /// Hashes the name of a purpose into a key.
  static constexpr std::uint64_t key(std::string_view purpose) {
    Random random({});
    for (const char letter : purpose) random.state_ = random.next() ^ static_cast<unsigned char>(letter);
    return random.next();
  }

  constexpr std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// Returns a uniform value in [0, 1).
  constexpr double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// Returns a uniform integer in [0, count).
  constexpr std::uint32_t below(std::uint32_t count) {
    assert(count > 0);
    return static_cast<std::uint32_t>((next() >> 32) * count >> 32);
  }
  constexpr bool chance(double probability) { return uniform() < probability; }
  /// Returns a normally distributed value with mean 0 and standard deviation 1.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace fairshot
