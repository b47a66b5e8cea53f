// Plays random scenarios, or long matches, and names each seed in which something did not hold.
#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <iostream>

#include "watch.hpp"

namespace fairshot::soak {
namespace {

int soak_seeds(std::uint64_t first_seed, std::uint64_t count, std::optional<double> hours) {
  Coverage total;
  int failures = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    try {
      const Coverage one = watch(random_scenario(seed, hours));
      if (hours) {
        fmt::print("seed {}: heap {} bytes in the first half, {} in the second\n", seed, one.early_heap_bytes,
                   one.late_heap_bytes);
        require_flat_memory(one);
      }
      total.played_s += one.played_s;
      total.rounds += one.rounds;
      total.hits += one.hits;
      total.client_events += one.client_events;
      total.messages += one.messages;
      total.converged_pairs += one.converged_pairs;
    } catch (const std::exception& fault) {
      fmt::print(stderr, "seed {}: {}\n", seed, fault.what());
      ++failures;
    }
  }
  fmt::print("{} of {} held: {:.2f} hours, {} rounds, {} hits, {} events on clients, {} messages, {} converged views\n",
             count - failures, count, total.played_s / 3600, total.rounds, total.hits, total.client_events,
             total.messages, total.converged_pairs);
  return failures > 0 ? 1 : 0;
}

}  // namespace
}  // namespace fairshot::soak

int main(int argc, char** argv) try {
  namespace po = boost::program_options;
  po::options_description options("scripts/soak");
  auto add = options.add_options();
  add("seed", po::value<std::uint64_t>()->default_value(0), "the first seed");
  add("count", po::value<std::uint64_t>()->default_value(1), "how many seeds");
  add("hours", po::value<double>(), "make each a match of this length, and check its memory too");
  add("print", "print the first seed's scenario, and play nothing");
  add("help", "show this");
  po::variables_map given;
  po::store(po::parse_command_line(argc, argv, options), given);
  const auto seed = given["seed"].as<std::uint64_t>();
  const auto hours = given.contains("hours") ? std::optional(given["hours"].as<double>()) : std::nullopt;
  if (given.contains("help")) {
    std::cout << options;
  } else if (given.contains("print")) {
    std::cout << fairshot::soak::random_scenario(seed, hours).toml;
  } else {
    return fairshot::soak::soak_seeds(seed, given["count"].as<std::uint64_t>(), hours);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "soak: " << error.what() << '\n';
  return 2;
}
