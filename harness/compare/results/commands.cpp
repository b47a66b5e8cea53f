// The shell commands that results give for playing a case again.
#include <fmt/format.h>

#include "compare/results/summary.hpp"

namespace fairshot::harness {
namespace {

/// So that a command never replaces the results that it was copied from.
constexpr std::string_view new_folder = " --new-folder";

}  // namespace

std::string command_for_seeds(std::string_view run, std::uint64_t first_seed, std::uint64_t seeds) {
  return fmt::format("{} --seed {} --seeds {}{}", run, first_seed, seeds, new_folder);
}

std::string command_for_seed(const CaseSummary& result, std::uint64_t seed) {
  std::string_view run = result.command;
  if (run.empty()) return "";
  // The first release's commands name no seeds.
  if (run.ends_with(new_folder)) run = run.substr(0, run.rfind(" --seed "));
  return fmt::format("{} --seed {} --shots{}", run, seed, new_folder);
}

}  // namespace fairshot::harness
