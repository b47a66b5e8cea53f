#include "client/clock.hpp"

namespace fairshot::detail {
namespace {

/// A late input costs only a resimulation, while every tick of margin ages all that the player sees. Without a useful
/// late window, a late input is lost, and the margin must cover every packet.
constexpr double on_time_share = 0.5;
constexpr double useful_window_ms = 100;

/// A new route shows in the median after half of this, at any snapshot rate and loss.
constexpr double sample_life_s = 2;
constexpr std::size_t least_samples = 5;

/// An error is worked off in about this time, at no more than a twentieth of real time.
constexpr double settling_s = 0.5;
constexpr double gentle_slew = 0.05;
/// Past this, as after a route change, the rate matters more than how it feels.
constexpr double large_error_s = 0.1;
constexpr double firm_slew = 0.25;
/// The server refuses the rounds of a clock that stays behind, so that error is made up firmly, and sooner.
constexpr double large_lag_s = 0.03;
constexpr double catching_up_s = 0.12;
constexpr double jump_error_s = 0.5;
/// Going back gives up predicted play, so the clock first nearly stops. It goes back from as far ahead as the server
/// refuses inputs.
constexpr double go_back_error_s = 1;
constexpr double stall_slew = 0.9;

}  // namespace

void ClientClock::add_sample(double sent_s, double arrival_ticks) {
  if (sample_count_ == 0) {
    origin_s_ = sent_s;
    origin_tick_ = static_cast<Tick>(arrival_ticks);
  }
  samples_[sample_count_++ % samples_.size()] = {
      sent_s, arrival_ticks - static_cast<double>(origin_tick_) - (sent_s - origin_s_) * timing_.tick_hz};
  std::array<double, std::tuple_size_v<decltype(samples_)>> sorted{};
  std::size_t count = 0;
  for (; count < std::min(sample_count_, samples_.size()); ++count) {
    const Sample& sample = samples_[(sample_count_ - 1 - count) % samples_.size()];
    if (count >= least_samples && sample.sent_s < sent_s - sample_life_s) break;
    sorted[count] = sample.lead_ticks;
  }
  const bool can_be_late = settings_.late_window_ms >= useful_window_ms;
  const auto rank = static_cast<std::size_t>(static_cast<double>(count - 1) * (can_be_late ? on_time_share : 1));
  std::nth_element(sorted.data(), sorted.data() + rank, sorted.data() + count);
  // A fiftieth of a tick covers the rounding of the echo.
  target_lead_ = sorted[rank] - 1 + (can_be_late ? 0.02 : 1) + settings_.input_margin_ms * timing_.tick_hz / 1000;
}

void ClientClock::advance(double now_s) {
  const double tick_hz = timing_.tick_hz;
  const double step_ticks = last_s_ ? std::max(0.0, now_s - *last_s_) * tick_hz : 0;
  // An input waits for the next frame to be sent. A hitch is not a frame rate.
  if (step_ticks < 0.1 * tick_hz) frame_ticks_.add(last_s_ ? step_ticks : 1);
  const double target =
      (now_s - origin_s_) * tick_hz + target_lead_ + frame_ticks_.mean() + extra_lead_ms_ * tick_hz / 1000;
  const double error_s = (target - (elapsed_ticks_ + step_ticks)) / tick_hz;
  if (!last_s_ || error_s > jump_error_s || error_s < -go_back_error_s) {
    elapsed_ticks_ = std::clamp(target, -static_cast<double>(max_tick), static_cast<double>(max_tick));
  } else {
    const bool lags = error_s > large_lag_s;
    const double limit = error_s < -jump_error_s            ? stall_slew
                         : lags || error_s < -large_error_s ? firm_slew
                                                            : gentle_slew;
    const double slew =
        std::clamp(error_s / std::max(lags ? catching_up_s : settling_s, step_ticks / tick_hz), -limit, limit);
    elapsed_ticks_ += step_ticks * (1 + slew);
  }
  follow_map();
  last_s_ = now_s;
}

void ClientClock::follow_map() {
  const double shown_ticks = std::exchange(game_ticks_, elapsed_ticks_);
  if (map_.revision() == 0) return;
  const auto far = static_cast<double>(max_tick);
  game_ticks_ = std::clamp(map_.game_at(unscaled()), -far, far) - 1 - static_cast<double>(origin_tick_);
  // The news of a change came late. The server keeps the inputs that were made meanwhile, so the clock waits for it.
  const double ahead_ticks = shown_ticks - game_ticks_;
  if (last_s_ && ahead_ticks > 0 && ahead_ticks < go_back_error_s * timing_.tick_hz) game_ticks_ = shown_ticks;
}

double ClientClock::ticks_withheld(double duration_s) const {
  if (map_.revision() == 0) return 0;
  const double ticks = std::min(duration_s, 10.0) * timing_.tick_hz;
  return std::clamp(ticks - (map_.game_at(unscaled()) - map_.game_at(unscaled() - ticks)), 0.0, ticks);
}

}  // namespace fairshot::detail
