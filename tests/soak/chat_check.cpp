#include "chat_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fault.hpp"

namespace fairshot::soak {

void ChatCheck::hear(std::size_t client, std::uint32_t line, bool links_have_healed) {
  const auto [last, is_first] = last_heard_.try_emplace(client, line);
  if (!is_first && line != last->second + 1)
    throw Fault(fmt::format("client {} heard chat line {} after line {}", client, line, last->second));
  last->second = line;
  if (links_have_healed && line > newest_) marked_ = line;
  newest_ = std::max(newest_, line);
}

void ChatCheck::require_caught_up(std::size_t client) const {
  const auto last = last_heard_.find(client);
  if (marked_ > (last != last_heard_.end() ? last->second : 0))
    throw Fault(fmt::format("client {} has not heard chat line {} on a healed link", client, marked_));
}

}  // namespace fairshot::soak
