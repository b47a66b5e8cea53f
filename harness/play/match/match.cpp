// Plays one seed: the server's ticks and every client's frames in order of time, each shown to the scorer.
#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>

#include "common/thread_pool.hpp"
#include "messages/errors.hpp"
#include "play/match/bot_client.hpp"
#include "play/match/hiding_game.hpp"
#include "play/match/live_match.hpp"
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

class Match final : MatchEndpoints, public MatchCounters, public LiveMatch {
 public:
  Match(const MatchSpec& spec, std::uint64_t seed, MatchHooks hooks);
  std::optional<SeedTally> play();

  void advance(double now_s) override;
  std::optional<double> scored_left_s() const override;
  SeedTally finish() override;

  std::optional<std::size_t> free_guest_place() const override;
  void add_guest(std::size_t client, Bot& controls, std::size_t vehicle, double now_s) override;
  void play_guest_frame(std::size_t client, double now_s) override;
  void wait_for_guest(std::size_t client, double until_s) override { participants_[client].awaited_until_s = until_s; }
  void remove_guest(std::size_t client) override;
  void change_link(std::size_t client, const LinkSpec& link) override { network_->change_link(client, link); }

  Server& server() override { return server_; }
  const Playable& server_game() const override { return server_game_; }
  ClientId seat_of(std::size_t client) const override { return participants_[client].seat; }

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
    Tick last_tick = std::numeric_limits<Tick>::max();  ///< No later one is scored.

    // A guest's.
    Bot* controls = nullptr;
    double awaited_until_s = 0;
    std::optional<double> leaving_since_s;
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
    for (MatchObserver* observer : hooks_.guest_observers) (observer->*event)(arguments...);
  }
  ServerConfig server_config();
  void take_turn();
  void server_turn(double now_s);
  std::optional<double> client_turn(std::size_t client, double now_s);
  void play_frame(std::size_t client, double now_s);
  bool is_leaving(std::size_t client, double now_s) const;
  Tick newest_tick() const;
  void choose_scored_ticks();
  void apply_scored_ticks(std::size_t client);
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
  MatchHooks hooks_;
  std::vector<RoundObserver*> guest_round_observers_;
  HidingGame hiding_game_;
  Playable& server_game_ = hiding_game_.game();
  std::unique_ptr<Playable> scorer_game_;
  std::vector<Entrant> roster_;
  ThreadPool threads_{hooks_.server_threads};
  Server server_;
  Scorer scorer_;
  std::vector<Participant> participants_;
  std::unique_ptr<Network> network_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  double now_s_ = 0, unpaused_s_ = 0;
  bool is_over_ = false;
  Tick next_final_tick_ = 0, first_scored_tick_ = 0;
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
  config.flight_s = hooks_.flight_s;
  config.on_hit = [this](const Hit& hit, TypeId type, const void* judged_state) {
    notify(&MatchObserver::hit_registered, hit, type, judged_state);
  };
  return config;
}

Match::Match(const MatchSpec& spec, std::uint64_t seed, MatchHooks hooks)
    : spec_(spec),
      seed_(seed),
      hooks_(std::move(hooks)),
      guest_round_observers_(hooks_.observers.begin(), hooks_.observers.end()),
      hiding_game_(make_match_game(spec, seed)),
      scorer_game_(make_match_game(spec, seed)),
      roster_(make_roster(spec, server_game_, seed)),
      server_(
          value_or_throw(Server::create(server_game_.hides_entities() ? hiding_game_ : server_game_, server_config()))),
      scorer_(*scorer_game_, spec.settings, guest_round_observers_),
      participants_(roster_.size()) {
  hiding_game_.report_to(scorer_.interest());
  std::ranges::copy(hooks_.guest_observers, std::back_inserter(guest_round_observers_));
  turns_.emplace();
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    const ShotRow blank_row{.seed = seed,
                            .client = static_cast<int>(client),
                            .group = roster_[client].group->name,
                            .fair_distance_m = spec.fair_distance_m.value_or(scorer_game_->fair_distance_m())};
    const ClientGroup& group = *roster_[client].group;
    participants_[client].scorer =
        group.guest ? &scorer_.add_client(blank_row, guest_round_observers_) : &scorer_.add_client(blank_row);
    if (!group.guest) turns_.push({group.join_s, roster_[client].player.index, client});
  }
  network_ = (spec.transport == Transport::enet ? make_enet_network : make_virtual_network)(roster_, seed, *this);
}

std::optional<SeedTally> Match::play() {
  for (double next_report_s = 1;;) {
    take_turn();
    if (is_over_) return collect(now_s_);
    if (hooks_.stop != nullptr && hooks_.stop->load(std::memory_order_relaxed)) return std::nullopt;
    if (hooks_.on_progress && now_s_ >= next_report_s) {
      hooks_.on_progress(std::min(1.0, now_s_ / (spec_.warmup_s + spec_.duration_s)));
      next_report_s = now_s_ + 1;
    }
  }
}

void Match::take_turn() {
  const Turn turn = turns_.top();
  turns_.pop();
  now_s_ = network_->wait_until(turn.at_s);
  if (turn.place >= 0) {
    if (const auto next_s = client_turn(turn.client, now_s_)) turns_.push({*next_s, turn.place, turn.client});
    return;
  }
  server_turn(now_s_);
  is_over_ = is_over(now_s_);
  if (server_.world().time_scale() > 0) unpaused_s_ = now_s_;
  if (!is_over_ && now_s_ > unpaused_s_ + longest_pause_s) {
    throw std::runtime_error(
        "the game stayed paused for two minutes. step_world does not run in a pause, so resume in while_paused or "
        "receive_message");
  }
  turns_.push({std::max(server_.next_tick_s(), now_s_ + 1e-6)});
}

void Match::advance(double now_s) {
  while (!is_over_ && turns_.top().at_s <= now_s) take_turn();
}

std::optional<double> Match::scored_left_s() const {
  if (!last_scored_tick_) return std::nullopt;
  return static_cast<double>(std::max<Tick>(0, *last_scored_tick_ - server_.tick())) / spec_.settings.tick_hz;
}

SeedTally Match::finish() {
  if (!last_scored_tick_) choose_scored_ticks();
  last_scored_tick_ = std::min(*last_scored_tick_, std::max(first_scored_tick_, newest_tick()));
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    apply_scored_ticks(client);
    participants_[client].awaited_until_s = 0;
  }
  while (!is_over_) take_turn();
  return collect(now_s_);
}

std::optional<std::size_t> Match::free_guest_place() const {
  for (std::size_t client = 0; client < roster_.size(); ++client) {
    if (roster_[client].group->guest && participants_[client].stage == Participant::Stage::expected) return client;
  }
  return std::nullopt;
}

void Match::add_guest(std::size_t client, Bot& controls, std::size_t vehicle, double now_s) {
  advance(now_s);
  participants_[client].controls = &controls;
  roster_[client].player.vehicle = vehicle;
  if (const auto next_s = client_turn(client, now_s)) turns_.push({*next_s, roster_[client].player.index, client});
}

void Match::play_guest_frame(std::size_t client, double now_s) {
  advance(now_s);
  play_frame(client, now_s);
}

void Match::remove_guest(std::size_t client) {
  Participant& participant = participants_[client];
  participant.awaited_until_s = 0;
  participant.leaving_since_s = now_s_;
  participant.last_tick = newest_tick();
  if (last_scored_tick_) apply_scored_ticks(client);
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
  const auto holds_up_scoring = [&](const Entrant& entrant) {
    return entrant.group->join_s == 0 && is_awaited(&entrant - roster_.data(), now_s);
  };
  if (!last_scored_tick_ && std::ranges::none_of(roster_, holds_up_scoring)) choose_scored_ticks();
  for (std::size_t client = 0; client < roster_.size(); ++client) count_while_scored(client, now_s);
}

/// Returns when its next turn is, unless it has left.
std::optional<double> Match::client_turn(std::size_t client, double now_s) {
  Participant& participant = participants_[client];
  const double leave_s = roster_[client].group->leave_s.value_or(std::numeric_limits<double>::infinity());
  if (participant.stage == Participant::Stage::expected) {
    participant.stage = Participant::Stage::joined;
    participant.machine =
        std::make_unique<BotClient>(spec_, roster_[client], seed_, *participant.scorer, participant.controls);
    network_->connect(client, now_s);
  } else if (now_s >= leave_s || is_leaving(client, now_s)) {
    participant.stage = Participant::Stage::left;
    participant.machine.reset();
    participant.scorer->left();
    network_->disconnect(client, now_s);
    return std::nullopt;
  } else if (now_s >= participant.awaited_until_s) {
    play_frame(client, now_s);
  }
  return std::min(participant.machine->next_frame_s(now_s), leave_s);
}

void Match::play_frame(std::size_t client, double now_s) {
  Participant& participant = participants_[client];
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

/// A guest who has asked to leave stays until its last rounds are settled.
bool Match::is_leaving(std::size_t client, double now_s) const {
  const Participant& participant = participants_[client];
  if (!participant.leaving_since_s) return false;
  return !participant.has_played || participant.scorer->settled() ||
         now_s > *participant.leaving_since_s + overtime_limit_s;
}

/// Whether the client may yet connect in good time. Nobody waits for a guest.
bool Match::is_awaited(std::size_t client, double now_s) const {
  const Participant& participant = participants_[client];
  const ClientGroup& group = *roster_[client].group;
  return !participant.has_played && participant.stage != Participant::Stage::left && !group.guest &&
         now_s < group.join_s + connect_limit_s;
}

Tick Match::newest_tick() const {
  Tick newest = server_.tick();
  for (const Participant& participant : participants_) {
    if (participant.machine) newest = std::max(newest, participant.machine->tick().value_or(0));
  }
  return newest;
}

void Match::choose_scored_ticks() {
  // A person expects their first shot to count.
  const double rest_s = std::ranges::any_of(spec_.groups, &ClientGroup::guest) ? 0 : connected_rest_s;
  first_scored_tick_ = 1 + std::max(ticks_in(spec_.warmup_s), newest_tick() + ticks_in(rest_s));
  last_scored_tick_ = first_scored_tick_ + std::max<Tick>(1, ticks_in(spec_.duration_s)) - 1;
  for (std::size_t client = 0; client < roster_.size(); ++client) apply_scored_ticks(client);
}

void Match::apply_scored_ticks(std::size_t client) {
  Participant& participant = participants_[client];
  const ClientGroup& group = *roster_[client].group;
  Tick last = std::min(*last_scored_tick_, participant.last_tick);
  // A client that has left sees no round land, so its scoring ends early enough for the last one to be settled.
  const Tick settling = scorer_.longest_flight_steps() + ticks_in(spec_.settings.late_window_ms / 1000 + 1);
  if (group.leave_s) last = std::min(last, ticks_in(*group.leave_s) - settling);
  participant.scorer->score_ticks(first_scored_tick_, last);
  if (group.guest) return;
  participant.owed_inputs =
      std::max<Tick>(0, last + 1 - std::max(first_scored_tick_, ticks_in(group.join_s + connect_limit_s)));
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
        !participant.has_played && !group.guest && group.leave_s.value_or(now_s) >= group.join_s + connect_limit_s;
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

std::unique_ptr<LiveMatch> LiveMatch::create(const MatchSpec& spec, std::uint64_t seed, MatchHooks hooks) {
  return std::make_unique<Match>(spec, seed, std::move(hooks));
}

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
