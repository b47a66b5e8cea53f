#include "play/suite/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/errors.hpp"

namespace fairshot::harness {

void check_same_suite(const PartialResults& part, const Summary& whole, std::string_view whole_name) {
  const Summary& own = part.summary;
  const std::string folder = part.folder.string();
  const auto build = [](const Summary& of) {
    return fmt::format("{} ({}, metrics {})", of.version, of.toolchain, of.metrics_version);
  };
  if (build(own) != build(whole)) {
    throw InputError(
        fmt::format("{}: it comes from Fairshot {}, but {} from {}", folder, build(own), whole_name, build(whole)));
  }
  if (own.suite != whole.suite || own.suite_cases != whole.suite_cases) {
    throw InputError(
        fmt::format("{}: its scenarios, settings, seeds or plug-ins are not those of {}", folder, whole_name));
  }
  for (const CaseSummary& result : own.cases) {
    if (result.index >= own.suite_cases) {
      throw InputError(fmt::format("{}: the case '{}' has an index outside its suite", folder, result.id));
    }
  }
}

Summary merged(std::span<const PartialResults> parts) {
  Summary whole = parts.front().summary;
  whole.cases.clear();
  whole.unplayed.clear();
  std::map<std::size_t, const PartialResults*> sources;
  for (const PartialResults& part : parts) {
    check_same_suite(part, whole, parts.front().folder.string());
    for (const CaseSummary& result : part.summary.cases) {
      if (const auto [first, is_new] = sources.emplace(result.index, &part); !is_new) {
        throw InputError(fmt::format("{}: the case '{}' is also in {}", part.folder.string(), result.id,
                                     first->second->folder.string()));
      }
      whole.cases.push_back(result);
    }
  }
  if (whole.cases.size() < whole.suite_cases) {
    throw InputError(fmt::format("the folders hold {} of the suite's {} cases: a shard is missing, or was interrupted",
                                 whole.cases.size(), whole.suite_cases));
  }
  std::sort(whole.cases.begin(), whole.cases.end(), [](auto& a, auto& b) { return a.index < b.index; });
  return whole;
}

}  // namespace fairshot::harness
