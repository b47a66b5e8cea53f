// Plays one seed: the server's ticks and every client's frames in order of time, each shown to the scorer.
#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>

#include "common/thread_pool.hpp"
#include "messages/errors.hpp"
#include "play/match/bot_client.hpp"
#include "play/match/hiding_game.hpp"
#include "play/match/network.hpp"
#include "play/match/observer.hpp"
#include "play/match/sides.hpp"
#include "score/scoring/scorer.hpp"

namespace fairshot::harness {
namespace {

constexpr double longest_pause_s = 120;
/// How long scoring waits for a client to connect. One that never does counts as a disconnect.
constexpr double connect_limit_s = 10;
/// From the last client's first tick to the first scored one, at least.
constexpr double connected_rest_s = 0.5;
/// How long play goes on past the last scored round's flight, at most, for the sake of its confirmation.
constexpr double overtime_limit_s = 15;

class Match final : MatchEndpoints, public MatchCounters {
 public:
  Match(const MatchSpec& spec, std::uint64_t seed, const MatchHooks& hooks);
  std::optional<SeedTally> play();

 private:
  struct Participant {
    enum class Stage : std::uint8_t { expected, joined, left };

    ClientScorer* scorer = nullptr;
    std::unique_ptr<BotClient> machine;
    Stage stage = Stage::expected;
    ClientId seat = no_client;
    bool has_played = false;
    Tick owed_inputs = 0;  ///< Scored ticks after it should have connected, which count even if it had not.
    std::optional<double> counting_since_s;
    PlayerRecord record_at_start;
    Tally counted;
  };

  /// Of two at the same time, the server's comes first, and then the clients' by starting place.
  struct Turn {
    double at_s = 0;
    int place = -1;
    std::size_t client = 0;
    friend auto operator<=>(const Turn&, const Turn&) = default;
  };

  ClientId seat(std::size_t client) override;
  void unseat(std::size_t client) override;
  void server_receives(std::size_t client, Bytes packet, double arrived_s) override {
    server_.receive(participants_[client].seat, packet, arrived_s);
  }
  void client_receives(std::size_t client, Bytes packet, double arrived_s) override {
    if (const auto& machine = participants_[client].machine) machine->receive(packet, arrived_s);
  }
  std::optional<ClientCounters> counters(std::size_t client) const override;

  template <typename Event, typename... Arguments>
  void notify(Event event, Arguments&&... arguments) const {
    for (MatchObserver* observer : hooks_.observers) (observer->*event)(arguments...);
  }
  ServerConfig server_config();
  void server_turn(double now_s);
  std::optional<double> client_turn(std::size_t client, double now_s);
  void choose_scored_ticks(double now_s);
  void count_while_scored(std::size_t client, double now_s);
  void count_seat(std::size_t client);
  bool is_awaited(std::size_t client, double now_s) const;
  bool is_over(double now_s) const;
  SeedTally collect(double now_s);
  Tick ticks_in(double seconds) const {
    return std::llround(std::min(seconds, 2 * max_match_s) * spec_.settings.tick_hz);
  }

  const MatchSpec& spec_;
  std::uint64_t seed_;
  const MatchHooks& hooks_;
  HidingGame hiding_game_;
  Playable& server_game_ = hiding_game_.game();
  std::unique_ptr<Playable> scorer_game_;
  std::vector<Entrant> roster_;
  ThreadPool threads_{hooks_.server_threads};
  Server server_;
  Scorer scorer_;
  std::vector<Participant> participants_;
  std::unique_ptr<Network> network_;
  Tick next_final_tick_ = 0;
  std::optional<Tick> last_scored_tick_;
};

/// Every member is a count, so a new kind is never left out.
template <typename Counts>
std::uint64_t total_of(const Counts& kinds) {
  const auto counts = std::bit_cast<std::array<std::uint64_t, sizeof(Counts) / sizeof(std::uint64_t)>>(kinds);
  return std::reduce(counts.begin(), counts.end());
}

ServerConfig Match::server_config() {
  ServerConfig config{.settings = spec_.settings, .seed = game_seed(spec_, seed_), .jobs = threads_.if_parallel()};
  config.on_hit = [this](const Hit& hit, TypeId type, const void* judged_state) {
    notify(&MatchObserver::hit_registered, hit, type, judged_state);
  };
  return config;
}

Match::Match(const MatchSpec& spec, std::uint64_t seed, const MatchHooks& hooks)
    : spec_(spec),
      seed_(seed),
      hooks_(hooks),
      hiding_game_(make_match_game(spec, seed)),
      scorer_game_(make_match_game(spec, seed)),
      roster_(make_roster(spec, server_game_, seed)),
      server_(
          value_or_throw(Server::create(server_game_.hides_entities() ? hiding_game_ : server_game_, server_config()))),
      scorer_(*scorer_game_, spec.settings, {hooks.observers.begin(), hooks.observers.end()}),
      participants_(roster_.size()) {
  hiding_game_.report_to(scorer_.interest());
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    const ShotRow blank_row{.seed = seed,
                            .client = static_cast<int>(client),
                            .group = roster_[client].group->name,
                            .fair_distance_m = spec.fair_distance_m.value_or(scorer_game_->fair_distance_m())};
    participants_[client].scorer = &scorer_.add_client(blank_row);
  }
  network_ = (spec.transport == Transport::enet ? make_enet_network : make_virtual_network)(roster_, seed, *this);
}

std::optional<SeedTally> Match::play() {
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  turns.emplace();
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    turns.push({roster_[client].group->join_s, roster_[client].player.index, client});
  }
  for (double next_report_s = 1, unpaused_s = 0;;) {
    const Turn turn = turns.top();
    turns.pop();
    const double now_s = network_->wait_until(turn.at_s);
    if (turn.place >= 0) {
      if (const auto next_s = client_turn(turn.client, now_s)) turns.push({*next_s, turn.place, turn.client});
      continue;
    }
    server_turn(now_s);
    if (is_over(now_s)) return collect(now_s);
    if (server_.world().time_scale() > 0) unpaused_s = now_s;
    if (now_s > unpaused_s + longest_pause_s) {
      throw std::runtime_error(
          "the game stayed paused for two minutes. step_world does not run in a pause, so resume in while_paused or "
          "receive_message");
    }
    if (hooks_.stop != nullptr && hooks_.stop->load(std::memory_order_relaxed)) return std::nullopt;
    if (hooks_.on_progress && now_s >= next_report_s) {
      hooks_.on_progress(std::min(1.0, now_s / (spec_.warmup_s + spec_.duration_s)));
      next_report_s = now_s + 1;
    }
    turns.push({std::max(server_.next_tick_s(), now_s + 1e-6)});
  }
}

ClientId Match::seat(std::size_t client) {
  Player player = roster_[client].player;
  player.client = participants_[client].seat = server_.add_client();
  scorer_.assign_seat(player.client, *participants_[client].scorer);
  notify(&MatchObserver::client_seated, client, player.client);
  if (!roster_[client].group->spectator) server_game_.seat(server_.world(), player);
  return player.client;
}

/// Adds what the server holds about a client's seat, which is about to close.
void Match::count_seat(std::size_t client) {
  Participant& participant = participants_[client];
  if (participant.seat == no_client) return;
  const SeatStatistics statistics = server_.statistics(participant.seat);
  participant.counted.violations += total_of(statistics.violations);
  participant.counted.link_trouble += total_of(statistics.link_trouble);
}

void Match::unseat(std::size_t client) {
  count_seat(client);
  const ClientId seat = std::exchange(participants_[client].seat, no_client);
  if (!roster_[client].group->spectator) server_game_.unseat(server_.world(), seat);
  server_.remove_client(seat);
}

std::optional<ClientCounters> Match::counters(std::size_t client) const {
  const Participant& participant = participants_[client];
  if (!participant.machine || participant.seat == no_client) return std::nullopt;
  return ClientCounters{network_->counts(client), participant.machine->client().statistics().corrections,
                        server_.statistics(participant.seat).guessed_inputs};
}

void Match::server_turn(double now_s) {
  notify(&MatchObserver::server_turn_starts, *this, now_s);
  network_->deliver_to_server(now_s);
  server_.update(now_s);
  network_->send_from_server(server_.outgoing(), now_s);

  scorer_.server_updated(
      {server_.fired(), server_.hits(), server_.settled_inputs(), server_.clamps(), now_s, server_.tick()});
  notify(&MatchObserver::server_updated, server_game_, server_, now_s);
  for (const Participant& each : participants_) {
    if (each.seat != no_client) scorer_.interest().set_viewpoint(each.seat, server_.viewpoint(each.seat));
  }
  for (; next_final_tick_ <= server_.final_tick(); ++next_final_tick_) {
    const TickChanges changes = server_.changes_at(next_final_tick_);
    scorer_.finalise(next_final_tick_, changes.changed, changes.removed);
  }
  if (!last_scored_tick_) choose_scored_ticks(now_s);
  for (std::size_t client = 0; client < roster_.size(); ++client) count_while_scored(client, now_s);
}

/// Returns when its next turn is, unless it has left.
std::optional<double> Match::client_turn(std::size_t client, double now_s) {
  Participant& participant = participants_[client];
  const double leave_s = roster_[client].group->leave_s.value_or(std::numeric_limits<double>::infinity());
  if (participant.stage == Participant::Stage::expected) {
    participant.stage = Participant::Stage::joined;
    participant.machine = std::make_unique<BotClient>(spec_, roster_[client], seed_, *participant.scorer);
    network_->connect(client, now_s);
  } else if (now_s >= leave_s) {
    participant.stage = Participant::Stage::left;
    participant.machine.reset();
    participant.scorer->left();
    network_->disconnect(client, now_s);
    return std::nullopt;
  } else {
    network_->deliver_to_client(client, now_s);
    network_->send_from_client(client, participant.machine->play_frame(now_s), now_s);
    if (const auto tick = participant.machine->resynced_at()) notify(&MatchObserver::client_resynced, client, *tick);
    notify(&MatchObserver::client_updated, client, participant.machine->client(), now_s);
    if (participant.counting_since_s) {
      for (const Message& message : participant.machine->client().received())
        participant.counted.message_bytes += message.bytes.size();
    }
    participant.has_played = participant.machine->tick().has_value();
  }
  return std::min(participant.machine->next_frame_s(now_s), leave_s);
}

/// Whether the client may yet connect in good time.
bool Match::is_awaited(std::size_t client, double now_s) const {
  const Participant& participant = participants_[client];
  return !participant.has_played && participant.stage != Participant::Stage::left &&
         now_s < roster_[client].group->join_s + connect_limit_s;
}

void Match::choose_scored_ticks(double now_s) {
  Tick newest = server_.tick();
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    if (roster_[client].group->join_s == 0 && is_awaited(client, now_s)) return;
    if (const auto& machine = participants_[client].machine) newest = std::max(newest, machine->tick().value_or(0));
  }
  const Tick first = 1 + std::max(ticks_in(spec_.warmup_s), newest + ticks_in(connected_rest_s));
  last_scored_tick_ = first + std::max<Tick>(1, ticks_in(spec_.duration_s)) - 1;

  // A client that has left sees no round land, so its scoring ends early enough for the last one to be settled.
  const Tick settling = scorer_.longest_flight_steps() + ticks_in(spec_.settings.late_window_ms / 1000 + 1);
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    const ClientGroup& group = *roster_[client].group;
    const Tick last =
        group.leave_s ? std::min(*last_scored_tick_, ticks_in(*group.leave_s) - settling) : *last_scored_tick_;
    participants_[client].scorer->score_ticks(first, last);
    participants_[client].owed_inputs =
        std::max<Tick>(0, last + 1 - std::max(first, ticks_in(group.join_s + connect_limit_s)));
  }
}

/// Bytes, link figures and kills are counted while the server's next tick is one of the client's scored ticks.
void Match::count_while_scored(std::size_t client, double now_s) {
  Participant& participant = participants_[client];
  const bool is_scored = participant.scorer->scores(server_.tick() + 1);
  if (is_scored == participant.counting_since_s.has_value()) return;
  const bool is_player = participant.seat != no_client && !roster_[client].group->spectator;
  const PlayerRecord record = is_player ? server_game_.player_record(participant.seat) : participant.record_at_start;
  if (is_scored) {
    participant.counting_since_s = now_s;
    participant.record_at_start = record;
    notify(&MatchObserver::scoring_starts, client, *this);
    network_->reset_counts(client);
    return;
  }
  Tally& counted = participant.counted;
  counted.played_us = std::llround((now_s - *std::exchange(participant.counting_since_s, std::nullopt)) * 1e6);
  counted.link = network_->counts(client);
  counted.up_bytes = counted.link.up.sent_bytes;
  counted.down_bytes = counted.link.down.sent_bytes;
  counted.kills = std::max(0, record.kills - participant.record_at_start.kills);
  counted.deaths = std::max(0, record.deaths - participant.record_at_start.deaths);
}

bool Match::is_over(double now_s) const {
  if (!last_scored_tick_ || server_.tick() < *last_scored_tick_) return false;
  if (server_.tick() > *last_scored_tick_ + scorer_.longest_flight_steps() + ticks_in(overtime_limit_s)) return true;
  if (server_.final_tick() < *last_scored_tick_) return false;
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    const Participant& participant = participants_[client];
    if (is_awaited(client, now_s)) return false;
    if (participant.stage == Participant::Stage::joined && !participant.scorer->settled()) return false;
  }
  return true;
}

SeedTally Match::collect(double now_s) {
  SeedTally result{.seed = seed_};
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    const Participant& participant = participants_[client];
    const ClientGroup& group = *roster_[client].group;
    const bool never_connected =
        !participant.has_played && group.leave_s.value_or(now_s) >= group.join_s + connect_limit_s;
    count_seat(client);
    Tally tally = participant.scorer->finish();
    tally.merge(participant.counted);
    tally.inputs = std::max<std::uint64_t>(tally.inputs, participant.owed_inputs);
    tally.seats = tally.policed_seats = 1;
    tally.disconnects = network_->drops(client) + (never_connected ? 1 : 0);
    result.clients.push_back({roster_[client].group_index, std::move(tally)});
  }
  share_kills(roster_, result.clients);
  if (spec_.lethal) award_wins(roster_, result.clients);
  return result;
}

}  // namespace

std::optional<SeedTally> play_match(const MatchSpec& spec, std::uint64_t seed, const MatchHooks& hooks) {
  if (!spec.hit_parity) return Match(spec, seed, hooks).play();

  const auto half_of_progress = [&](double done) -> std::function<void(double)> {
    if (!hooks.on_progress) return {};
    return [&hooks, done](double share) { hooks.on_progress(done + share / 2); };
  };
  auto result = Match(spec, seed, {hooks.observers, half_of_progress(0), hooks.stop, hooks.server_threads}).play();
  if (!result) return std::nullopt;
  MatchSpec perfect_spec = spec;
  for (ClientGroup& group : perfect_spec.groups) group.link = {};
  const auto perfect = Match(perfect_spec, seed, {{}, half_of_progress(0.5), hooks.stop, hooks.server_threads}).play();
  if (!perfect) return std::nullopt;
  for (std::size_t client = 0; client < result->clients.size(); ++client) {
    result->clients[client].tally.perfect_link_rounds = perfect->clients[client].tally.shots.client_rounds;
    result->clients[client].tally.perfect_link_hits = perfect->clients[client].tally.shots.registered_hits;
  }
  return result;
}

}  // namespace fairshot::harness
