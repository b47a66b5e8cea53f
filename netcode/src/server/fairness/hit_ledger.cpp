#include "server/fairness/hit_ledger.hpp"

#include <numeric>

namespace fairshot::detail {
namespace {

/// How long past a round's span the server waits for its shooter's word.
constexpr double report_wait_ms = 10'000;
constexpr double closing_interval_ms = 500, held_input_ms = 100;
/// How long past a round's span a claim can still be explained.
constexpr double explained_ms = 4000;
/// What a client earns. It may also have seen hits by rounds that the server never fired.
constexpr std::size_t claims_per_round = 2, claims_per_round_of_several_victims = 16, claims_per_closing = 2;

bool has_several_victims(const RoundKind& kind) { return kind.max_victims > 1 || kind.blast_radius_m > 0; }

struct RefusalKind {
  std::uint64_t Refusals::*count;
  Disagreement cause;
};

RefusalKind kind_of_refusal(Clamp::Cause cause) {
  switch (cause) {
    case Clamp::Cause::cover:
      return {&Refusals::cover, Disagreement::victim_covered};
    case Clamp::Cause::dead:
      return {&Refusals::dead, Disagreement::target_dead};
    case Clamp::Cause::unseen:
      return {&Refusals::unseen, Disagreement::late_round};
    case Clamp::Cause::late:
      return {&Refusals::late, Disagreement::late_round};
    case Clamp::Cause::defence:
      return {&Refusals::defence, Disagreement::victim_defended};
    case Clamp::Cause::distance:
    case Clamp::Cause::age:
      break;
  }
  return {&Refusals::distance, Disagreement::clamped};
}

}  // namespace

HitLedger::HitLedger(const MatchContext& context, const EntityStore& store, const Connections& connections,
                     FlightRecorder& recorder)
    : context_(context),
      store_(store),
      connections_(connections),
      recorder_(recorder),
      span_(hit_report_span(context)),
      barriers_(context, store),
      shooters_(context.memory),
      reporters_(context.memory),
      open_(context, span_),
      claims_(with_room<HitClaim>(max_hit_report_bytes, context.memory)),
      closed_(with_room<ContestedHit>(2048, context.memory)),
      contested_(with_room<ContestedHit>(2048, context.memory)) {}

void HitLedger::reset_client(ClientId client, bool keeps_totals) {
  const Tick kept_ticks = span_ + context_.timing.ticks(explained_ms);
  if (client < shooters_.size()) {
    open_.give_up(client, max_tick);
    open_.close(shooters_, closed_);
    if (!keeps_totals) shooters_[client] = ShooterRecord(context_.memory, kept_ticks);
  }
  while (shooters_.size() <= client) shooters_.emplace_back(context_.memory, kept_ticks);
  reporters_.resize(shooters_.size());
  reporters_[client] = {};
  open_.start_client(client, store_.tick());
}

ContestedHit HitLedger::contested_by(const Key& round, RoundKindId kind, ClientId client, Tick tick) const {
  return {.round = round,
          .kind = kind,
          .client = client,
          .tick = tick,
          .several_victims = has_several_victims(context_.description.rounds[kind])};
}

HitLedger::Victim HitLedger::measure(const Hit& hit, std::uint32_t part_index) {
  const Entity& target = *store_.find_live(hit.target);
  Victim victim{target.controller, target.states.at(store_.tick()).teleports};
  barriers_.consider(hit, part_index);
  const std::optional<Vec3d> true_point = barriers_.true_point();
  if (!true_point) return victim;
  // A game's numbers may run away.
  if (const auto ghost_m = static_cast<float>(length(*true_point - hit.point)); std::isfinite(ghost_m))
    victim.ghost_m = ghost_m;
  const bool was_checked = context_.policy.judging == Judging::view && context_.settings.protect_cover;
  victim.is_behind_cover = !was_checked && barriers_.covers(*true_point);
  return victim;
}

void HitLedger::award(const Hit& hit, const Victim& victim, const void* judged_state) {
  recorder_.add_awarded(hit, victim.controller, victim.teleports, judged_state);
  if (hit.client == no_client) return;
  ShooterRecord& shooter = shooters_[hit.client];
  const Entity& target = *store_.find(hit.target);
  if (!store_.has_lived_since(hit.target, store_.tick()) ||
      target.states.at(store_.tick()).teleports != victim.teleports)
    shooter.add_kill({hit.target, victim.teleports, hit.tick, store_.tick()});
  ContestedHit awarded = contested_by(hit.round, hit.kind, hit.client, hit.tick);
  awarded.registered = hit.target;
  awarded.part_id = hit.part_id;
  awarded.outcome = hit.outcome;
  awarded.behind_cover = victim.is_behind_cover;
  awarded.ghost_m = victim.ghost_m;
  awarded.on_scenery = target.type->type.is_cover && victim.controller == no_client;
  shooter.count_hit(awarded);
  open_.add(OpenRounds::Word::awarded, awarded);
}

void HitLedger::refuse(const Hit& hit, Clamp::Cause cause) {
  const RefusalKind kind = kind_of_refusal(cause);
  ++(shooters_[hit.client].totals.refusals.*kind.count);
  ContestedHit refused = contested_by(hit.round, hit.kind, hit.client, hit.tick);
  refused.refused = hit.target;
  refused.cause = kind.cause;
  open_.add(OpenRounds::Word::refused, refused);
  recorder_.add_refused(hit, kind.cause);
}

void HitLedger::refuse_late_round(ClientId client, Tick fired) {
  ShooterRecord& shooter = shooters_[client];
  ++shooter.totals.refusals.late;
  shooter.note(fired, ShooterRecord::refused_as_late);
}

void HitLedger::note_output(const TickOutput& output) {
  const Tick held_before = store_.tick() - context_.timing.ticks(held_input_ms);
  for (auto first = output.fired.begin(), end = first; first != output.fired.end(); first = end) {
    end = std::find_if(first, output.fired.end(), [&](const FiredRound& each) {
      return each.client != first->client || each.key.tick != first->key.tick || each.kind != first->kind;
    });
    if (first->client == no_client) continue;
    ShooterRecord& shooter = shooters_[first->client];
    shooter.note(first->key.tick, ShooterRecord::fired);
    shooter.totals.rounds += end - first;
    const bool may_hit_several = has_several_victims(context_.description.rounds[first->kind]);
    shooter.earn_claims((end - first) * (may_hit_several ? claims_per_round_of_several_victims : claims_per_round));
    if (first->key.tick < held_before) shooter.totals.evidence.held_rounds += end - first;
  }
  for (const SettledInput& input : output.settled) {
    if (!input.applied) shooters_[input.client].note(input.tick, ShooterRecord::guessed);
    if (input.applied && input.tick < held_before) ++shooters_[input.client].totals.evidence.held_inputs;
  }
  for (const Clamp& clamp : output.clamps) {
    if (clamp.cause == Clamp::Cause::distance || clamp.cause == Clamp::Cause::age)
      shooters_[clamp.client].note(clamp.tick, ShooterRecord::clamped);
  }
}

bool HitLedger::is_possible(const HitClaim& claim) const {
  if (!claim.target || !claim.round.entity || claim.round.tick < 0) return false;
  if (!claim.was_seen) return true;
  const std::vector<RoundKind>& kinds = context_.description.rounds;
  if (claim.kind >= kinds.size()) return false;
  return claim.tick - claim.round.tick <= (kinds[claim.kind].is_instant() ? 0 : context_.life_ticks(kinds[claim.kind]));
}

void HitLedger::read_report(ClientId client, Bytes report) {
  const std::optional<HitReportHead> head = read_hit_report(report, claims_);
  if (head && head->number <= reporters_[client].last_report) return;
  if (head) reporters_[client].last_report = head->number;
  const bool is_sound = head && head->through <= store_.tick() &&
                        std::ranges::all_of(claims_, [&](const HitClaim& each) { return is_possible(each); });
  if (!is_sound || head->has_gap) open_.discard_word(client, store_.tick());
  if (!is_sound) {
    ++shooters_[client].totals.evidence.false_reports;
    return;
  }
  for (const HitClaim& claim : claims_) add_claim(client, claim);
  open_.advance(client, head->through);
}

void HitLedger::add_claim(ClientId client, const HitClaim& claim) {
  // A client whose clock goes back gives up rounds that the server has not come to yet.
  if (claim.round.tick > store_.tick() + context_.timing.history) return;
  if (!claim.was_seen) {
    open_.add(OpenRounds::Word::denied, {.round = claim.round, .client = client, .seen = claim.target});
    return;
  }
  if (!shooters_[client].spend_claim()) return open_.discard_word(client, claim.round.tick);
  ContestedHit seen = contested_by(claim.round, claim.kind, client, claim.tick);
  seen.seen = claim.target;
  explain(claim, seen);
  if (open_.add(OpenRounds::Word::seen, seen)) recorder_.add_claimed(claim, seen);
}

// It is done as the claim arrives, while the truth of its ticks is still remembered.
void HitLedger::explain(const HitClaim& claim, ContestedHit& hit) const {
  const ShooterRecord& shooter = shooters_[hit.client];
  const auto living = [&](EntityId id, Tick tick) {
    const Entity* entity = store_.find(id);
    if (entity == nullptr) return Posed{};
    tick = std::clamp(tick, store_.tick() - context_.timing.history + 1, store_.tick());
    const Posed posed = entity->exists_at(tick) ? store_.truth(*entity, tick) : Posed{};
    return posed.state != nullptr && entity->type->roles.alive(posed.state) ? posed : Posed{};
  };
  // What a step spawned, such as a grenade, ends as it fires.
  const Entity* source = store_.find(claim.round.entity);
  const bool shooter_has_ended = source != nullptr && !source->type->type.spawned_by_steps &&
                                 living(claim.round.entity, claim.round.tick).state == nullptr;
  const Posed target = living(claim.target, claim.tick);
  const bool target_lives = target.state != nullptr && target.teleports == claim.teleports;
  const ShooterRecord::Kill* kill = shooter.find_kill(claim.target, claim.teleports, claim.tick);
  hit.overkill = kill != nullptr && !shooter_has_ended && !(target_lives && claim.tick >= kill->applied);

  if (shooter.had(claim.round.tick, ShooterRecord::fired)) {
    hit.cause = target_lives && kill == nullptr ? shooter.doubt_about_view(claim.tick) : Disagreement::target_dead;
  } else if (shooter.had(claim.round.tick, ShooterRecord::refused_as_late)) {
    hit.cause = Disagreement::late_round;
  } else if (shooter.had(claim.round.tick, ShooterRecord::guessed) || claim.round.tick > store_.tick()) {
    hit.cause = Disagreement::input_lost;
  } else {
    hit.cause = shooter_has_ended ? Disagreement::shooter_dead : Disagreement::not_fired;
  }
}

void HitLedger::close_due() {
  next_closing_ = store_.tick() + context_.timing.ticks(closing_interval_ms);
  for (Connection* each : connections_.all()) {
    shooters_[each->id()].earn_claims(claims_per_closing);
    // A client that was not sent a hit cannot deny it.
    const std::uint64_t missed = each->channel().missed_events();
    if (std::exchange(reporters_[each->id()].missed_events, missed) != missed)
      open_.discard_word(each->id(), store_.tick());
    open_.give_up(each->id(), store_.tick() - span_ - context_.timing.ticks(report_wait_ms));
  }
  open_.close(shooters_, closed_);
}

void HitLedger::publish() {
  contested_.swap(closed_);
  closed_.clear();
  recorder_.add_verdicts(contested_);
}

void HitLedger::finish_update(const TickOutput& output) {
  note_output(output);
  for (Connection* each : connections_.all()) {
    if (const Bytes report = each->take_hit_report(); !report.empty()) read_report(each->id(), report);
  }
  if (store_.tick() >= next_closing_) close_due();
  publish();
}

void HitLedger::flush() {
  for (const Connection* each : connections_.all()) open_.give_up(each->id(), store_.tick());
  close_due();
  publish();
}

PlayerFairness HitLedger::fairness(const Connection& client) const {
  PlayerFairness now = shooters_[client.id()].summary();
  // Every member is a count, so a new kind is never left out.
  const auto counts = std::bit_cast<std::array<std::uint64_t, sizeof(Violations) / sizeof(std::uint64_t)>>(
      client.statistics().violations);
  now.evidence.violations = std::reduce(counts.begin(), counts.end());
  return now;
}

}  // namespace fairshot::detail
