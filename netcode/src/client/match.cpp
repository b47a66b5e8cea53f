#include "client/match.hpp"

#include "match/keyed_step.hpp"
#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// A hitch up to the late window is made up tick by tick, and at least one of this length.
constexpr double least_catch_up_ms = 250;

/// Others' rounds end where they strike what this client draws. Only the server says who was hit.
class Unreported final : public ImpactListener {
  bool hit(const Hit& /*hit*/, std::uint32_t /*part_index*/, const void* /*judged_state*/) override { return true; }
};

}  // namespace

ClientMatch::ClientMatch(const Game& game, const Hooks& hooks, const WelcomePacket& welcome, Mailbox& mailbox)
    : welcome_(welcome),
      context_(game, welcome.settings, welcome.seed, hooks.memory),
      log_(hooks, ""),
      mailbox_(mailbox),
      clock_(context_.settings, context_.timing),
      connection_(context_, welcome, clock_),
      snapshots_(context_.timing, hooks.memory, log_),
      inbox_(context_.timing, mailbox.events(), hooks.memory),
      inputs_(context_),
      delay_(context_),
      views_(hooks.memory, context_.timing.history),
      replicas_(context_, {welcome.first_spawn_slot}),
      predicted_(context_, replicas_, inputs_, welcome.client),
      scene_(context_, replicas_, welcome.client),
      reporter_(context_),
      events_(hooks.memory, reporter_),
      own_rounds_(context_),
      announced_rounds_(context_),
      fired_(with_room<FiredRound>(32, hooks.memory)),
      firings_(with_room<FiringEvent>(256, hooks.memory)),
      messages_(hooks.memory),
      new_effects_(hooks.memory),
      drawn_rounds_(hooks.memory) {}

void ClientMatch::receive(const SnapshotPacket& packet, double now_s) {
  if (!connection_.receive(packet, now_s)) return;
  inputs_.acknowledge(packet);
  inbox_.receive(packet, connection_.newest_snapshot());
  snapshots_.add(packet);
}

void ClientMatch::receive(const BulletinPacket& packet, double now_s) {
  if (packet.epoch != welcome_.epoch) return;
  if (packet.pulse) {
    connection_.receive(*packet.pulse, now_s);
    inbox_.receive(packet.pulse->reliable);
  }
  if (packet.parcel && !mailbox_.channels().receive(*packet.parcel, packet.after, now_s))
    log_.say("a packet of messages could not be decoded");
}

int ClientMatch::update(double now_s, const void* input, const std::function<void()>& on_tick) {
  outgoing_ = {};
  fired_.clear(), firings_.clear(), messages_.clear();
  events_.start_update();
  predicted_.corrections().start_update();
  inbox_.start_update();
  deliver_events();

  int ticks = 0;
  if (clock_.has_sample()) {
    clock_.advance(now_s);
    if (clock_.tick() < tick_) set_clock_back();
    if (input != nullptr && !is_paused()) inputs_.sample(input, fraction_);
    ticks = run_due_ticks(on_tick);
  }
  // These had to wait for their entities.
  if (ticks > 0) deliver_events();
  mailbox_.deliver(is_paused() ? max_tick : scene_.drawn().all);
  const bool probes = (!playing() || time_scale() < 1) && connection_.is_probe_due(now_s);
  if ((ticks > 0 || probes) && connection_.may_send(now_s)) send(now_s);
  return ticks;
}

const EntityView* ClientMatch::find_drawn(EntityId id) const {
  const std::span<const EntityView> entities = scene_.tick_entities();
  const auto found = std::ranges::lower_bound(entities, id, {}, &EntityView::id);
  return found != entities.end() && found->id == id ? &*found : nullptr;
}

void ClientMatch::deliver_events() {
  for (const Event& event : inbox_.release(scene_, is_paused())) {
    if (const auto* message = std::get_if<Bytes>(&event)) {
      messages_.push_back(*message);
    } else if (const auto* confirmed = std::get_if<HitEvent>(&event)) {
      const EntityView* shooter = find_drawn(confirmed->round.entity);
      events_.confirm(*confirmed, shooter == nullptr || shooter->owner == welcome_.client);
      own_rounds_.note_hit(confirmed->round);
      announced_rounds_.note_hit(confirmed->round);
    } else if (const auto* effect = std::get_if<KeyedEffect>(&event)) {
      events_.confirm(*effect);
    } else if (const auto& round = std::get<FiredRound>(event); is_sane(context_.description, round)) {
      firings_.push_back({round.key.entity, 1});
      if (!context_.description.rounds[round.kind].is_instant()) announced_rounds_.add_in_flight(round, tick_);
    }
  }
  if (const std::optional<Tick> reported = inbox_.take_reported_tick()) {
    events_.cancel_through(*reported);
    reporter_.advance(*reported);
  }
  events_.cancel_through(tick_ - context_.timing.ticks(event_lifetime_ms));
}

// The server has refused the inputs of the ticks that are given up, so nothing that was predicted in them will happen.
void ClientMatch::set_clock_back() {
  ++statistics_.resyncs;
  log_.say("the client's clock was over a second ahead of the server's, and went back");
  tick_ = std::max<Tick>(clock_.tick() - 1, 0);
  inputs_.start_timeline();
  delay_.restart();
  views_.clear();
  predicted_.set_clock_back(tick_);
  replicas_.forget_poses();
  is_posed_ = false;
  events_.cancel_through(max_tick);
  own_rounds_.clear();
  announced_rounds_.clear();
}

int ClientMatch::run_due_ticks(const std::function<void()>& on_tick) {
  // Snapshots take effect only on a tick boundary.
  if (clock_.tick() > tick_) {
    replicas_.prefetch();
    snapshots_.apply(connection_.newest_snapshot(), replicas_, firings_);
  }
  if (snapshots_.applied().newest() < 0 || clock_.tick() < 0) return 0;

  const Timing& timing = context_.timing;
  const Tick catch_up = playing() ? std::max(timing.late_window, timing.ticks(least_catch_up_ms)) : 1;
  const Tick first = std::max(tick_ + 1, clock_.tick() - catch_up + 1);
  if (playing() && first > tick_ + 1) {
    statistics_.skipped_ticks += first - tick_ - 1;
    log_.say("the client fell behind its clock, and skipped ticks");
    own_rounds_.clear();
    announced_rounds_.clear();
  }
  int ticks = 0;
  for (Tick tick = first; tick <= clock_.tick(); ++tick, ++ticks) {
    run_tick(tick);
    on_tick();
  }
  // A clock that has gone back as far as tick 0 has no tick to run yet.
  if (!is_posed_) return 0;
  fraction_ = std::min(clock_.fraction(), 1 - 0x1p-20F);
  scene_.draw_frame(fraction_);
  return ticks;
}

void ClientMatch::run_tick(Tick tick) {
  tick_ = tick;
  is_posed_ = true;
  choose_view();
  predict();
  if (!scene_.pose_tick(views_, tick, snapshots_.introduced())) ++statistics_.starved_ticks;
  own_rounds_.advance(tick, scene_, *this);
  Unreported unreported;
  announced_rounds_.advance(tick, scene_, unreported);
}

// The tick's input names its view, so that the server can judge its rounds against the same.
void ClientMatch::choose_view() {
  const Timing& timing = context_.timing;
  const SequenceWindow& applied = snapshots_.applied();
  const Tick age = tick_ - timing.tick_of(applied.newest());
  // The delay stays as long as full speed needs, since it could not grow back in time.
  const Tick full_speed_age = age + std::llround(clock_.ticks_withheld(connection_.round_trip_s()));
  const int delay = delay_.next(tick_, full_speed_age, connection_.jitter_ticks());
  views_[tick_] = {tick_, applied, delay};
  inputs_.commit(tick_, {applied.newest(), static_cast<std::uint32_t>(applied.newest_bits()), delay});
  statistics_.view_delay_ms = static_cast<float>(timing.milliseconds(delay) / subticks);
  statistics_.degraded = age > std::max<Tick>(timing.max_extrapolation, delay / subticks);
  if (statistics_.degraded) log_.say("snapshots are older than max_extrapolation_ms, so others stand still");
}

void ClientMatch::predict() {
  const std::size_t first_new_round = fired_.size();
  predicted_.cancel_spawns_through(
      std::max(snapshots_.spawned_through(), tick_ - context_.timing.ticks(event_lifetime_ms)));
  statistics_.corrections += predicted_.step(tick_, fired_, new_effects_);
  for (FiredRound& round : std::span(fired_).subspan(first_new_round)) {
    round.client = welcome_.client;
    own_rounds_.queue(round);
  }
  for (const KeyedEffect& effect : new_effects_) events_.predict(effect);
  new_effects_.clear();
}

bool ClientMatch::hit(const Hit& hit, std::uint32_t /*part_index*/, const void* /*judged_state*/) {
  const EntityView* drawn = find_drawn(hit.target);
  events_.predict(hit, context_, *replicas_.find(hit.target)->type, drawn != nullptr ? drawn->teleports : 0);
  return true;
}

void ClientMatch::send(double now_s) {
  InputPacket packet{.reliable = mailbox_.events().next_part()};
  inputs_.write(packet, predicted_.checksums());
  // Inputs come first, and channels get the room that is left.
  const std::size_t used_bytes = packet.inputs.size() + packet.reliable.records.size() + parcel_envelope_bytes;
  ParcelBuffer parcel;
  packet.parcel = mailbox_.channels().write(now_s, connection_.path(),
                                            max_payload_bytes - std::min(used_bytes, max_payload_bytes), parcel);
  if (used_bytes + (packet.parcel ? packet.parcel->size() : 0) + max_hit_report_bytes <= max_payload_bytes)
    packet.hit_report = reporter_.next_report(connection_.reporting_link(), now_s);
  outgoing_ = connection_.send(packet, now_s);
}

std::span<const DrawnRound> ClientMatch::draw_rounds() {
  drawn_rounds_.clear();
  own_rounds_.draw(fraction_, drawn_rounds_);
  announced_rounds_.draw(fraction_, drawn_rounds_);
  return drawn_rounds_;
}

ClientStatistics ClientMatch::statistics() const {
  ClientStatistics now = statistics_;
  now.missed_events = inbox_.expired_count();
  connection_.report(now);
  return now;
}

std::optional<Error> ClientMatch::validate() const {
  FAIRSHOT_INVARIANT(snapshots_.applied().newest() <= connection_.newest_snapshot());
  FAIRSHOT_INVARIANT(scene_.drawn().all <= snapshots_.introduced().all);
  FAIRSHOT_INVARIANT(snapshots_.introduced().all <= snapshots_.applied().newest());
  FAIRSHOT_INVARIANT(fraction_ >= 0 && fraction_ < 1);
  FAIRSHOT_INVARIANT(scene_.frame().size() == scene_.tick_entities().size());
  for (const EntityView& entity : scene_.tick_entities()) FAIRSHOT_INVARIANT(replicas_.find(entity.id) != nullptr);
  FAIRSHOT_VALIDATE_PART(inbox_);
  FAIRSHOT_VALIDATE_PART(mailbox_.channels());
  FAIRSHOT_VALIDATE_PART(events_);
  return replicas_.validate();
}

}  // namespace fairshot::detail
