#include "client/match.hpp"

#include "match/keyed_step.hpp"

namespace fairshot::detail {
namespace {

/// A hitch up to the late window is made up tick by tick, and at least one of this length.
constexpr double least_catch_up_ms = 250;
/// A prediction that the server has not answered in this time is given up.
constexpr double answer_timeout_ms = 10'000;

/// Others' rounds end where they strike what this client draws. Only the server says who was hit.
class Unreported final : public ImpactListener {
  void hit(const Hit& /*hit*/, const void* /*judged_state*/) override {}
};

}  // namespace

ClientMatch::ClientMatch(const Game& game, const Hooks& hooks, const WelcomePacket& server_welcome,
                         ReliableChannel& channel)
    : welcome(server_welcome),
      context(game, welcome.settings, welcome.seed, hooks.memory),
      replicas_(context),
      stage(context, replicas_, welcome.client),
      ledger(hooks.memory),
      fired(with_room<FiredRound>(32, hooks.memory)),
      firings(with_room<FiringEvent>(256, hooks.memory)),
      messages(hooks.memory),
      log_(hooks, ""),
      channel_(channel),
      clock_(context.settings, context.timing),
      view_delay_(context),
      inputs_(context),
      views_(hooks.memory, context.timing.history),
      own_rounds_(context),
      announced_rounds_(context),
      new_effects_(hooks.memory),
      drawn_rounds_(hooks.memory),
      waiting_(with_room<WaitingSnapshot>(8, hooks.memory)),
      waiting_bytes_(with_room<std::byte>(4 * max_packet_bytes, hooks.memory)),
      arrived_events_(hooks.memory),
      shown_events_(hooks.memory),
      congestion_(context.settings.back_off) {}

void ClientMatch::receive(const SnapshotPacket& packet, double now_s) {
  if (!first_packet_s_ || arrived_.contains(packet.number) || packet.number <= arrived_.newest() - view_mask_bits)
    return;
  arrived_.add(packet.number);
  if (packet.number == arrived_.newest()) {
    heard_s_ = now_s;
    clock_.set_extra_lead(packet.extra_lead_ms);
  }
  for (int back = 0; back <= packet.skipped; ++back)
    accounted_.add(packet.number - back * context.timing.regular_stride);
  measure(packet, now_s);
  inputs_.acknowledge(packet.newest_input);
  channel_.acknowledge(packet.reliable.ack);
  channel_.receive(packet.reliable, arrived_events_);
  if (!horizon_ || channel_.delivered_count() >= packet.event_count) {
    horizon_ = {context.timing.tick_of(packet.number) - packet.settled_lag, packet.event_count};
  }
  if (waiting_.size() >= std::size_t{4} * view_mask_bits) drop_outdated_snapshots();
  waiting_.push_back({packet.number, waiting_bytes_.size(), packet.entities.size()});
  waiting_bytes_.insert(waiting_bytes_.end(), packet.entities.begin(), packet.entities.end());
}

// A game that is paused or loading may go on receiving without an update. Snapshots that arrived 64 or more before
// the last are too old for a view to name.
void ClientMatch::drop_outdated_snapshots() {
  waiting_.erase(waiting_.begin(), waiting_.end() - std::ptrdiff_t{2} * view_mask_bits);
  const std::size_t dropped_bytes = waiting_.front().offset;
  waiting_bytes_.erase(waiting_bytes_.begin(), waiting_bytes_.begin() + static_cast<std::ptrdiff_t>(dropped_bytes));
  for (WaitingSnapshot& snapshot : waiting_) snapshot.offset -= dropped_bytes;
}

void ClientMatch::measure(const SnapshotPacket& packet, double now_s) {
  if (packet.report && packet.number == arrived_.newest()) {
    statistics_.loss_up = packet.report->loss_up;
    statistics_.input_margin_ms = packet.report->input_margin_ms;
    statistics_.guessed_inputs = packet.report->guessed_inputs;
    statistics_.clamps = packet.report->clamps;
    statistics_.missed_events = packet.report->missed_events;
  }
  const double hold_ticks = static_cast<double>(packet.echo_hold) / echo_units;
  // The echo wraps after 71 minutes, so an old one is no use. A repeated one is no news.
  if (std::exchange(last_echo_us_, packet.echo_us) == packet.echo_us || hold_ticks > 60 * context.timing.tick_hz)
    return;
  const auto now_us = static_cast<std::uint32_t>(std::llround((now_s - *first_packet_s_) * 1e6));
  const double since_sent_s = static_cast<std::int32_t>(now_us - packet.echo_us) * 1e-6;
  clock_.add_sample(now_s - since_sent_s, static_cast<double>(context.timing.tick_of(packet.number)) - hold_ticks);
  congestion_.note_arrival(
      now_s - since_sent_s,
      (static_cast<double>(context.timing.tick_of(packet.number)) - hold_ticks) / context.timing.tick_hz, now_s);
  round_trip_s_.add(std::max(0.0, since_sent_s - hold_ticks / context.timing.tick_hz));
}

int ClientMatch::update(double now_s, const void* input, const std::function<void()>& on_tick) {
  fired.clear();
  firings.clear();
  ledger.hits.clear();
  ledger.effects.clear();
  outgoing = {};
  deliver_events();

  int ticks = 0;
  if (clock_.has_sample()) {
    clock_.advance(now_s);
    if (input != nullptr) inputs_.sample(input, fraction_);
    // Snapshots take effect only on a tick boundary.
    if (clock_.tick() > tick_) {
      replicas_.prefetch();
      decode_snapshots();
    }
  }
  if (decoded_.newest() >= 0 && clock_.tick() >= 0) {
    const Tick catch_up = playing() ? std::max(context.timing.late_window, context.timing.ticks(least_catch_up_ms)) : 1;
    const Tick first = std::max(tick_ + 1, clock_.tick() - catch_up + 1);
    if (playing() && first > tick_ + 1) {
      statistics_.skipped_ticks += first - tick_ - 1;
      log_.say("the client fell behind its clock, and skipped ticks");
      own_rounds_.clear();
      announced_rounds_.clear();
    }
    for (Tick tick = first; tick <= clock_.tick(); ++tick, ++ticks) {
      run_tick(tick);
      on_tick();
    }
    fraction_ = std::min(clock_.fraction(), 1 - 0x1p-20F);
    stage.draw_frame(tick_, fraction_);
  }
  // Until it plays, a client sends empty packets at the tick rate, for the server to echo.
  const bool due =
      ticks > 0 || (!playing() && (!first_packet_s_ || now_s - last_packet_s_ >= 0.9 * context.timing.dt_s));
  if (due && congestion_.may_send(now_s)) write_packet(now_s);
  return ticks;
}

void ClientMatch::decode_snapshots() {
  for (const WaitingSnapshot& snapshot : waiting_) {
    // A view could not name it.
    if (snapshot.number <= arrived_.newest() - view_mask_bits) continue;
    if (replicas_.add_snapshot(snapshot.number, Bytes(waiting_bytes_).subspan(snapshot.offset, snapshot.size),
                               firings)) {
      decoded_.add(snapshot.number);
    } else {
      log_.say("a snapshot could not be decoded");
    }
  }
  waiting_.clear();
  waiting_bytes_.clear();
}

void ClientMatch::deliver_events() {
  messages.clear();
  std::swap(arrived_events_, shown_events_);
  arrived_events_.clear();
  Bytes records = shown_events_.bytes();
  while (const std::optional<Bytes> record = RecordList::take(records)) {
    const std::optional<Event> event = decode_event(*record, context.timing.tick_of(arrived_.newest()));
    if (!event) continue;
    if (const auto* message = std::get_if<Bytes>(&*event)) {
      messages.push_back(*message);
    } else if (const auto* confirmed = std::get_if<HitEvent>(&*event)) {
      ledger.confirm(*confirmed);
      own_rounds_.remove(confirmed->round);
      announced_rounds_.remove(confirmed->round);
    } else if (const auto* effect = std::get_if<KeyedEffect>(&*event)) {
      ledger.confirm(*effect);
    } else if (const auto& round = std::get<FiredRound>(*event); is_sane(context.description, round)) {
      firings.push_back({round.key.entity, 1});
      if (context.description.rounds[round.kind].instant_range_m == 0) announced_rounds_.add_in_flight(round, tick_);
    }
  }
  if (horizon_ && channel_.delivered_count() >= horizon_->event_count) {
    ledger.cancel_through(std::exchange(horizon_, std::nullopt)->tick);
  }
  ledger.cancel_through(tick_ - context.timing.ticks(answer_timeout_ms));
}

void ClientMatch::run_tick(Tick tick) {
  const Timing& timing = context.timing;
  tick_ = tick;
  const Tick age = tick - timing.tick_of(decoded_.newest());
  const int delay = view_delay_.next(tick, age, round_trip_s_.deviation() * timing.tick_hz);
  views_[tick] = {tick, decoded_, delay};
  inputs_.commit(tick, {decoded_.newest(), static_cast<std::uint32_t>(decoded_.newest_bits()), delay});
  statistics_.view_delay_ms = static_cast<float>(timing.milliseconds(delay) / subticks);
  statistics_.degraded = age > std::max<Tick>(timing.max_extrapolation, delay / subticks);
  if (statistics_.degraded) log_.say("snapshots are older than max_extrapolation_ms, so others stand still");

  const std::size_t first_new_round = fired.size();
  KeyedStep step(context, tick, Reason::live, fired, new_effects_);
  checksum_ = 0;
  for (Replica* replica : replicas_.all()) {
    if (replica->prediction == nullptr) continue;
    if (replica->prediction->step(step, inputs_)) ++statistics_.corrections;
    if (replica->prediction->started()) checksum_ += replica->prediction->checksum();
  }
  for (FiredRound& round : std::span(fired).subspan(first_new_round)) {
    round.client = welcome.client;
    own_rounds_.queue(round);
  }
  for (const KeyedEffect& effect : new_effects_) ledger.predict(effect);
  new_effects_.clear();

  if (!stage.pose_tick(views_, tick)) ++statistics_.starved_ticks;
  own_rounds_.advance(tick, stage, *this);
  Unreported unreported;
  announced_rounds_.advance(tick, stage, unreported);
}

void ClientMatch::hit(const Hit& hit, const void* /*judged_state*/) { ledger.predict(hit); }

void ClientMatch::write_packet(double now_s) {
  if (!first_packet_s_) first_packet_s_ = now_s;
  last_packet_s_ = now_s;
  InputPacket packet{.epoch = welcome.epoch,
                     .sent_at_us = static_cast<std::uint32_t>(std::llround((now_s - *first_packet_s_) * 1e6)),
                     .sequence = sequence_++,
                     .reliable = channel_.next_part()};
  if (arrived_.newest() >= 0) {
    packet.heard_number = static_cast<std::uint16_t>(arrived_.newest() + 1);
    packet.heard_at_ms = static_cast<std::uint16_t>(std::llround((heard_s_ - *first_packet_s_) * 1e3));
  }
  inputs_.write(packet, checksum_);
  outgoing = encode(packet, packet_buffer_);
  congestion_.note_sent(now_s, outgoing.size());
}

std::span<const DrawnRound> ClientMatch::draw_rounds() {
  drawn_rounds_.clear();
  own_rounds_.draw(fraction_, drawn_rounds_);
  announced_rounds_.draw(fraction_, drawn_rounds_);
  return drawn_rounds_;
}

ClientStatistics ClientMatch::report() const {
  ClientStatistics now = statistics_;
  now.rtt_ms = static_cast<float>(round_trip_s_.mean() * 1000);
  now.jitter_ms = static_cast<float>(round_trip_s_.deviation() * 1000);
  now.loss_down = accounted_.missing_share(context.timing.regular_stride);
  congestion_.report(now);
  return now;
}

}  // namespace fairshot::detail
