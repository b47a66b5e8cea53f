#pragma once

#include <set>

#include "fairshot/basics.hpp"

namespace fairshot::detail {

/// Passes each line to the game's log once, so that a peer cannot fill it. The statistics keep the counts.
class OnceLog {
 public:
  OnceLog(const Hooks& hooks, std::string prefix) : hooks_(hooks), prefix_(std::move(prefix)), said_(hooks.memory) {}

  /// `line` must be a literal.
  void say(std::string_view line) {
    if (hooks_.log && said_.insert(line).second) hooks_.log(prefix_ + std::string(line));
  }

 private:
  const Hooks& hooks_;
  std::string prefix_;
  std::pmr::set<std::string_view> said_;
};

}  // namespace fairshot::detail
