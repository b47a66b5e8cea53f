#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <string_view>

namespace fairshot {

/// A random stream named by its keys, so that two machines draw the same numbers for the same purpose, and a draw
/// added in one place reshuffles no other. SplitMix64: not for secrets. The standard library's distributions are
/// avoided because they differ between vendors.
class Random {
 public:
  /// For example `Random({seed, client, Random::key("aim")})`.
  constexpr explicit Random(std::initializer_list<std::uint64_t> keys) {
    for (const std::uint64_t part : keys) state_ = next() ^ part;
    state_ = next();
  }

  /// A purpose as a key.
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
  /// In [0, 1).
  constexpr double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, count).
  constexpr std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>((next() >> 32) * count >> 32);
  }
  constexpr bool chance(double probability) { return uniform() < probability; }
  /// Mean 0, standard deviation 1.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace fairshot
