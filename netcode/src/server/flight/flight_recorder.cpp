#include "server/flight/flight_recorder.hpp"

namespace fairshot::detail {
namespace {

constexpr double before_refusal_ms = 5000, after_refusal_ms = 1000;
/// Beyond a round's span: the way of the server's word to the client, of the client's back, and the wait for closing.
constexpr double verdict_wait_ms = 2000;
/// The same client waits so many intervals for its next file, so that one cannot take them all.
constexpr int repeated_refusal_intervals = 4;

FlightKey flight_key(const Key& round, ClientId client, RoundKindId kind) {
  return {round.tick, round.entity, client, round.index, kind};
}

}  // namespace

FlightRecorder::FlightRecorder(const MatchContext& context, const EntityStore& store, const Connections& connections,
                               const ServerConfig& config)
    : context_(context),
      store_(store),
      kept_ticks_(static_cast<Tick>(std::ceil(config.flight_s * context.timing.tick_hz))),
      save_interval_(static_cast<Tick>(std::ceil(config.refusal_save_interval_s * context.timing.tick_hz))),
      verdict_wait_(hit_report_span(context) + context.timing.ticks(verdict_wait_ms)),
      pages_(context.memory, config.flight_bytes, kept_ticks_ + context.timing.ticks(FlightSaver::lead_in_ms)),
      poses_(context, store, connections, pages_),
      saver_(context, pages_),
      next_refusal_saves_(context.memory) {
  pages_.set_time(store.tick());
}

void FlightRecorder::reset_client(ClientId client, bool is_same_player) {
  poses_.reset_client(client);
  if (client >= next_refusal_saves_.size()) next_refusal_saves_.resize(client + 1);
  if (!is_same_player) next_refusal_saves_[client] = 0;
}

FlightStrike FlightRecorder::strike_of(const Hit& hit, const Entity& target, FlightStrike::Ruling ruling) const {
  const Launch* launch = store_.launch_of(hit.round);
  return {.key = flight_key(hit.round, hit.client, hit.kind),
          .tick = hit.tick,
          .target_pose = hit.target_pose,
          .point = hit.point,
          .from = hit.from,
          .velocity_mps = hit.velocity_mps,
          .point_in_part = hit.point_in_part,
          .fraction = hit.fraction,
          .target = hit.target,
          .author = launch != nullptr ? launch->key.entity : hit.round.entity,
          .victim = target.controller,
          .part_id = hit.part_id,
          .type = target.type->id,
          .outcome = hit.outcome,
          .strike = static_cast<std::uint8_t>(hit.strike),
          .ruling = ruling};
}

void FlightRecorder::add_awarded(const Hit& hit, ClientId victim, std::uint8_t teleports, const void* judged_state) {
  if (!is_on()) return;
  const Entity& target = *store_.find(hit.target);
  FlightStrike strike = strike_of(hit, target, FlightStrike::Ruling::awarded);
  strike.victim = victim, strike.teleports = teleports;
  pages_.add(FlightRecord::strike, strike, PoseSampler::state_to_keep(*target.type, judged_state));
  if (hit.client != no_client) poses_.watch_awarded(hit.client, hit.target, hit.tick);
}

void FlightRecorder::add_refused(const Hit& hit, Disagreement cause) {
  const Entity* target = is_on() ? store_.find(hit.target) : nullptr;
  if (target == nullptr) return;
  FlightStrike strike = strike_of(hit, *target, FlightStrike::Ruling::refused);
  strike.cause = cause;
  add_disputed(strike);
}

void FlightRecorder::add_claimed(const HitClaim& claim, const ContestedHit& explained) {
  const Entity* target = is_on() ? store_.find(claim.target) : nullptr;
  if (target == nullptr || target->type->type.hull.empty()) return;
  const Hit hit{.round = claim.round,
                .kind = claim.kind,
                .client = explained.client,
                .target = claim.target,
                .part_id = claim.part_id,
                .tick = claim.tick,
                .fraction = claim.fraction};
  FlightStrike strike = strike_of(hit, *target, FlightStrike::Ruling::claimed);
  strike.cause = explained.overkill ? Disagreement::none : explained.cause;
  strike.overkill = explained.overkill ? 1 : 0;
  add_disputed(strike);
}

void FlightRecorder::add_disputed(const FlightStrike& strike) {
  pages_.add(FlightRecord::strike, strike);
  const ClientId client = strike.key.client;
  const Tick tick = strike.tick;
  if (strike.overkill != 0 || tick > store_.tick()) return;
  // A round that comes after someone's death is an everyday event.
  if (strike.cause == Disagreement::target_dead || strike.cause == Disagreement::shooter_dead)
    return poses_.watch_briefly(client, strike.target, tick);
  poses_.watch_disputed(client, strike.target, tick);
  if (save_interval_ == 0 || store_.tick() < std::max(next_refusal_save_, next_refusal_saves_[client])) return;
  const FlightHeader span{.first_tick = tick - std::min<Tick>(context_.timing.ticks(before_refusal_ms), kept_ticks_),
                          .last_tick = tick + context_.timing.ticks(after_refusal_ms),
                          .refused_tick = tick,
                          .refused_client = client};
  if (saver_.save(span) == 0) return;
  next_refusal_save_ = store_.tick() + save_interval_;
  next_refusal_saves_[client] = store_.tick() + repeated_refusal_intervals * save_interval_;
}

void FlightRecorder::add_verdicts(std::span<const ContestedHit> verdicts) {
  if (!is_on()) return;
  for (const ContestedHit& hit : verdicts) {
    pages_.add(FlightRecord::verdict,
               FlightVerdict{flight_key(hit.round, hit.client, hit.kind), hit.registered, hit.refused, hit.seen,
                             hit.ghost_m, hit.cause, hit.reported, hit.overkill, hit.behind_cover, hit.on_scenery});
  }
}

void FlightRecorder::finish_update(const TickOutput& output, bool is_paused) {
  if (!is_on()) return;
  pages_.set_time(store_.tick());
  for (const FiredRound& round : output.fired) {
    pages_.add(FlightRecord::round, FlightRound{flight_key(round.key, round.client, round.kind), round.origin,
                                                round.velocity_mps, round.fraction});
  }
  poses_.finish_update();
  saver_.give_out(is_paused ? max_tick : store_.tick() - verdict_wait_, false);
}

void FlightRecorder::flush() {
  if (!is_on()) return;
  poses_.flush();
  saver_.give_out(max_tick, true);
}

std::uint32_t FlightRecorder::save() {
  return is_on() ? saver_.save({.first_tick = store_.tick() - kept_ticks_, .last_tick = store_.tick()}) : 0;
}

}  // namespace fairshot::detail
