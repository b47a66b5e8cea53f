#include "rooms/hosted_session.hpp"

#include <fmt/format.h>

#include "messages/errors.hpp"

namespace fairshot::playground {
namespace {

constexpr std::size_t max_stretches = 100;
constexpr double players_interval_s = 0.5;
/// A page that reloads is back by then.
constexpr double away_after_s = 3;

}  // namespace

HostedSession::HostedSession(const RoomPlan& plan, const Setup& setup, ResultShelf& shelf, double now_s)
    : plan_(plan), setup_(setup), shelf_(shelf) {
  start_stretch(setup.policy, now_s);
}

HostedSession::~HostedSession() {
  for (Person* person : seated_) person->session = nullptr;
}

HostedSession::Participant& HostedSession::participant_of(const Person& person) {
  return *std::ranges::find(participants_, &person, [](const Participant& each) { return each.person.get(); });
}

const Person* HostedSession::leader() const {
  const auto found = std::ranges::find_if(seated_, [](const Person* person) { return person->socket != no_socket; });
  return found == seated_.end() ? nullptr : *found;
}

std::ptrdiff_t HostedSession::people(double now_s) const {
  return std::ranges::count_if(seated_, [&](const Person* person) {
    return person->socket != no_socket || now_s < person->dropped_s + away_after_s;
  });
}

void HostedSession::add(const std::shared_ptr<Person>& person, double now_s) {
  if (is_full())
    throw RefusedRequest(fmt::format("people have joined this match {} times, which is the most", guest_places));
  if (std::ranges::count(participants_, person, &Participant::person) == 0) participants_.push_back({person});
  if (person->name.empty()) person->name = fmt::format("Player {}", participants_.size());
  person->session = this;
  seated_.push_back(person.get());
  stretch_->add(*person, participant_of(*person).journal, now_s);
  told_leader_ = leader();
  greet(*person, false);
}

void HostedSession::greet(Person& person, bool is_resumed) {
  person.send({{"type", "joined"},
               {"room", plan_.scenario.name},
               {"player", stretch_->player_of(person)},
               {"resumed", is_resumed}});
  send_world(person);
}

void HostedSession::send_world(Person& person) {
  Json match = {{"room", plan_.scenario.name}};
  if (!blind_) match["header"]["policy"] = policy_name(stretch_->policy());
  person.sockets.send_text(person.socket, stretch_->world_message(person, std::move(match)));
  send_lab(person);
  person.send({{"type", "players"}, {"players", stretch_->players_json()}});
  if (blind_) person.send(blind_->message(participant_of(person).vote));
}

void HostedSession::send_lab(const Person& person) const {
  person.send({{"type", "lab"},
               {"link", person.link.json()},
               {"policy", blind_ ? "" : policy_name(stretch_->policy())},
               {"leads", &person == leader()}});
}

void HostedSession::change_link(Person& person, double now_s) {
  stretch_->advance(now_s);
  stretch_->change_link(person);
  send_lab(person);
}

void HostedSession::handle(Person& person, const Request& request, double now_s) {
  if (const auto* controls = std::get_if<InputRequest>(&request)) return send_frame(person, *controls, now_s);
  stretch_->advance(now_s);
  if (std::holds_alternative<PauseRequest>(request)) return stretch_->pause(person);
  if (const auto* leaving = std::get_if<LeaveRequest>(&request)) return leave(person, leaving->ends_match);
  if (const auto* kill_cam = std::get_if<KillCamRequest>(&request))
    return stretch_->play_kill_cam(person, kill_cam->play);
  if (const auto* ballot = std::get_if<VoteRequest>(&request)) return vote(person, ballot->choice);
  if (const auto* change = std::get_if<PolicyRequest>(&request)) {
    check_may_restart(person);
    if (!blind_ && change->policy == stretch_->policy()) return send_lab(person);
    call_off_blind_test();
    restart(setup_.policy = change->policy, now_s);
  } else if (const auto* test = std::get_if<BlindRequest>(&request)) {
    check_may_restart(person);
    for (Participant& participant : participants_) participant.vote.clear();
    restart(blind_.emplace(*test).policy(), now_s);
  }
}

void HostedSession::send_frame(Person& person, const InputRequest& controls, double now_s) {
  FrameMessage frame = stretch_->play_frame(person, controls, now_s);
  if (blind_) {
    frame.fields["leftS"] =
        blind_->is_asking() ? Json() : Json(std::max(0.0, blind_->round_s() - stretch_->elapsed_s()));
    // It differs between policies.
    if (frame.fields.contains("net")) frame.fields["net"]["viewDelayMs"] = 0;
  }
  person.sockets.send_binary(person.socket, std::move(frame).bytes());
}

void HostedSession::leave(Person& person, bool ends_match) {
  const auto plays_on = [&](const Person* other) {
    // One whose page is away does not keep a person who leaves waiting for the result.
    return other != &person && (other->socket != no_socket || person.socket == no_socket);
  };
  if (std::ranges::none_of(seated_, plays_on) || (ends_match && &person == leader())) return end();
  stretch_->remove(person);
  std::erase(seated_, &person);
  person.session = nullptr;
}

void HostedSession::check_may_restart(const Person& person) const {
  if (&person != leader()) throw RefusedRequest("only the player who has been here longest can change the policy");
  if (played_.size() >= max_stretches) throw RefusedRequest("the policy has changed too often; start a new match");
}

void HostedSession::vote(Person& person, const std::string& choice) {
  if (!blind_ || !blind_->is_asking()) throw RefusedRequest("no blind comparison is asking");
  std::string& vote = participant_of(person).vote;
  if (vote.empty()) {
    const Json told = blind_->message(vote = choice);
    votes_.push_back({{"player", person.name}, {"A", told["a"]}, {"B", told["b"]}, {"felt_better", choice}});
  }
  person.send(blind_->message(vote));
}

void HostedSession::call_off_blind_test() {
  if (!blind_) return;
  Json off = std::exchange(blind_, std::nullopt)->message();
  off["stage"] = "off";
  for (const Person* person : seated_) {
    if (participant_of(*person).vote.empty()) person->send(off);
    send_lab(*person);
  }
}

void HostedSession::advance(double now_s) {
  stretch_->advance(now_s);
  if (blind_ && !blind_->is_asking()) {
    if (stretch_->elapsed_s() >= blind_->round_s() || stretch_->is_decided()) {
      blind_->end_round();
      return restart(blind_->is_asking() ? setup_.policy : blind_->policy(), now_s);
    }
  } else if (stretch_->is_decided()) {
    return end();
  }
  const auto is_asked = [&](const Person* person) {
    return person->socket != no_socket && participant_of(*person).vote.empty();
  };
  if (blind_ && blind_->is_asking() && leader() != nullptr && std::ranges::none_of(seated_, is_asked))
    call_off_blind_test();

  if (std::exchange(told_leader_, leader()) != leader()) {
    for (const Person* person : seated_) send_lab(*person);
  }
  if (now_s < next_players_s_) return;
  next_players_s_ = now_s + players_interval_s;
  Json players = stretch_->players_json();
  if (players == told_players_) return;
  for (const Person* person : seated_) person->send({{"type", "players"}, {"players", players}});
  told_players_ = std::move(players);
}

void HostedSession::start_stretch(Policy policy, double now_s) {
  const bool is_blind = blind_ && !blind_->is_asking();
  harness::Case scenario = plan_.case_for(setup_.bots);
  scenario.first_seed = setup_.seed;
  scenario.match.settings.policy = policy;
  stretch_label_ = is_blind ? fmt::format("{}: {}", blind_->label(), policy_name(policy)) : policy_name(policy);
  if (!played_.empty()) scenario.name += fmt::format(" {} ({})", played_.size() + 1, stretch_label_);
  scenario.id = scenario.name;
  if (is_blind) scenario.match.duration_s = blind_->round_s();
  const int room_bots = plan_.are_bots_fixed ? plan_.room_bots.count : setup_.bots.count;
  const bool has_room_bots = !plan_.room_bots.count_key.empty() && room_bots > 0;
  stretch_ = std::make_unique<Stretch>(std::move(scenario), has_room_bots, setup_.pacing, now_s);
}

void HostedSession::finish_stretch() {
  const StretchResult& result = played_.emplace_back(stretch_->finish());
  const harness::CaseSummary& summary = result.finished.result;
  for (const auto& [person, client] : result.clients) {
    participant_of(*person).scores.push_back(
        {{"label", stretch_label_}, {"policy", summary.policy}, {"metrics", summary.clients[client].metrics}});
  }
  stretch_.reset();
}

void HostedSession::restart(Policy policy, double now_s) {
  finish_stretch();
  start_stretch(policy, now_s);
  for (Person* person : seated_) stretch_->add(*person, participant_of(*person).journal, now_s);
  for (Person* person : seated_) send_world(*person);
}

ResultShelf::Shelved HostedSession::shelve() {
  std::erase_if(played_, [](const StretchResult& stretch) { return !stretch.has_scored_people; });
  // A stretch in which nothing was hit, such as the moment before a blind test, would only fail the report.
  const auto has_error = [](const StretchResult& stretch) { return !stretch.finished.result.error.empty(); };
  if (!std::ranges::all_of(played_, has_error)) std::erase_if(played_, has_error);
  return shelf_.write(played_, own_files());
}

std::map<std::string, std::string> HostedSession::own_files() const {
  std::map<std::string, std::string> extras;
  std::size_t number = 0;
  for (const Participant& participant : participants_) {
    extras[fmt::format("inputs-{}.jsonl", ++number)] = participant.journal.inputs();
    if (std::string motion = participant.journal.motion(); !motion.empty()) {
      extras[fmt::format("motion-{}.csv", number)] = std::move(motion);
    }
  }
  if (!votes_.empty()) extras["votes.json"] = json_text({{"format", 1}, {"votes", votes_}}) + '\n';
  return extras;
}

void HostedSession::abandon() {
  if (shelve().folder.empty()) shelf_.write_files(plan_.scenario.match.game.name, own_files());
}

void HostedSession::end() {
  Json result = plain_result(plan_.scenario.name);
  result["players"] = stretch_->players_json();
  call_off_blind_test();
  for (const Person* person : seated_) person->send({{"type", "ending"}});
  finish_stretch();
  constexpr std::array outcomes = {"ended", "won", "drawn"};
  result["outcome"] = outcomes.at(static_cast<std::size_t>(played_.back().outcome));
  result["winner"] = played_.back().winner;
  const std::vector<const Person*> winners = played_.back().winners;

  ResultShelf::Shelved shelved;
  try {
    shelved = shelve();
  } catch (const std::exception& error) {
    for (const Person* person : seated_) person->send_error("results", error.what());
    shelf_.report_failure(error.what());
  }
  for (Person* person : std::exchange(seated_, {})) person->session = nullptr;
  result["report"] = shelved.urls["report.html"];
  result["folder"] = shelved.folder.string();
  std::size_t number = 0;
  for (const Participant& participant : participants_) {
    Person& person = *participant.person;
    result["youWon"] = std::ranges::count(winners, &person) > 0;
    result["scores"] = participant.scores;
    result["presses"] = participant.journal.presses;
    result["stalePresses"] = participant.journal.stale_presses;
    result["inputs"] = shelved.urls[fmt::format("inputs-{}.jsonl", ++number)];
    result["motion"] = shelved.urls[fmt::format("motion-{}.csv", number)];
    // One who left early may be in another match by now.
    if (person.session == nullptr) person.send(person.last_word = result);
  }
}

}  // namespace fairshot::playground
