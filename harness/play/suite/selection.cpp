#include "play/suite/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <set>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {

void keep_cases(std::vector<Case>& cases, std::span<const std::string> ids) {
  if (ids.empty()) return;
  std::vector<std::string> known;
  known.reserve(cases.size());
  for (const Case& one : cases) known.push_back(one.id);
  std::set<std::string> kept;
  for (const std::string& id : ids) {
    bool is_found = std::find(known.begin(), known.end(), id) != known.end();
    if (is_found) {
      kept.insert(id);
      continue;
    }
    for (const Case& one : cases) {
      if (one.name != id) continue;
      kept.insert(one.id);
      is_found = true;
    }
    if (!is_found) throw InputError(fmt::format("--case: there is no case '{}'{}", id, suggestion(id, known)));
  }
  std::erase_if(cases, [&](const Case& one) { return !kept.contains(one.id); });
}

Shard parse_shard(std::string_view text) {
  const auto number_in = [](std::string_view digits) {
    std::size_t number = 0;
    const char* const end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, number).ptr == end ? number : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{number_in(text.substr(0, slash)), number_in(text.substr(slash + 1))};
  if (slash == std::string_view::npos || shard.number < 1 || shard.number > shard.of || shard.of > max_suite_cases) {
    throw InputError(
        fmt::format("--shard must be I/N, with I from 1 to N and N at most {}, not '{}'", max_suite_cases, text));
  }
  return shard;
}

double seed_work(const MatchSpec& match) {
  int clients = 0;
  for (const ClientGroup& group : match.groups) clients += group.count;
  return clients * (match.warmup_s + match.duration_s) * (match.hit_parity ? 2 : 1);
}

std::vector<std::size_t> cases_of_shard(std::span<const Case> cases, Shard shard) {
  const auto work = [&](std::size_t index) { return seed_work(cases[index].match) * cases[index].seeds; };
  std::vector<std::size_t> longest_first(cases.size()), own;
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::stable_sort(longest_first.begin(), longest_first.end(), [&](auto a, auto b) { return work(a) > work(b); });
  std::vector<double> loads(shard.of);
  for (const std::size_t index : longest_first) {
    const auto lightest = std::min_element(loads.begin(), loads.end());
    *lightest += work(index);
    if (&*lightest == &loads[shard.number - 1]) own.push_back(index);
  }
  std::sort(own.begin(), own.end());
  return own;
}

}  // namespace fairshot::harness
