#include "play/live/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "common/wall_clock.hpp"
#include "fairshot/event_log.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/live/briefing.hpp"
#include "play/live/stored_seat.hpp"
#include "play/match/bot_client.hpp"

namespace fairshot::harness {
namespace {

constexpr double joiner_frame_s = 1.0 / 60;

std::unique_ptr<Playable> make_briefed_game(std::span<const GameMaker> games, const RoomBriefing& briefing) {
  const auto maker = std::ranges::find(games, briefing.game, &GameMaker::name);
  if (maker == games.end()) {
    throw std::runtime_error(
        fmt::format("the room plays '{}', which this build does not have; --plugin loads a game", briefing.game));
  }
  return make_match_game({.game = *maker, .world = briefing.world, .lethal = briefing.setup.lethal},
                         briefing.setup.seed);
}

/// The game that a briefing names, with a bot at its controls.
class JoinedGame {
 public:
  JoinedGame(const JoinSpec& spec, const RoomBriefing& briefing)
      : game_(make_briefed_game(spec.games, briefing)),
        bot_(make_group_bot({.bot = spec.bot}, *game_, Random({Random::key(spec.token)}))),
        client_(value_or_throw(Client::create(*game_))),
        cheater_(*game_, spec.cheat, spec.cheat_ms),
        input_(game_->description().input.initial_state) {}

  std::uint64_t game_fingerprint() const { return fingerprint(game_->description()); }
  void receive(Bytes packet, double now_s) { cheater_.receive(client_, packet, now_s); }

  std::span<const Bytes> play_frame(double now_s) {
    play_bot_frame(*bot_, client_, game_->description().input, input_, now_s);
    rounds_ += client_.fired().size();
    hits_ += std::ranges::count_if(client_.hits(), [&](const HitEvent& hit) {
      return hit.verdict == Verdict::confirmed && std::ranges::none_of(client_.frame(), [&](const Drawn& entity) {
               return entity.id == hit.target && entity.owner == client_.id();
             });
    });
    messages_ += client_.received().size();
    return cheater_.forge(client_, now_s);
  }

  std::string figures(double seconds) {
    const ClientStatistics now = client_.statistics();
    std::string text = fmt::format("{}, corrections {}{}; sees {}, fired {}, hit {}",
                                   connection_text(now, std::exchange(reported_, now), seconds), now.corrections,
                                   now.degraded ? ", degraded" : "", client_.frame().size(), rounds_, hits_);
    if (messages_ > 0) text += fmt::format(", received {}", messages_);
    if (const double scale = client_.time_scale(); scale != 1)
      text += scale == 0 ? "; paused" : fmt::format("; time scale {:g}", scale);
    return text;
  }

 private:
  std::unique_ptr<Playable> game_;
  std::unique_ptr<Bot> bot_;
  Client client_;
  Cheater cheater_;
  std::vector<std::byte> input_;
  ClientStatistics reported_;
  std::uint64_t rounds_ = 0, hits_ = 0, messages_ = 0;
};

JoinOutcome play_session(const JoinSpec& spec, SessionClient session, std::intptr_t socket,
                         const std::atomic<bool>& stop, std::ostream& out) {
  using Status = SessionClient::Status;
  const WallClock clock;
  std::optional<JoinedGame> game;
  std::string welcome;
  std::optional<double> seated_s;
  double frame_s = 0, reported_s = 0;
  while (session.status() != Status::closed) {
    clock.sleep_until(frame_s, {socket});
    const double now_s = clock.now_s();
    while (const auto packet = session.receive(now_s)) {
      if (game) game->receive(*packet, now_s);
    }

    if (session.status() == Status::briefed) {
      const RoomBriefing briefing = read_briefing(session.briefing());
      session.join(game.emplace(spec, briefing).game_fingerprint());
      welcome =
          printable(fmt::format("joined a game of {}, with {} already playing\n", briefing.game, briefing.playing));
    }
    if (session.status() == Status::seated && !seated_s) {
      if (!game) throw std::runtime_error("the host gave a seat without a briefing");
      seated_s = reported_s = now_s;
      out << welcome << std::flush;
    }
    if (stop || now_s - seated_s.value_or(now_s) >= spec.duration_s) session.leave();

    if (now_s >= frame_s) {
      frame_s = std::max(frame_s + joiner_frame_s, now_s);
      if (seated_s) {
        for (const Bytes packet : game->play_frame(now_s)) session.send(packet);
      }
    }
    session.flush(now_s);
    if (seated_s && now_s >= reported_s + spec.report_every_s) {
      const std::string figures = game->figures(now_s - std::exchange(reported_s, now_s));
      out << fmt::format("{:.0f} s  {}\n", now_s - *seated_s,
                         session.status() == Status::reconnecting ? "the host is silent: reconnecting" : figures)
          << std::flush;
    }
  }
  return {session.reason(), session.explanation(), seated_s.has_value()};
}

std::optional<StoredSeat> store_seat(const JoinSpec& spec, std::string_view identity, SeatSecrets secrets,
                                     std::ostream& log) try {
  if (!spec.seat_folder) return std::nullopt;
  return StoredSeat::create(*spec.seat_folder, identity, std::move(secrets));
} catch (const std::system_error& error) {
  log << printable(fmt::format("the seat could not be taken back after a crash: {}\n", error.what()));
  return std::nullopt;
}

/// As one word, without what an editor added.
std::string bare_token(std::string token) {
  std::erase_if(token, [](unsigned char letter) { return letter <= ' ' || letter > '~'; });
  return token;
}

}  // namespace

JoinOutcome join_as_bot(const JoinSpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log) {
  const auto transport = transport_to(spec.host);
  const std::string token = bare_token(spec.token);
  const bool minted_here = !spec.token_source.empty();
  const std::string identity = minted_here ? address_text(spec.host) + " " + spec.token_source : token;

  while (const auto left = spec.seat_folder ? StoredSeat::reclaim(*spec.seat_folder, identity) : std::nullopt) {
    auto session =
        SessionClient::create(*transport, {.token = left->secrets().token, .seat_key = left->secrets().seat_key});
    if (!session) {
      left->remove();
      break;
    }
    log << "taking back the seat of a join that did not end\n";
    JoinOutcome outcome = play_session(spec, std::move(*session), transport->socket(), stop, out);
    // A host that gave no answer may still hold it.
    if (!outcome.had_seat &&
        (outcome.reason == DisconnectReason::unreachable || outcome.reason == DisconnectReason::left))
      return outcome;
    const bool is_removed = left->remove();
    if (outcome.had_seat || !minted_here) return outcome;
    if (!is_removed) break;
  }

  SessionClient session = value_or_throw<InputError>(SessionClient::create(*transport, {spec.token}));
  const std::optional<StoredSeat> stored = store_seat(spec, identity, {token, session.seat_key()}, log);
  JoinOutcome outcome = play_session(spec, std::move(session), transport->socket(), stop, out);
  if (stored) stored->remove();
  return outcome;
}

}  // namespace fairshot::harness
