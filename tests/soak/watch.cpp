#include "watch.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <set>

#include "built_in_games.hpp"
#include "chat_check.hpp"
#include "convergence.hpp"
#include "describe/scenario/scenario.hpp"
#include "description/scalars.hpp"
#include "fairshot/flight.hpp"
#include "fairshot/playback.hpp"
#include "fault.hpp"
#include "messages/errors.hpp"
#include "once.hpp"
#include "play/match/observer.hpp"
#include "score/scoring/round_record.hpp"
#include "skirmish/features/radio.hpp"

// AddressSanitizer has a heap of its own. Without it, this is null.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();  // NOLINT

namespace fairshot::soak {
namespace {

std::size_t heap_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/// A sum is finite only if each of its terms is.
void require_finite(double sum, std::string_view where) {
  if (!std::isfinite(sum)) throw Fault(fmt::format("{} is not a finite number", where));
}
template <typename T>
double sum_of(Vec3<T> vector) {
  return vector.x + vector.y + vector.z;
}
double sum_of(const Pose& pose) { return sum_of(pose.to_world({1, 1, 1})); }
double sum_of(const ConnectionStatistics& link) {
  return link.rtt_ms + link.jitter_ms + link.loss_up + link.loss_down + link.input_margin_ms;
}

class Watcher final : public harness::MatchObserver {
 public:
  Watcher(const harness::MatchSpec& spec, Cycle cycle) : spec_(spec), cycle_(cycle), convergence_(next_stretch()) {}

  void server_updated(const Playable& game, Server& server, double now_s) override {
    game_ = &game;
    description_ = &game.description();
    coverage_.played_s = now_s;
    throw_if_error<Fault>(server.validate(), "the server is not valid");
    for (const FiredRound& round : server.fired()) {
      fired_.add(round.key);
      ++rounds_by_shooter_[round.key.entity];
      require_finite(sum_of(round.origin) + sum_of(round.velocity_mps), "a round on the server");
    }
    for (const Hit& hit : server.hits()) {
      fired_.require(hit.round, "a round hit");
      struck_.add(hit.round, hit.target);
      require_finite(sum_of(hit.point) + sum_of(hit.target_pose) + sum_of(hit.velocity_mps), "a hit");
    }
    for (const SettledInput& input : server.settled_inputs()) {
      settled_.add({.entity = {.slot = input.client}, .tick = input.tick});
      require_finite(sum_of(server.statistics(input.client)), "a seat's statistics");
      if (!input.applied && convergence_.covers(input.tick) && can_be_late()) {
        throw Fault(fmt::format("seat {} lost its input for tick {} on a healed link", input.client, input.tick));
      }
    }
    for (; final_tick_ <= server.final_tick(); ++final_tick_) {
      const std::span<const EntityView> entities = server.entities_at(final_tick_);
      for (const EntityView& entity : entities) require_finite_state(entity, "on the server");
      if (convergence_.needs_truth(final_tick_)) convergence_.add_truth(final_tick_, places_of(entities));
    }
    check_records(server);
    if (convergence_.is_complete()) end_cycle(game, now_s);
  }

  void client_resynced(std::size_t index, Tick first_tick) override {
    ++coverage_.resyncs;
    ClientLog& log = log_of(index);
    log.resynced_at = first_tick;
    for (Once* once : {&log.fired, &log.hits.predicted, &log.effects.predicted}) once->allow_again_from(first_tick);
  }

  void client_updated(std::size_t index, Client& client, double now_s) override {
    throw_if_error<Fault>(client.validate(), "a client is not valid");
    ClientLog& log = log_of(index);
    for (const FiredRound& round : client.fired()) log.fired.add(round.key);
    for (const HitEvent& event : client.hits()) {
      log.hits.add(event.round, event.verdict, event.was_predicted, event.target);
      if (event.verdict == Verdict::confirmed) struck_.require(event.round, "a hit was confirmed", event.target);
    }
    for (const EffectEvent& event : client.effects()) log.effects.add(event.key, event.verdict, event.was_predicted);
    // The update that went back has cancelled the old predictions, and the new ones may be cancelled in their turn.
    if (const auto first_tick = std::exchange(log.resynced_at, std::nullopt)) {
      for (VerdictLog* verdicts : {&log.hits, &log.effects}) verdicts->cancelled.allow_again_from(*first_tick);
    }
    for (const FiringEvent& event : client.firings()) {
      log.rounds_by_shooter[event.shooter] += event.rounds;
      if (log.rounds_by_shooter[event.shooter] > rounds_by_shooter_[event.shooter]) {
        throw Fault(fmt::format("client {} heard of more rounds than entity {} fired", index, event.shooter.value()));
      }
    }
    coverage_.client_events += client.hits().size() + client.effects().size() + client.firings().size();

    for (const Drawn& drawn : client.frame()) {
      require_finite_state(drawn, "in a frame");
      require_finite(sum_of(drawn.pose) + sum_of(drawn.previous_pose), "a drawn pose");
    }
    for (const DrawnRound& round : client.rounds()) require_finite(sum_of(round.position), "a drawn round");
    require_finite(sum_of(client.statistics()) + client.statistics().view_delay_ms, "a client's statistics");

    coverage_.paused_frames += client.time_scale() == 0 ? 1 : 0;
    for (const Message& message : client.received()) check_message(index, client, message);
    for (const Correction& each : client.corrections()) check_correction(index, each);

    if (convergence_.covers(ticks_in(now_s))) convergence_.expect(index);
    if (client.status() == Client::Status::playing && convergence_.covers(client.tick())) {
      convergence_.add_view(index, client.id(), client.tick(), places_of(client.tick_entities()));
      viewers_.insert(index);
    }
  }

  void round_scored(const harness::RoundRecord& round, const harness::ShotRow& verdict) override {
    if (round.repeated) throw Fault(fmt::format("round {} was fired or registered twice", verdict.round));
    if (verdict.server_fired) log_of(verdict.client).scored.add(round.key, round.only_target);
    coverage_.abandoned_rounds += round.abandoned ? 1 : 0;
  }

  Coverage finish() {
    if (coverage_.converged_pairs == 0) throw Fault("the match ended before convergence was checked");
    coverage_.rounds = fired_.count();
    coverage_.hits = struck_.count();
    return coverage_;
  }

 private:
  /// Hits or effects. Each verdict comes once at most, and only a prediction can be cancelled.
  struct VerdictLog {
    Once predicted, confirmed, cancelled;

    explicit VerdictLog(const std::string& what)
        : predicted(what + " predicted"), confirmed(what + " confirmed"), cancelled(what + " cancelled") {}
    void add(const Key& key, Verdict verdict, bool was_predicted, EntityId victim = {}) {
      if (verdict == Verdict::cancelled || was_predicted) predicted.require(key, "a prediction was answered", victim);
      (verdict == Verdict::predicted   ? predicted
       : verdict == Verdict::confirmed ? confirmed
                                       : cancelled)
          .add(key, victim);
    }
  };
  struct ClientLog {
    Once fired, scored;
    VerdictLog hits, effects;
    std::map<EntityId, std::uint64_t> rounds_by_shooter;
    std::optional<Tick> resynced_at;

    explicit ClientLog(const std::string& name)
        : fired(name + " fired a round"),
          scored(name + " had a round of the server's scored"),
          hits(name + " had a hit"),
          effects(name + " had an effect") {}
  };

  ClientLog& log_of(std::size_t index) {
    return clients_.try_emplace(index, fmt::format("client {}", index)).first->second;
  }
  Tick ticks_in(double seconds) const { return std::llround(seconds * spec_.settings.tick_hz); }
  /// With a short window, or one copy of each input, mere jitter loses inputs.
  bool can_be_late() const { return spec_.settings.late_window_ms >= 100 && spec_.settings.input_copies != 1; }

  /// The skirmish's bots check their briefings themselves.
  void check_message(std::size_t index, const Client& client, const Message& message) {
    ++coverage_.messages;
    const std::string& channel = description_->channels[message.channel].name;
    if (channel == "chat") {
      const bool has_time_to_spread = convergence_.needs_truth(final_tick_) && !convergence_.covers(final_tick_);
      chat_.hear(index, message.as<sim::ChatLine>().number, has_time_to_spread);
    } else if (channel == "kill-cam") {
      ++coverage_.kill_cams;
      Playback playback = value_or_throw<Fault>(Playback::create(*game_, client, message.bytes));
      for (Tick tick = playback.first_tick(); tick <= playback.last_tick(); ++tick) {
        for (const Drawn& drawn : playback.frame(static_cast<double>(tick) - 0.5))
          require_finite_state(drawn, "in a kill-cam");
      }
      for (const Hit& hit : playback.hits()) struck_.require(hit.round, "a kill-cam showed a hit", hit.target);
    }
  }

  /// Only a death and a respawn change a trooper's look behind its player's back.
  void check_correction(std::size_t index, const Correction& correction) const {
    if (spec_.lethal || !can_be_late() || correction.field < 0 || !convergence_.covers(correction.tick)) return;
    if (description_->types[correction.type].fields[correction.field].name != "look") return;
    throw Fault(
        fmt::format("client {} and the server summed its turns differently by tick {}", index, correction.tick));
  }

  Convergence next_stretch() {
    const double from_s = cycles_++ * cycle_.length_s() + cycle_.checked_from_s();
    return {ticks_in(from_s), ticks_in(from_s + Cycle::checked_s), spec_.settings.tick_hz};
  }

  void check_records(Server& server) {
    for (const ContestedHit& hit : server.contested()) {
      if (hit.registered) struck_.require(hit.round, "a hit had a verdict", hit.registered);
      if (server.fairness(hit.client).evidence.false_reports > 0) throw Fault("an honest client's report was false");
    }
    for (const FlightPiece& piece : server.flight_pieces()) {
      flight_.insert(flight_.end(), piece.bytes.begin(), piece.bytes.end());
      if (!piece.is_last) continue;
      if (const Result<Flight> saved = read_flight(flight_); !saved || !saved->is_whole)
        throw Fault("a flight recording cannot be read: " + saved.error());
      flight_ = std::vector<std::byte>();
    }
  }

  void end_cycle(const Playable& game, double now_s) {
    coverage_.converged_pairs += convergence_.judge(game.fair_distance_m());
    for (const std::size_t client : std::exchange(viewers_, {})) chat_.require_caught_up(client);
    convergence_ = next_stretch();
    std::size_t& most_bytes = now_s < spec_.duration_s / 2 ? coverage_.early_heap_bytes : coverage_.late_heap_bytes;
    most_bytes = std::max(most_bytes, heap_bytes());
  }

  void require_finite_state(const EntityView& entity, std::string_view where) const {
    soak::require_finite(description_->types[entity.type], entity.state, where);
  }

  Convergence::Places places_of(std::span<const EntityView> entities) const {
    Convergence::Places places;
    for (const EntityView& entity : entities) {
      const EntityType& type = description_->types[entity.type];
      places[entity.id] = {RoleReader(type).position(entity.state), entity.owner, type.relevance_m};
    }
    return places;
  }

  const harness::MatchSpec& spec_;
  Cycle cycle_;
  int cycles_ = 0;
  Convergence convergence_;
  ChatCheck chat_;
  const Game* game_ = nullptr;
  const Description* description_ = nullptr;
  Once fired_{"the server fired a round"}, struck_{"the server registered a hit"}, settled_{"an input was settled"};
  std::map<EntityId, std::uint64_t> rounds_by_shooter_;
  std::map<std::size_t, ClientLog> clients_;
  std::set<std::size_t> viewers_;  ///< Those that have drawn in this cycle's checked stretch.
  std::vector<std::byte> flight_;  ///< What there is of the file that is being saved.
  Tick final_tick_ = 0;
  Coverage coverage_;
};

}  // namespace

void require_finite(const Record& type, const void* state, std::string_view where) {
  for (const Field& field : type.fields) {
    if (!detail::is_real(field.scalar)) continue;
    for (std::uint32_t i = 0; i < field.count; ++i) {
      const std::uint32_t offset = field.offset + i * detail::scalar_bytes(field.scalar);
      if (std::isfinite(detail::read_real(state, offset, field.scalar))) continue;
      throw Fault(fmt::format("'{}' is not a finite number {}", field.name, where));
    }
  }
}

void require_flat_memory(const Coverage& coverage) {
  if (coverage.late_heap_bytes <= coverage.early_heap_bytes + 2'000'000) return;
  throw Fault(fmt::format("the heap grew from {} to {} bytes", coverage.early_heap_bytes, coverage.late_heap_bytes));
}

Coverage watch(const RandomScenario& scenario) {
  const harness::Case played = harness::parse_cases(scenario.toml, "soak.toml", {.games = cli::built_in_games()}).at(0);
  Watcher watcher(played.match, scenario.cycle);
  const auto result = harness::play_match(played.match, played.first_seed, {.observers = {&watcher}, .flight_s = 5});
  const harness::Tally total = result.value().total();
  for (const harness::Metric& metric : harness::metrics()) require_finite(metric.value(total).value_or(0), metric.name);
  return watcher.finish();
}

}  // namespace fairshot::soak
