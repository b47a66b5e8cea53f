#include "client/input_history.hpp"

namespace fairshot::detail {
namespace {

/// The newest input arrives about this early, so inputs this much older than the late window can still be in time.
constexpr double usual_margin_ms = 50;

}  // namespace

InputHistory::InputHistory(const MatchContext& context)
    : context_(context),
      codec_(context),
      sampled_(context),
      made_(context.memory, 2 * context.timing.history),
      inputs_(context, 2 * context.timing.history) {}

void InputHistory::sample(const void* controls, float seen_fraction) {
  // The aim at the moment of a press is the one that the player meant. So later frames add only their presses, and
  // their sums wait for the next tick.
  const bool follows_press = has_press_;
  for (std::size_t i = 0; i < context_.input_counters.size(); ++i) {
    const InputCounter& counter = context_.input_counters[i];
    const double steps = counter.read(controls) / counter.step;
    (follows_press && !counter.is_press ? after_press_ : pending_)[i] += std::clamp(steps, -0x1p31, 0x1p31);
    has_press_ |= counter.is_press && steps > 0;
  }
  if (follows_press) return;
  sampled_.copy(controls);
  if (has_press_) {
    latest_.press_fraction =
        std::min(static_cast<Lane>(std::lround(seen_fraction * press_fraction_steps)), press_fraction_steps - 1);
  }
}

void InputHistory::commit(Tick tick, const ViewClaim& view) {
  assert(tick > newest_);
  if (newest_ < 0 || tick != newest_ + 1) {
    run_start_ = tick;
    inputs_.put(tick - 1, latest_);
  }
  newest_ = tick;
  made_[tick] = {tick};
  latest_.view = view;
  codec_.capture(sampled_.data(), pending_, latest_);
  inputs_.put(tick, latest_);
  for (std::size_t i = 0; i < context_.input_counters.size(); ++i) pending_[i] += std::exchange(after_press_[i], 0);
  has_press_ = false;
}

void InputHistory::recall(Tick tick, InputState& controls) const {
  const bool is_kept = made_[tick].tick == tick && newest_ - (tick - 1) < inputs_.size();
  is_kept ? controls.set(codec_, inputs_.at(tick), inputs_.at(tick - 1)) : controls.guess();
}

void InputHistory::start_timeline() {
  ++timeline_;
  made_.clear();
  // Totals start from 0 again, so that what the server never had does not come with the next input.
  latest_ = {};
  pending_ = after_press_ = {};
  has_press_ = false;
  newest_ = acknowledged_ = -1;
}

void InputHistory::write(InputPacket& packet, Checksums checksums) {
  packet.timeline = timeline_;
  const Settings& settings = context_.settings;
  const Tick oldest_useful =
      newest_ - context_.timing.late_window - context_.timing.ticks(usual_margin_ms + settings.input_margin_ms);
  Tick first = std::max({run_start_, acknowledged_ + 1, oldest_useful});
  while (first <= newest_ && settings.input_copies > 0 && made_[first].copies >= settings.input_copies) ++first;
  if (first > newest_) return;

  const std::size_t max_bits = 8 * (max_payload_bytes - packet.reliable.records.size());
  BitWriter out(buffer_.data());
  const Tick last = write_input_run(context_, inputs_, first, newest_, max_bits, out);
  for (Tick tick = first; tick <= last; ++tick) ++made_[tick].copies;
  if (last == newest_) packet.checksums = checksums;
  packet.first_tick = first;
  packet.inputs = out.finish();
}

}  // namespace fairshot::detail
