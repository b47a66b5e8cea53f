#include "rooms/lobby.hpp"

#include <fmt/format.h>

#include "messages/errors.hpp"
#include "network/links/shorthands.hpp"

namespace fairshot::playground {
namespace {

/// Beyond this many, those who have neither a socket nor a seat are forgotten.
constexpr std::size_t most_remembered_people = 256;
constexpr std::size_t max_remote_seats = 16;
constexpr double telling_interval_s = 0.5;

Json room_json(const std::string& name, const std::string& game, const std::vector<std::string>& vehicles) {
  return {{"name", name},     {"game", game},      {"vehicles", vehicles}, {"vehicle", 0},
          {"running", false}, {"players", 0},      {"full", false},        {"bots", 0},
          {"maxBots", 0},     {"botsFixed", true}, {"botSpeed", nullptr}};
}

BotChoice bots_for(const RoomPlan& plan, const JoinRequest& request) {
  BotChoice bots = plan.bots;
  if (plan.are_bots_fixed) return bots;
  bots.count = std::min(request.bots.value_or(bots.count), plan.max_bots);
  if (bots.speed_percent && request.bot_speed_percent) bots.speed_percent = request.bot_speed_percent;
  return bots;
}

}  // namespace

Lobby::Lobby(Offer offer, Sockets& sockets, ModelFolder& models, ResultShelf& shelf)
    : offer_(std::move(offer)),
      sockets_(sockets),
      models_(models),
      shelf_(shelf),
      rooms_(offer_.rooms.size()),
      told_lobby_(lobby_message()) {}

void Lobby::opened(SocketId socket) {
  visitors_[socket];
  Json traces = Json::array();
  for (const auto& [name, link] : offer_.traces) traces.push_back(name);
  sockets_.send_text(socket, json_text({{"type", "hello"},
                                        {"protocol", page_protocol},
                                        {"policies", policy_names},
                                        {"presets", harness::preset_names()},
                                        {"traces", std::move(traces)},
                                        {"remote", offer_.remote.has_value()},
                                        {"shareUrl", offer_.share_url},
                                        {"modelFiles", models_.files()},
                                        {"models", models_.table_json()},
                                        {"modelTablePath", models_.table_path().string()}}));
  sockets_.send_text(socket, json_text(told_lobby_));
}

void Lobby::closed(SocketId socket, double now_s) {
  const auto visitor = visitors_.extract(socket);
  if (!visitor || !visitor.mapped().person) return;
  Person& person = *visitor.mapped().person;
  person.socket = no_socket;
  person.dropped_s = now_s;
  if (Session* session = person.session)
    with_session(*session, [&] { session->handle(person, PauseRequest{}, now_s); });
}

void Lobby::received(SocketId socket, std::string_view message, double now_s) {
  const auto found = visitors_.find(socket);
  if (found == visitors_.end()) return;
  Visitor& visitor = found->second;
  std::string type;
  const auto complain = [&](const std::exception& error) {
    sockets_.send_text(socket, json_text({{"type", "error"}, {"about", type}, {"message", error.what()}}));
  };
  std::optional<Request> request;
  try {
    request = parse_request(message, type);
  } catch (const InputError& error) {
    complain(error);
  }
  const bool is_input = request && std::holds_alternative<InputRequest>(*request);
  if (!(is_input ? visitor.inputs : visitor.others).allows(now_s)) {
    sockets_.refuse(socket);
    return closed(socket, now_s);
  }
  if (!request) return;
  try {
    handle(socket, visitor, *request, now_s);
  } catch (const std::exception& error) {
    complain(error);
  }
  if (!is_input) tell_of_changes();
}

void Lobby::handle(SocketId socket, Visitor& visitor, const Request& request, double now_s) {
  if (const auto* joining = std::get_if<JoinRequest>(&request)) return join(socket, visitor, *joining, now_s);
  if (const auto* shapes = std::get_if<ShapesRequest>(&request)) {
    const RoomPlan& plan = offer_.rooms[room_named(shapes->room)];
    return sockets_.send_text(socket, json_text({{"type", "shapes"},
                                                 {"room", plan.scenario.name},
                                                 {"header", plan.shown->header(plan.scenario.match.game.name)},
                                                 {"vehicles", plan.shown->game->vehicles()}}));
  }
  if (const auto* save = std::get_if<SaveModelRequest>(&request)) {
    models_.save(*save);
    return broadcast({{"type", "models"}, {"models", models_.table_json()}});
  }

  Person* person = visitor.person.get();
  if (const auto* show = std::get_if<ShowRequest>(&request); show != nullptr && person != nullptr) {
    person->shows_truth = show->truth.value_or(person->shows_truth);
    person->plays_kill_cam = show->kill_cam.value_or(person->plays_kill_cam);
    return;
  }
  // The match may have ended while the request was on its way.
  Session* session = person != nullptr ? person->session : nullptr;
  if (session == nullptr) return;
  if (const auto* link = std::get_if<LinkRequest>(&request)) {
    person->link.change(*link, offer_.traces);
    person->has_changed_link = true;
    return with_session(*session, [&] { session->change_link(*person, now_s); });
  }
  with_session(*session, [&] { session->handle(*person, request, now_s); });
}

std::shared_ptr<Person> Lobby::person_with(const std::string& key) {
  if (const auto known = people_.find(key); known != people_.end()) return known->second;
  if (people_.size() >= most_remembered_people) {
    std::erase_if(people_, [](const auto& each) { return each.second->socket == no_socket && !each.second->session; });
  }
  return people_[key] = std::make_shared<Person>(Person{sockets_});
}

void Lobby::join(SocketId socket, Visitor& visitor, const JoinRequest& request, double now_s) {
  const std::shared_ptr<Person> person = person_with(request.key);
  if (visitor.person != person) {
    if (visitor.person && visitor.person->session != nullptr) throw RefusedRequest("leave your seat first");
    if (visitor.person) visitor.person->socket = no_socket;
    if (const auto older = visitors_.find(person->socket); older != visitors_.end()) {
      if (person->session != nullptr) person->send_error("match", "another page has taken this seat");
      older->second.person.reset();
    }
    visitor.person = person;
    person->socket = socket;
  }
  if (Session* session = person->session) return with_session(*session, [&] { session->greet(*person, true); });
  if (!request.only_resumes) return seat(person, request, now_s);
  if (person->last_word.is_null()) return person->send_error("match", "the seat is no longer kept");
  person->send(person->last_word);
}

std::size_t Lobby::room_named(const std::string& name) const {
  for (std::size_t room = 0; room < offer_.rooms.size(); ++room) {
    if (name.empty() || offer_.rooms[room].scenario.name == name) return room;
  }
  throw RefusedRequest("there is no such room");
}

void Lobby::seat(const std::shared_ptr<Person>& person, const JoinRequest& request, double now_s) {
  const std::size_t place = offer_.remote ? 0 : room_named(request.room);
  if (!person->has_changed_link) person->link = {offer_.remote ? offer_.remote_link : offer_.rooms[place].player.link};
  person->name = request.name;
  person->last_word = nullptr;

  Session* session = nullptr;
  if (offer_.remote) {
    if (sessions_.size() >= max_remote_seats) throw RefusedRequest("too many seats are taken from here");
    session = sessions_.emplace_back(make_remote_session(*offer_.remote, now_s)).get();
  } else {
    const RoomPlan& plan = offer_.rooms[place];
    person->vehicle = request.vehicle.value_or(plan.vehicle);
    if (request.vehicle && person->vehicle >= plan.shown->game->vehicles().size()) {
      throw RefusedRequest("there is no such vehicle");
    }
    Room& room = rooms_[place];
    // A match whose pages have all been closed gives way to a new one.
    if (HostedSession* old = room.running; old != nullptr && old->people(now_s) == 0)
      with_session(*old, [&] { old->end(); });
    if (room.running == nullptr) {
      const HostedSession::Setup setup{bots_for(plan, request),
                                       room.policy.value_or(plan.scenario.match.settings.policy),
                                       plan.scenario.first_seed + room.matches++, offer_.pacing};
      auto started = std::make_unique<HostedSession>(plan, setup, shelf_, now_s);
      room.running = started.get();
      sessions_.push_back(std::move(started));
    }
    session = room.running;
  }
  with_session(*session, [&] { session->add(person, now_s); });
}

template <typename Use>
void Lobby::with_session(Session& session, Use use) {
  try {
    use();
    if (!session.is_over()) return;
  } catch (const RefusedRequest&) {
    throw;
  } catch (...) {
    const std::string why = thrown_text();
    if (!offer_.remote) shelf_.report_failure(why);
    try {
      session.abandon();
    } catch (...) {
      shelf_.report_failure(thrown_text());
    }
    for (const auto& [key, person] : people_) {
      if (person->session != &session) continue;
      person->send(person->last_word = {{"type", "error"}, {"about", "match"}, {"message", why}});
    }
  }
  remove_session(&session);
}

void Lobby::remove_session(const Session* session) {
  for (Room& room : rooms_) {
    if (room.running == session) room.policy = std::exchange(room.running, nullptr)->setup().policy;
  }
  std::erase_if(sessions_, [&](const auto& each) { return each.get() == session; });
  tell_of_changes();
}

void Lobby::advance(double now_s) {
  now_s_ = now_s;
  for (std::size_t place = sessions_.size(); place-- > 0;) {
    Session& session = *sessions_[place];
    with_session(session, [&] { session.advance(now_s); });
  }
  for (const auto& [key, person] : people_) {
    if (person->session == nullptr || person->socket != no_socket || now_s < person->dropped_s + seat_kept_s) continue;
    Person& absent = *person;
    with_session(*absent.session, [&] { absent.session->handle(absent, LeaveRequest{}, now_s); });
  }
  if (now_s < next_telling_s_) return;
  next_telling_s_ = now_s + telling_interval_s;
  tell_of_changes();
}

void Lobby::end_matches() {
  for (std::size_t place = sessions_.size(); place-- > 0;) {
    Session& session = *sessions_[place];
    with_session(session, [&] { session.end(); });
  }
}

Json Lobby::lobby_message() const {
  Json rooms = Json::array();
  if (offer_.remote) rooms.push_back(room_json(offer_.remote->name(), "", {}));
  for (std::size_t place = 0; place < rooms_.size(); ++place) {
    const RoomPlan& plan = offer_.rooms[place];
    const HostedSession* running = rooms_[place].running;
    if (running != nullptr && running->people(now_s_) == 0) running = nullptr;
    const BotChoice& bots = running != nullptr ? running->setup().bots : plan.bots;
    Json& room =
        rooms.emplace_back(room_json(plan.scenario.name, plan.scenario.match.game.name, plan.shown->game->vehicles()));
    room.update({{"vehicle", plan.vehicle},
                 {"bots", bots.count},
                 {"maxBots", plan.max_bots},
                 {"botsFixed", plan.are_bots_fixed}});
    if (bots.speed_percent) room["botSpeed"] = *bots.speed_percent;
    if (running != nullptr)
      room.update({{"running", true}, {"players", running->people(now_s_)}, {"full", running->is_full()}});
  }
  return {{"type", "lobby"}, {"rooms", std::move(rooms)}};
}

void Lobby::tell_of_changes() {
  Json lobby = lobby_message();
  if (lobby != told_lobby_) broadcast(told_lobby_ = std::move(lobby));
}

void Lobby::broadcast(const Json& message) {
  const std::string text = json_text(message);
  for (const auto& [socket, visitor] : visitors_) sockets_.send_text(socket, text);
}

}  // namespace fairshot::playground
