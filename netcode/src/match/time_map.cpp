#include "match/time_map.hpp"

#include <cstring>

namespace fairshot::detail {

std::optional<TimeMap> TimeMap::from(std::uint32_t revision, Bytes spans) {
  TimeMap map;
  map.revision_ = revision;
  map.count_ = spans.size() / sizeof(Span);
  if (map.count_ == 0 || map.count_ > max_spans || spans.size() % sizeof(Span) != 0) return std::nullopt;
  std::memcpy(static_cast<void*>(map.spans_.data()), spans.data(), spans.size());
  constexpr auto far = static_cast<double>(max_tick);
  Span before{0, 0};
  for (const Span& span : map.spans()) {
    const bool is_scale = span.scale == 0 || (span.scale >= min_time_scale && span.scale <= max_time_scale);
    const bool follows = span.unscaled >= before.unscaled && span.game >= before.game;
    if (!(is_scale && follows && span.unscaled < far && span.game < far)) return std::nullopt;
    before = span;
  }
  return map;
}

const TimeMap::Span& TimeMap::at_unscaled(double unscaled) const {
  return newest([&](const Span& span) { return span.unscaled <= unscaled; });
}

const TimeMap::Span& TimeMap::at_game(double game) const {
  return newest([&](const Span& span) { return span.game < game || (span.game == game && span.scale == 0); });
}

double TimeMap::game_at(double unscaled) const {
  const Span& span = at_unscaled(unscaled);
  return span.game + (unscaled - span.unscaled) * span.scale;
}

double TimeMap::unscaled_at(double game) const {
  const Span& span = at_game(game);
  if (span.scale == 0) return game > span.game ? HUGE_VAL : span.unscaled;
  return span.unscaled + (game - span.game) / span.scale;
}

void TimeMap::forget_before(double unscaled) {
  const std::ptrdiff_t ended = &at_unscaled(unscaled) - spans_.data();
  std::shift_left(spans_.begin(), spans_.end(), ended);
  count_ -= static_cast<std::size_t>(ended);
}

void TimeMap::add(const Span& span) {
  assert(!is_full() && span.unscaled >= last().unscaled && span.game >= last().game);
  spans_[count_++] = span;
  ++revision_;
}

}  // namespace fairshot::detail
