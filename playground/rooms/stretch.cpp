#include "rooms/stretch.hpp"

#include <fmt/format.h>

#include "play/match/roster.hpp"
#include "rooms/room_plan.hpp"

namespace fairshot::playground {
namespace {

constexpr double winner_shown_s = 2;
/// A death is seen before its kill-cam starts, and the clicks that were meant for the fight do not skip it.
constexpr double kill_cam_delay_s = 0.35, kill_cam_skip_s = 0.3;

std::vector<const harness::ClientGroup*> groups_by_client(const harness::MatchSpec& match) {
  std::vector<const harness::ClientGroup*> groups;
  for (const harness::ClientGroup& group : match.groups) groups.insert(groups.end(), group.count, &group);
  return groups;
}

}  // namespace

Stretch::Stretch(harness::Case scenario, bool has_room_bots, const Pacing& pacing, double now_s)
    : scenario_(std::move(scenario)),
      groups_(groups_by_client(scenario_.match)),
      has_room_bots_(has_room_bots),
      shown_(harness::make_match_game(scenario_.match, scenario_.first_seed)),
      pictures_(shown_, groups_.size() - guest_places),
      timeline_(scenario_.match),
      recorder_(harness::Recorder::create(scenario_.match, scenario_.id, scenario_.first_seed)),
      match_(harness::LiveMatch::create(scenario_.match, scenario_.first_seed,
                                        {.observers = {&timeline_, this}, .guest_observers = {recorder_.get()}})),
      clock_(now_s, pacing.longest_work_s),
      gate_(pacing.ready_s) {}

Stretch::Guest& Stretch::guest_of(const Person& person) {
  return *std::ranges::find_if(guests_,
                               [&](const Guest& guest) { return &guest.person == &person && guest.is_present; });
}

const Stretch::Guest* Stretch::guest_at(std::size_t client) const {
  const auto found = std::ranges::find(guests_, client, &Guest::client);
  return found == guests_.end() ? nullptr : &*found;
}

std::string Stretch::name_of(std::size_t client) const {
  const Guest* guest = guest_at(client);
  return guest != nullptr ? guest->name : fmt::format("Bot {}", client + 1);
}

void Stretch::add(Person& person, Journal& journal, double now_s) {
  advance(now_s);
  Guest& guest = guests_.emplace_back(person, match_->free_guest_place().value(), shown_, cast_, journal);
  guest.steady_link = person.link.spec;
  journal.begin({{"game", scenario_.match.game.name},
                 {"case", scenario_.id},
                 {"policy", policy_name(policy())},
                 {"seed", scenario_.first_seed},
                 {"tick_hz", scenario_.match.settings.tick_hz},
                 {"player", person.name},
                 {"vehicle", person.vehicle}},
                shown_.description.input);
  match_->change_link(guest.client, person.link.spec);
  match_->add_guest(guest.client, guest.seat, person.vehicle, clock_.match_s());
}

void Stretch::remove(const Person& person) {
  Guest& guest = guest_of(person);
  guest.is_present = false;
  guest.seat.stop_journal();
  match_->remove_guest(guest.client);
}

void Stretch::advance(double now_s) {
  if (gate_.is_closed(now_s)) return clock_.hold(now_s);
  clock_.advance(now_s, [this](double match_s) { match_->advance(match_s); });
  if (std::ranges::any_of(guests_, [](const Guest& guest) { return guest.seat.is_alive(); })) gate_.close(now_s);
}

void Stretch::change_link(const Person& person) {
  Guest& guest = guest_of(person);
  guest.steady_link.reset();
  match_->change_link(guest.client, person.link.spec);
}

void Stretch::play_kill_cam(const Person& person, bool plays) {
  KillCam& kill_cam = guest_of(person).kill_cam;
  plays ? kill_cam.play_from(clock_.match_s()) : kill_cam.stop();
}

FrameMessage Stretch::play_frame(const Person& person, const InputRequest& controls, double now_s) {
  advance(now_s);
  Guest& guest = guest_of(person);
  gate_.note(controls, now_s);
  // What is pressed during a kill-cam was not aimed at the match.
  const std::optional<double> replayed_s = guest.kill_cam.shown_s(clock_.match_s());
  if (replayed_s > kill_cam_skip_s && !controls.presses.empty()) guest.kill_cam.stop();
  guest.seat.ask(replayed_s ? InputRequest{.id = controls.id} : controls);
  match_->play_guest_frame(guest.client, clock_.match_s());
  match_->wait_for_guest(guest.client, clock_.match_s() + stalled_after_s);

  FrameMessage frame = guest.seat.take_frame();
  frame.fields["timeS"] = clock_.match_s();
  if (const std::optional<double> left_s = match_->scored_left_s()) frame.fields["leftS"] = *left_s;
  if (const auto hud = frame.fields.find("hud"); hud != frame.fields.end()) {
    if (clock_.is_slowed()) (*hud)["notice"] = "Slow motion: this machine cannot keep up with the match";
    if (gate_.is_closed(now_s)) (*hud)["notice"] = "Move or fire to start";
  }
  watch_for_death(guest);
  Screen& screen = guest.seat.screen();
  if (guest.kill_cam.shown_s(clock_.match_s())) {
    screen.send_names(guest.kill_cam.draw(shown_, cast_, clock_.match_s(), frame), frame);
  } else {
    screen.send_names(screen.names(), frame);
    if (person.shows_truth) add_truth(guest, frame);
  }
  return frame;
}

void Stretch::watch_for_death(Guest& guest) {
  const bool is_alive = guest.seat.is_alive();
  if (std::exchange(guest.was_alive, is_alive) == is_alive) return;
  if (is_alive) return guest.kill_cam.stop();
  // After a fire or a crash, the last attacker's screen no longer shows how it happened.
  const Tick since = match_->server().tick() - Tick{2} * scenario_.match.settings.tick_hz;
  const Cast::Attack* attack = cast_.last_attack_on(guest.seat.self(), since);
  if (attack == nullptr || !guest.kill_cam.load(pictures_, *attack, match_->seat_of(guest.client))) return;
  if (guest.person.plays_kill_cam) guest.kill_cam.play_from(clock_.match_s() + kill_cam_delay_s);
}

void Stretch::add_truth(const Guest& guest, FrameMessage& frame) {
  const World& world = match_->server().world();
  std::vector<Drawn> truths;
  for (const Drawn& drawn : last_frame_) {
    if (shown_.description.types[drawn.type].hull.empty()) continue;
    if (const std::optional<EntityView> entity = world.find(drawn.id)) {
      const Pose pose = shown_.roles[entity->type].pose(entity->state);
      truths.push_back({*entity, pose, pose});
    }
  }
  const Moment moment{world.moment().tick, world.moment().dt_s, Reason::judge};
  add_bodies({shown_, cast_, match_->seat_of(guest.client), moment}, truths, frame.truths);
}

void Stretch::client_seated(std::size_t client, ClientId seat) {
  const Guest* guest = guest_at(client);
  const std::size_t vehicle =
      guest != nullptr ? guest->person.vehicle : vehicle_of(*groups_[client], shown_.game->vehicles());
  cast_.occupants[seat] = {static_cast<int>(client),
                           {name_of(client), static_cast<int>(vehicle), groups_[client]->team}};
}

void Stretch::hit_registered(const Hit& hit, TypeId /*type*/, const void* /*judged_state*/) {
  cast_.note({hit.target, hit.round.entity, hit.client, hit.tick});
}

void Stretch::server_updated(const Playable& game, Server& server, double now_s) {
  if (has_room_bots_) pictures_.add(server, now_s);
  const std::optional<EntityId> winner = decision_ ? std::nullopt : game.winner(server.world());
  if (!winner) return;
  decision_ = {now_s};
  if (const std::optional<EntityView> entity = server.world().find(*winner)) {
    const EntityBadge badge = cast_.badge(shown_, *entity, true);
    decision_ = {now_s, badge.name, entity->owner, badge.team};
  }
}

void Stretch::client_updated(std::size_t /*client*/, Client& machine, double now_s) {
  pictures_.add(machine, now_s);
  last_frame_ = machine.frame();
}

bool Stretch::is_decided() const {
  return match_->scored_left_s() == 0 || (decision_ && clock_.match_s() > decision_->at_s + winner_shown_s);
}

std::string Stretch::world_message(const Person& person, Json match) {
  Guest& guest = guest_of(person);
  guest.seat.restart_screen();
  match["header"]["tickHz"] = scenario_.match.settings.tick_hz;
  match["player"] = guest.client;
  return shown_.world_message(scenario_.match.game.name, match);
}

Json Stretch::players_json() const {
  Json players = Json::array();
  for (std::size_t client = 0; client < groups_.size(); ++client) {
    const ClientId seat = match_->seat_of(client);
    if (seat == no_client || groups_[client]->spectator) continue;
    const Guest* guest = guest_at(client);
    const PlayerRecord record = match_->server_game().player_record(seat);
    players.push_back({{"player", client},
                       {"name", name_of(client)},
                       {"person", guest != nullptr},
                       {"connected", guest == nullptr || (guest->is_present && guest->person.socket != no_socket)},
                       {"team", groups_[client]->team},
                       {"kills", record.kills},
                       {"deaths", record.deaths},
                       {"rttMs", std::lround(match_->server().statistics(seat).rtt_ms)}});
  }
  return players;
}

}  // namespace fairshot::playground
