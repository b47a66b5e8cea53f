#pragma once

#include <array>

#include "description/timing.hpp"

namespace fairshot::detail {

/// How the game's time follows real time. Both are in ticks: *unscaled* ticks pass at `tick_hz` whatever the game
/// does, and the two are equal until the scale first changes. The server makes the map, and clients get copies.
class TimeMap {
 public:
  /// It lasts until the next one starts.
  struct Span {
    double unscaled = 0, game = 0;  ///< Where it starts.
    double scale = 1;
  };
  static constexpr std::size_t max_spans = 16;

  /// Nothing if these are no map.
  static std::optional<TimeMap> from(std::uint32_t revision, Bytes spans);
  Bytes bytes() const { return std::as_bytes(spans()); }
  /// How many changes there have been.
  std::uint32_t revision() const { return revision_; }

  double game_at(double unscaled) const;
  double scale_at(double unscaled) const { return at_unscaled(unscaled).scale; }
  /// When the game reaches this time. It is infinite beyond a pause that has no end yet.
  double unscaled_at(double game) const;
  /// The span in which the game reaches this time, or the pause that stays at it.
  const Span& at_game(double game) const;
  const Span& at_unscaled(double unscaled) const;
  const Span& first() const { return spans_[0]; }
  const Span& last() const { return spans_[count_ - 1]; }
  /// The first revision that has this span.
  std::uint32_t revision_of(const Span& span) const { return revision_ - static_cast<std::uint32_t>(&last() - &span); }

  /// Drops the spans that had ended by then.
  void forget_before(double unscaled);
  bool is_full() const { return count_ == max_spans; }
  /// It must not start before the last.
  void add(const Span& span);

 private:
  std::span<const Span> spans() const { return std::span(spans_).first(count_); }
  /// The last that `has_started`, or else the first.
  template <typename HasStarted>
  const Span& newest(HasStarted has_started) const {
    std::size_t index = count_ - 1;
    while (index > 0 && !has_started(spans_[index])) --index;
    return spans_[index];
  }

  std::array<Span, max_spans> spans_{};
  std::size_t count_ = 1;
  std::uint32_t revision_ = 0;
};

}  // namespace fairshot::detail
