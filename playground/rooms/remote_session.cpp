#include "rooms/remote_session.hpp"

#include "fairshot/session.hpp"
#include "messages/errors.hpp"
#include "network/links/link.hpp"
#include "play/live/briefing.hpp"
#include "play/match/bot_client.hpp"
#include "seat/seat.hpp"

namespace fairshot::playground {
namespace {

using harness::Direction;

constexpr double unasked_frame_s = 1.0 / 60;

std::unique_ptr<Playable> briefed_game(std::span<const GameMaker> games, const harness::RoomBriefing& briefing) {
  const auto maker = std::ranges::find(games, briefing.game, &GameMaker::name);
  if (maker == games.end()) throw InputError("the room plays '" + briefing.game + "'; load it with --plugin");
  return harness::make_match_game({.game = *maker, .world = briefing.world, .lethal = briefing.setup.lethal},
                                  briefing.setup.seed);
}

class RemoteSession final : public Session {
 public:
  RemoteSession(const RemoteRoom& room, double now_s)
      : room_(room),
        origin_s_(now_s),
        transport_(harness::transport_to(room.host)),
        session_(value_or_throw(SessionClient::create(*transport_, {room.token()}))) {}
  RemoteSession(const RemoteSession&) = delete;
  RemoteSession& operator=(const RemoteSession&) = delete;
  ~RemoteSession() override {
    if (person_) person_->session = nullptr;
  }

  void add(const std::shared_ptr<Person>& person, double /*now_s*/) override {
    person_ = person;
    person->session = this;
    if (person->name.empty()) person->name = "Player";
    link_.change(person->link.spec);
    greet(*person, false);
  }

  void greet(Person& person, bool is_resumed) override {
    person.send({{"type", "joined"}, {"room", room_.name()}, {"player", -1}, {"resumed", is_resumed}});
    has_sent_world_ = false;
  }

  void change_link(Person& person, double /*now_s*/) override {
    link_.change(person.link.spec);
    if (has_sent_world_) send_lab();
  }

  void handle(Person& person, const Request& request, double now_s) override {
    if (const auto* controls = std::get_if<InputRequest>(&request)) {
      if (!has_sent_world_) return;
      pump(now_s);
      game_->seat.ask(*controls);
      play_frame(now_s, stalled_after_s);
      FrameMessage frame = game_->seat.take_frame();
      frame.fields["timeS"] = now_s - origin_s_;
      game_->seat.screen().send_names(game_->seat.screen().names(), frame);
      person.sockets.send_binary(person.socket, std::move(frame).bytes());
    } else if (std::holds_alternative<PauseRequest>(request)) {
      next_frame_s_ = now_s;
    } else if (std::holds_alternative<LeaveRequest>(request)) {
      end();
    } else if (!std::holds_alternative<KillCamRequest>(request)) {
      throw RefusedRequest("the remote host decides that");
    }
  }

  void advance(double now_s) override {
    using Status = SessionClient::Status;
    pump(now_s);
    if (!person_) return;
    if (session_.status() == Status::closed) throw std::runtime_error(room_.name() + ": " + session_.explanation());
    if (session_.status() == Status::briefed && !game_) {
      game_.emplace(room_, harness::read_briefing(session_.briefing()), person_->name);
      session_.join(fingerprint(game_->shown.description));
    }
    if (!game_) return;
    if (now_s >= next_frame_s_) play_frame(now_s, unasked_frame_s);
    if (!has_sent_world_ && game_->client.status() == Client::Status::playing) send_world();
  }

  void end() override {
    session_.leave();
    if (!person_) return;
    person_->session = nullptr;
    person_->send(person_->last_word = plain_result(room_.name()));
    person_.reset();
  }

  bool is_over() const override { return !person_ && session_.status() == SessionClient::Status::closed; }

 private:
  struct JoinedGame {
    JoinedGame(const RemoteRoom& room, const harness::RoomBriefing& briefing, const std::string& player)
        : name(briefing.game), shown(briefed_game(room.games, briefing)), seat(shown, cast, player, nullptr) {}

    std::string name;
    ShownGame shown;
    Cast cast;
    Seat seat;
    Client client = value_or_throw(Client::create(*shown.game));
    std::vector<std::byte> input = shown.description.input.initial_state;
  };

  /// The emulated link lies between the client and its session, on top of the real one.
  void pump(double now_s) {
    const double link_s = now_s - origin_s_;
    while (const auto packet = session_.receive(now_s)) link_.send(Direction::down, link_s, *packet);
    while (const auto arrival = link_.receive(Direction::down, link_s)) {
      if (game_ && !arrival->corrupted) game_->client.receive(arrival->bytes, origin_s_ + arrival->at_s);
    }
    send_arrivals(now_s);
  }

  void send_arrivals(double now_s) {
    while (const auto arrival = link_.receive(Direction::up, now_s - origin_s_)) {
      if (!arrival->corrupted) session_.send(arrival->bytes);
    }
    session_.flush(now_s);
  }

  void play_frame(double now_s, double wait_s) {
    Client& client = game_->client;
    harness::play_bot_frame(game_->seat, client, game_->shown.description.input, game_->input, now_s);
    if (!client.outgoing().empty()) link_.send(Direction::up, now_s - origin_s_, client.outgoing());
    send_arrivals(now_s);
    next_frame_s_ = now_s + wait_s;
    for (const HitEvent& hit : client.hits()) {
      if (hit.verdict == Verdict::confirmed) game_->cast.note({hit.target, hit.round.entity, no_client, client.tick()});
    }
  }

  void send_world() {
    const ClientId seat = game_->client.id();
    const Settings& settings = game_->client.settings();
    game_->cast.occupants[seat] = {seat, {person_->name}};
    game_->seat.restart_screen();
    const Json match = {{"room", room_.name()},
                        {"player", seat},
                        {"header", {{"policy", policy_name(settings.policy)}, {"tickHz", settings.tick_hz}}}};
    person_->sockets.send_text(person_->socket, game_->shown.world_message(game_->name, match));
    has_sent_world_ = true;
    send_lab();
    person_->send({{"type", "players"}, {"players", Json::array()}});
  }

  void send_lab() const {
    person_->send({{"type", "lab"},
                   {"link", person_->link.json()},
                   {"policy", policy_name(game_->client.settings().policy)},
                   {"leads", false}});
  }

  const RemoteRoom& room_;
  double origin_s_;
  std::unique_ptr<SocketTransport> transport_;
  SessionClient session_;
  harness::Link link_{{}, 1, 0, packet_overhead_bytes};
  std::shared_ptr<Person> person_;  ///< Null once they have left, while the host is told so.
  std::optional<JoinedGame> game_;
  double next_frame_s_ = 0;
  bool has_sent_world_ = false;
};

}  // namespace

std::unique_ptr<Session> make_remote_session(const RemoteRoom& room, double now_s) {
  return std::make_unique<RemoteSession>(room, now_s);
}

}  // namespace fairshot::playground
