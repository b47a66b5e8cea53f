// Which of a suite's cases one run plays.
#pragma once

#include "describe/scenario/scenario.hpp"

namespace fairshot::harness {

/// Keeps the cases that have one of these ids, or else belong to a scenario of that name. No ids keeps all. Throws
/// `InputError` for one that matches nothing.
void keep_cases(std::vector<Case>& cases, std::span<const std::string> ids);

struct Shard {
  std::size_t number = 1, of = 1;
};
/// From "I/N". Throws `InputError`.
Shard parse_shard(std::string_view text);

/// The places of one shard's cases, in order. Shards get about equal work, and together every case once.
std::vector<std::size_t> cases_of_shard(std::span<const Case> cases, Shard shard);

/// Roughly in proportion to the time that a seed takes: the simulated seconds of all its clients.
double seed_work(const MatchSpec& match);

}  // namespace fairshot::harness
