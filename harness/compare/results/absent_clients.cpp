#include "compare/results/absent_clients.hpp"

#include <fmt/format.h>

namespace fairshot::harness {
namespace {

/// Null if it played.
const char* absence_of(const Tally& tally, const ClientGroup& group, const MatchSpec& match) {
  if (tally.applied_inputs > 0) return nullptr;
  if (tally.disconnects > 0) return "was not connected";
  // Refusing a cheat's inputs is the server's job.
  if (tally.inputs > 0) return group.cheat == Cheat::none ? "got no input through to the server" : nullptr;
  // Scoring ends some seconds before a client leaves, so a short visit has none.
  const bool visits = group.leave_s && *group.leave_s > match.warmup_s;
  return visits ? nullptr : "was not there while the match was scored";
}

}  // namespace

void AbsentClients::add(const SeedTally& seed) {
  std::size_t absent = 0;
  std::string example;
  for (std::size_t client = 0; client < seed.clients.size(); ++client) {
    const ClientGroup& group = match_.groups.at(seed.clients[client].group);
    const char* absence = absence_of(seed.clients[client].tally, group, match_);
    if (absence != nullptr && absent++ == 0) example = fmt::format("client {}, in {}, {}", client, group.name, absence);
  }
  if (absent == 0 || (seeds_++ > 0 && first_seed_ < seed.seed)) return;
  first_seed_ = seed.seed;
  first_absence_ =
      fmt::format("{} of {} clients never played in seed {}: {}", absent, seed.clients.size(), seed.seed, example);
}

void AbsentClients::judge(CaseSummary& result) const {
  if (seeds_ == 0) return;
  result.passed = false;
  result.failure = first_absence_;
  if (seeds_ > 1) result.failure += fmt::format("; {} seeds lacked a client", seeds_);
  if (result.error.empty()) result.reproduce = command_for_seed(result, first_seed_);
}

}  // namespace fairshot::harness
