#include "once.hpp"

#include <fmt/format.h>
#include <utility>

#include "fault.hpp"

namespace fairshot::soak {
namespace {

std::string key_text(const Key& key) {
  return fmt::format("entity {}, tick {}, index {}", key.entity.value(), key.tick, key.index);
}

}  // namespace

void Once::add(const Key& key, EntityId victim) {
  newest_ = std::max(newest_, key.tick);
  const Tick oldest = newest_ - remembered_ticks;
  if (key.tick < oldest) throw Fault(fmt::format("{} long after its time: {}", what_, key_text(key)));
  const auto [known, is_new] = keys_.try_emplace({key.tick, key.entity, key.index, victim}, false);
  if (!is_new && !std::exchange(known->second, false)) {
    throw Fault(fmt::format("{} twice: {}", what_, key_text(key)));
  }
  keys_.erase(keys_.begin(), keys_.lower_bound({oldest, {}, 0, {}}));
  ++count_;
}

void Once::allow_again_from(Tick first) {
  for (auto each = keys_.lower_bound({first, {}, 0, {}}); each != keys_.end(); ++each) each->second = true;
}

void Once::require(const Key& key, std::string_view later, EntityId victim) const {
  if (!keys_.contains({key.tick, key.entity, key.index, victim})) {
    throw Fault(fmt::format("{}, but never {}: {}", later, what_, key_text(key)));
  }
}

}  // namespace fairshot::soak
