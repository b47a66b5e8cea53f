// Holds a new match still once its first person has spawned, so that nobody is shot before their page has drawn. It
// opens when someone moves or presses a button, or has looked at the match for long enough.
#pragma once

#include "protocol/requests.hpp"

namespace fairshot::playground {

class StartingGate {
 public:
  explicit StartingGate(double ready_s) : ready_s_(ready_s) {}

  /// Only the first call counts.
  void close(double now_s) {
    if (!opens_s_) opens_s_ = now_s + longest_load * ready_s_;
  }
  /// For each frame that a page asks for.
  void note(const InputRequest& controls, double now_s) {
    if (!is_closed(now_s)) return;
    // A page's first pictures are slow, as it compiles its shaders.
    if (++frames_ == 3) opens_s_ = std::min(*opens_s_, now_s + ready_s_);
    const std::array<float, 2> still{};
    if (!controls.presses.empty() || controls.move != still || controls.course.value_or(still) != still)
      opens_s_ = now_s;
  }
  bool is_closed(double now_s) const { return opens_s_ && now_s < *opens_s_; }

 private:
  /// In multiples of `ready_s`, for a page that never draws.
  static constexpr double longest_load = 4;

  double ready_s_;
  std::optional<double> opens_s_;
  int frames_ = 0;
};

}  // namespace fairshot::playground
