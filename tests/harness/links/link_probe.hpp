// Measures a link from outside, by its packets alone.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "network/links/link.hpp"
#include "network/traces/trace.hpp"

namespace fairshot::testing {

inline harness::LinkSpec link_spec(std::vector<harness::LinkSetting> settings) {
  for (harness::LinkSetting& setting : settings) setting.place = "test.toml:7";
  return harness::make_link_spec(settings);
}

struct Probing {
  double rate_hz = 60;
  std::size_t packets = 30'000;
  harness::Direction direction = harness::Direction::up;
  bool echo = false;  ///< Sends each packet back as it arrives, and measures the round trip.
  std::size_t bytes = 8;
  std::uint64_t seed = 1, client = 0;
};

struct Probed {
  std::vector<double> delays_ms;  ///< By packet, or `lost_probe`.
  std::size_t copies = 0, out_of_order = 0;
  harness::LinkCounts counts;

  std::vector<double> answered() const {
    std::vector<double> result = delays_ms;
    std::erase(result, harness::lost_probe);
    return result;
  }
  double loss() const { return 1 - static_cast<double>(answered().size()) / static_cast<double>(delays_ms.size()); }
  double mean_ms() const {
    const std::vector<double> all = answered();
    return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
  }
  double deviation_ms() const {
    const std::vector<double> all = answered();
    const double square =
        std::inner_product(all.begin(), all.end(), all.begin(), 0.0) / static_cast<double>(all.size());
    return std::sqrt(std::max(0.0, square - std::pow(mean_ms(), 2)));
  }
  double share_above(double ms) const {
    const std::vector<double> all = answered();
    return static_cast<double>(std::count_if(all.begin(), all.end(), [&](double delay) { return delay > ms; })) /
           static_cast<double>(all.size());
  }
  double mean_loss_run() const {
    double lost = 0, runs = 0;
    for (std::size_t i = 0; i < delays_ms.size(); ++i) {
      if (delays_ms[i] != harness::lost_probe) continue;
      lost += 1;
      runs += i == 0 || delays_ms[i - 1] != harness::lost_probe ? 1 : 0;
    }
    return lost / runs;
  }
};

inline Probed probe(const harness::LinkSpec& spec, const Probing& how = {}) {
  harness::Link link(spec, how.seed, how.client);
  Probed result{std::vector(how.packets, harness::lost_probe)};
  std::size_t newest = 0;
  const auto drain = [&](double now_s) {
    while (how.echo && link.next_arrival_s(harness::Direction::up) <= now_s) {
      const harness::Arrival arrival = *link.receive(harness::Direction::up, now_s);
      link.send(harness::Direction::down, arrival.at_s, arrival.bytes);
    }
    while (const auto arrival = link.receive(how.echo ? harness::Direction::down : how.direction, now_s)) {
      std::size_t number = 0;
      std::memcpy(&number, arrival->bytes.data(), sizeof number);
      result.copies += result.delays_ms.at(number) != harness::lost_probe ? 1 : 0;
      result.out_of_order += number < newest ? 1 : 0;
      newest = std::max(newest, number);
      result.delays_ms[number] = 1000 * (arrival->at_s - static_cast<double>(number) / how.rate_hz);
    }
  };
  std::vector<std::byte> packet(how.bytes);
  for (std::size_t number = 0; number < how.packets; ++number) {
    const double now_s = static_cast<double>(number) / how.rate_hz;
    std::memcpy(packet.data(), &number, sizeof number);
    link.send(how.direction, now_s, packet);
    drain(now_s);
  }
  drain(1e9);
  result.counts = link.counts();
  return result;
}

}  // namespace fairshot::testing
