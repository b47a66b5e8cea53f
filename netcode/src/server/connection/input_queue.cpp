#include "server/connection/input_queue.hpp"

namespace fairshot::detail {
namespace {

/// A packet repeats all that its sender will ever send again, so a gap before a later input can only be filled by a
/// packet that was overtaken.
constexpr double gap_wait_ms = 50;
/// A view may be this much older than the fastest round trip, besides the late window: jitter, margin and a frame.
constexpr double view_slack_ms = 150;
/// What an interpolated view may add to the slowest round trip.
constexpr double delay_slack_ms = 350;
/// A client that claims a gap can go on hitting a target that has turned. docs/security.md has what that gains.
constexpr double longest_gap_ms = 33;

}  // namespace

InputQueue::InputQueue(const MatchContext& context, Tick tick, SeatStatistics& statistics, OnceLog& log)
    : context_(context),
      codec_(context),
      statistics_(statistics),
      log_(log),
      arrived_(context.memory, context.timing.history),
      opened_(tick),
      settled_(tick),
      controls_(context),
      views_(context.memory, context.timing.history),
      gapless_views_(context.memory, context.timing.history),
      round_trips_(context.timing),
      lateness_(context.timing) {}

void InputQueue::count(std::uint64_t& counter, std::string_view line) {
  ++counter;
  log_.say(line);
}

bool InputQueue::receive(const InputPacket& packet, double now, const SequenceWindow& sent) {
  if (packet.inputs.empty()) {
    // The client sets its clock by these, and each can have been on its way since the seat opened.
    if (newest_ < 0) longest_delay_ = now - static_cast<double>(opened_);
    return true;
  }
  const Tick first_tick = packet.first_tick;
  const Timing& timing = context_.timing;
  const SnapshotNumber acknowledged_before = acknowledged_.newest();
  const Tick newest_before = newest_;
  // The caller may be late with its update, and the ring must still reach from the oldest open tick.
  const Tick last_allowed = std::min(static_cast<Tick>(now) + timing.tick_hz, settled_ + timing.history - 1);
  BitReader in(packet.inputs);
  WireInput input = codec_.start(first_tick);
  Tick tick = first_tick;
  Tick news_tick = first_tick;
  for (; codec_.read(in, input); ++tick) {
    if (tick > last_allowed) {
      refuse_early(tick, now);
      return true;
    }
    const bool view_is_false = input.view.newest < 0 || input.view.newest > sent.newest();
    if (!view_is_false && input.view.newest > acknowledged_.newest()) news_tick = tick;
    if (!view_is_false) acknowledged_.merge({input.view.newest, input.view.mask});
    if (tick > settled_ && arrived_[tick].tick != tick) {
      if (lateness_.afford(now - static_cast<double>(tick), now)) {
        keep(tick, input, view_is_false);
      } else if (tick > newest_) {
        count(statistics_.link_trouble.expired_inputs, "is often very late, so its late inputs are dropped");
      }
    }
    if (last_real_ >= 0 && tick > newest_ && tick + timing.ticks(view_slack_ms) < settled_) {
      count(statistics_.link_trouble.expired_inputs, "sends inputs long after their late window");
    }
    newest_ = std::max(newest_, tick);
  }
  if (tick > first_tick) {
    margin_.add(static_cast<double>(tick - 1) - now);
    if (arrived_[tick - 1].tick == tick - 1) arrived_[tick - 1].checksum = packet.checksum;
  }
  const double round_trip = now - static_cast<double>(timing.tick_of(acknowledged_.newest()));
  // Even from an acknowledgement that is no news, as when the downlink stalled before the uplink.
  if (acknowledged_.newest() >= 0) longest_delay_ = std::max(longest_delay_, round_trip);
  // The later inputs stand for lost packets, or for one long frame, of which the snapshot waited half.
  const bool follows_loss = packet.sequence != std::exchange(last_sequence_, packet.sequence) + 1;
  const double held_ticks = static_cast<double>(tick - 1 - news_tick) / (follows_loss ? 1 : 2);
  if (acknowledged_.newest() > acknowledged_before) round_trips_.add(round_trip, held_ticks, now);
  if (newest_ > newest_before && newest_before >= 0) measure_lateness(newest_ - newest_before, now);
  return !in.failed();
}

// An honest clock leads by no more than a delay that its link has had.
void InputQueue::refuse_early(Tick tick, double now) {
  if (static_cast<double>(tick) - now > context_.timing.tick_hz + longest_delay_ + excused_lead_) {
    count(statistics_.violations.early_inputs, "sends inputs earlier than its delay explains");
  } else {
    count(statistics_.link_trouble.early_inputs, "its clock is over a second ahead, so its inputs are dropped");
  }
}

void InputQueue::measure_lateness(Tick new_inputs, double now) {
  const double late_ticks = now + extra_lead_ - static_cast<double>(newest_);
  lateness_.note_packet(new_inputs, late_ticks, context_.timing.tick_of(acknowledged_.newest()), now);
  if (!lateness_.is_lasting()) return;
  if (round_trips_.explain(late_ticks)) {
    count(statistics_.link_trouble.expired_inputs, "its delay keeps growing, so its rounds are refused");
  } else {
    count(statistics_.violations.expired_inputs, "stays late, so its rounds are refused");
  }
}

void InputQueue::keep(Tick tick, const WireInput& input, bool view_is_false) {
  if (view_is_false) count(statistics_.violations.false_views, "names a snapshot that it was not sent");
  if (!context_.input.in_range(input.lanes.data())) {
    count(statistics_.violations.out_of_range_inputs, "sends controls outside their range");
  }
  arrived_[tick] = {tick, view_is_false, input};
}

std::optional<bool> InputQueue::settle_next(Tick now) {
  const Tick tick = settled_ + 1;
  const Arrived& arrived = arrived_[tick];
  const bool real = arrived.tick == tick;
  const Tick wait = newest_ > tick ? std::min(context_.timing.ticks(gap_wait_ms), context_.timing.late_window)
                                   : context_.timing.late_window;
  if (tick > now || (!real && now - tick < wait)) return std::nullopt;

  View& view = views_[tick] = views_[settled_];
  view.tick = settled_ = tick;
  if (real && !arrived.view_is_false) adopt_view(arrived.input.view, view);
  gapless_views_[tick] = without_gap(view);
  if (!real) {
    controls_.guess();
    if (last_real_ >= 0) {
      ++statistics_.lost_inputs;
      log_.say("an input did not arrive within the late window");
    }
    return false;
  }
  controls_.set(codec_, arrived.input, last_real_input_);
  last_real_input_ = arrived.input;
  last_real_ = tick;
  ++statistics_.applied_inputs;
  if (tick < now) ++statistics_.late_inputs;
  return true;
}

void InputQueue::adopt_view(const ViewClaim& claim, View& view) {
  const Timing& timing = context_.timing;
  const Tick ticks = view.tick - last_real_;
  const bool is_lie =
      claim.newest < view.applied.newest() ||
      (last_real_ >= 0 && std::abs(Tick{claim.delay} - last_real_input_.view.delay) > ticks * max_delay_slew);
  if (claim.newest > view.applied.newest())
    news_age_.add(static_cast<double>(view.tick - timing.tick_of(claim.newest)));
  view.applied.merge({claim.newest, claim.mask});

  const double explained_ticks =
      round_trips_.recent().greatest() + extra_lead_ + 2 * timing.ticks_per_snapshot() +
      timing.ticks(delay_slack_ms + context_.settings.interpolation_ms + context_.settings.input_margin_ms);
  const auto longest = static_cast<int>(std::clamp<double>(explained_ticks * subticks, 0, timing.max_view_delay));
  const auto slew = static_cast<int>(last_real_ < 0 ? longest : std::min<Tick>(ticks * max_delay_slew, longest));
  view.delay = std::clamp(std::clamp(claim.delay, view.delay - slew, view.delay + slew), 0, longest);
  if (is_lie) {
    count(statistics_.violations.stale_views, "goes back on the view that it claimed");
  } else if (view.delay != claim.delay || is_stale(view)) {
    count(statistics_.link_trouble.stale_views, "its view is older than the server will judge");
  }
}

View InputQueue::without_gap(View view) const {
  const Timing& timing = context_.timing;
  const double oldest_age = news_age_.mean() + 2 * news_age_.deviation() +
                            std::max<double>(timing.ticks(longest_gap_ms), timing.ticks_per_snapshot());
  const SnapshotNumber due = timing.snapshot_at(view.tick - static_cast<Tick>(std::max(oldest_age, 0.0)));
  const SnapshotNumber missing = due - view.applied.newest();
  if (view.applied.newest() >= 0 && missing > 0)
    view.applied.merge({due, ~std::uint64_t{0} >> (64 - std::min<SnapshotNumber>(missing, 64))});
  return view;
}

double InputQueue::view_age_limit() const {
  const Settings& settings = context_.settings;
  return round_trips_.recent().least() + extra_lead_ + 2 * context_.timing.ticks_per_snapshot() +
         context_.timing.ticks(std::max(settings.late_window_ms, delay_slack_ms) + view_slack_ms +
                               settings.input_margin_ms);
}

bool InputQueue::is_stale(const View& view) const {
  return view.applied.newest() < 0 ||
         static_cast<double>(view.tick - context_.timing.tick_of(view.applied.newest())) > view_age_limit();
}

}  // namespace fairshot::detail
