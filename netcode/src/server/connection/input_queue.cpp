#include "server/connection/input_queue.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// A packet repeats all that its sender will ever send again, so a gap before a later input can only be filled by a
/// packet that was overtaken.
constexpr double gap_wait_ms = 50;
/// An honest client has set its clock back long before it has heard the time from so many snapshots.
constexpr int snapshots_to_resynchronise = 64;

bool names_unsent(const ViewClaim& view, SnapshotNumber sent) { return view.newest < 0 || view.newest > sent; }

}  // namespace

InputQueue::InputQueue(const MatchContext& context, Tick tick, RoundTrips& round_trips, ConnectionLog& log)
    : context_(context),
      codec_(context),
      round_trips_(round_trips),
      log_(log),
      arrived_(context.memory, context.timing.history),
      inputs_(context, context.timing.history),
      lateness_(context.timing),
      settled_(tick),
      settled_before_(tick),
      guess_(context),
      world_input_(context),
      controls_(context.memory, context.description.input.initial_state.size(), context.timing.history),
      steps_(context.memory, context.timing.history),
      views_(context, round_trips, log) {
  // An entity may be resimulated through the ticks of the client that had this seat before.
  for (std::size_t i = 0; i < controls_.size(); ++i) controls_.copy(controls_[i], guess_.data());
}

bool InputQueue::receive(const InputPacket& packet, double now, SnapshotNumber sent, SnapshotNumber heard) {
  const auto timelines_ahead = static_cast<std::int16_t>(packet.timeline - timeline_);
  if (packet.inputs.empty() || timelines_ahead < 0) return true;
  if (timelines_ahead > 0) start_timeline(packet.timeline);

  const Timing& timing = context_.timing;
  const SnapshotNumber acknowledged_before = acknowledged_.newest();
  const Tick newest_before = newest_;
  // The caller may be late with its update, and the ring must still reach from the oldest open tick.
  const Tick last_allowed = std::min(static_cast<Tick>(now) + timing.tick_hz, settled_ + timing.history - 1);
  InputRunReader run(context_, packet.inputs, packet.first_tick);
  const Tick last = run.tick(), oldest = std::clamp(first_missing(), packet.first_tick, last);
  const Tick news_tick = unpack(run, oldest, last_allowed, sent);
  if (run.failed()) return false;
  for (Tick tick = oldest; tick <= std::min(last, last_allowed); ++tick) admit(tick, now, sent);
  if (last > last_allowed) {
    refuse_early(now, heard);
    return true;
  }
  early_.reset();
  margin_.add(static_cast<double>(last) - now);
  if (has_arrived(last)) arrived_[last].checksums = packet.checksums;
  // The later inputs stand for lost packets, or for one long frame, of which the snapshot waited half.
  const bool follows_loss = packet.sequence != std::exchange(last_sequence_, packet.sequence) + 1;
  const double held_ticks = static_cast<double>(last - news_tick) / (follows_loss ? 1 : 2);
  if (acknowledged_.newest() > acknowledged_before)
    round_trips_.add(now - static_cast<double>(timing.tick_of(acknowledged_.newest())), held_ticks, now);
  if (newest_ > newest_before && newest_before >= 0) measure_lateness(newest_ - newest_before, now);
  return true;
}

Tick InputQueue::first_missing() {
  complete_ = std::max(complete_, settled_);
  while (has_arrived(complete_ + 1)) ++complete_;
  return std::min(complete_, newest_) + 1;
}

Tick InputQueue::unpack(InputRunReader& run, Tick oldest, Tick last_allowed, SnapshotNumber sent) {
  Tick news_tick = run.tick();
  for (bool more = !run.failed(); more; more = run.tick() > oldest && run.step_back()) {
    if (run.tick() > last_allowed) continue;
    if (is_wanted(run.tick())) inputs_.put(run.tick(), run.input());
    const ViewClaim& view = run.input().view;
    if (names_unsent(view, sent)) continue;
    if (view.newest >= acknowledged_.newest()) news_tick = run.tick();
    acknowledged_.merge({view.newest, view.mask});
  }
  return news_tick;
}

void InputQueue::admit(Tick tick, double now, SnapshotNumber sent) {
  Violations& violations = log_.counts.violations;
  LinkTrouble& trouble = log_.counts.link_trouble;
  if (is_wanted(tick)) {
    if (lateness_.try_to_accept(now - static_cast<double>(tick), now)) {
      const bool view_is_false = names_unsent(inputs_.view(tick), sent);
      if (view_is_false) log_.count(violations.false_views, "names a snapshot that it was not sent");
      if (!context_.input.in_range(inputs_.lanes(tick)))
        log_.count(violations.out_of_range_inputs, "sends controls outside their range");
      arrived_[tick] = {tick, timeline_, view_is_false};
    } else if (tick > newest_) {
      log_.count(trouble.expired_inputs, "is often very late, so its late inputs are dropped");
    }
  }
  if (has_played_ && tick > newest_ && tick + context_.timing.ticks(delivery_slack_ms) < settled_)
    log_.count(trouble.expired_inputs, "sends inputs long after their late window");
  newest_ = std::max(newest_, tick);
}

// The client takes back the inputs that are not settled. They may have been decoys, sent to seem on time.
void InputQueue::start_timeline(std::uint16_t timeline) {
  for (Tick tick = newest_; tick > settled_; --tick) {
    if (has_arrived(tick) && arrived_[tick].standing_before) lateness_.restore(*arrived_[tick].standing_before);
  }
  timeline_ = timeline;
  newest_ = std::min(newest_, settled_);
  complete_ = settled_;
  last_real_input_ = {};
  views_.restart();
}

void InputQueue::refuse_early(double now, SnapshotNumber heard) {
  if (!early_) early_ = {.since = static_cast<Tick>(now)};
  if (heard > early_->heard && context_.timing.tick_of(heard) > early_->since) {
    early_->heard = heard;
    ++early_->snapshots_heard;
  }
  if (early_->snapshots_heard > snapshots_to_resynchronise) {
    log_.count(log_.counts.violations.early_inputs, "keeps its clock over a second ahead");
  } else {
    log_.count(log_.counts.link_trouble.early_inputs, "its clock is over a second ahead, so its inputs are dropped");
  }
}

void InputQueue::measure_lateness(Tick new_inputs, double now) {
  const double late_ticks = round_trips_.due_input(now) - static_cast<double>(newest_);
  if (has_arrived(newest_)) arrived_[newest_].standing_before = lateness_.standing();
  lateness_.note_packet(new_inputs, late_ticks, context_.timing.tick_of(acknowledged_.newest()), now);
  if (!lateness_.is_lasting()) return;
  if (round_trips_.explain(late_ticks)) {
    log_.count(log_.counts.link_trouble.expired_inputs, "its delay keeps growing, so its rounds are refused");
  } else {
    log_.count(log_.counts.violations.expired_inputs, "stays late, so its rounds are refused");
  }
}

void InputQueue::settle(Tick next, ClientId client, Vector<SettledInput>& settled) {
  settled_before_ = settled_;
  world_input_.guess();
  while (settled_ < next && settle_one(next)) settled.push_back({client, settled_, is_real(settled_)});
  if (!is_real(next) && log_.counts.applied_inputs > 0) ++log_.counts.guessed_inputs;
}

bool InputQueue::settle_one(Tick next) {
  const Timing& timing = context_.timing;
  const Tick tick = settled_ + 1;
  const bool real = has_arrived(tick);
  const Tick wait = newest_ > tick ? std::min(timing.ticks(gap_wait_ms), timing.late_window) : timing.late_window;
  if (!real && next - tick < wait) return false;

  settled_ = tick;
  views_.settle(tick, real && !arrived_[tick].view_is_false ? &inputs_.view(tick) : nullptr);
  if (real) {
    const WireInput input = inputs_.at(tick);
    guess_.set(codec_, input, last_real_input_);
    last_real_input_ = codec_.released(input, last_real_input_);
    world_input_.accumulate(guess_.data());
    has_played_ = true;
    ++log_.counts.applied_inputs;
    if (tick < next) ++log_.counts.late_inputs;
  } else if (has_played_) {
    log_.count(log_.counts.lost_inputs, "an input did not arrive within the late window");
  }
  const StepItem step = guess_.item({}, nullptr);
  controls_.copy(controls_.at_tick(tick), step.input);
  steps_[tick] = {step.guessed, step.press_fraction};
  guess_.guess();
  return true;
}

StepItem InputQueue::item(Tick tick, EntityId id, void* state) const {
  if (tick > settled_) return guess_.item(id, state);
  assert(tick > settled_ - context_.timing.history);
  return {id, state, controls_.at_tick(tick), steps_[tick].guessed, steps_[tick].press_fraction};
}

std::optional<Error> InputQueue::validate(Tick tick) const {
  FAIRSHOT_INVARIANT(settled_before_ <= settled_ && settled_ <= tick);
  FAIRSHOT_INVARIANT(settled_ >= tick - context_.timing.late_window);
  FAIRSHOT_INVARIANT(newest_ < settled_ + context_.timing.history);
  FAIRSHOT_INVARIANT(log_.counts.late_inputs <= log_.counts.applied_inputs);
  const View& view = views_.log()[settled_];
  FAIRSHOT_INVARIANT(view.applied.newest() <= acknowledged_.newest());
  FAIRSHOT_INVARIANT(view.delay >= 0 && view.delay <= context_.timing.max_view_delay);
  return std::nullopt;
}

}  // namespace fairshot::detail
