#include "play/live/hosted_room.hpp"

#include "messages/errors.hpp"
#include "play/live/briefing.hpp"

namespace fairshot::harness {

HostedRoom::HostedRoom(RoomSpec spec, unsigned threads)
    : spec_(std::move(spec)),
      threads_(threads),
      game_(make_match_game(spec_.match, spec_.seed)),
      roster_(make_roster(spec_.match, *game_, spec_.seed)),
      server_(value_or_throw(Server::create(*game_, {.settings = spec_.match.settings,
                                                     .seed = game_seed(spec_.match, spec_.seed),
                                                     .jobs = threads_.if_parallel(),
                                                     .flight_s = spec_.flight_s}))) {
  // Whoever joins a room plays.
  std::erase_if(roster_, [](const Entrant& each) { return each.group->spectator; });
  if (roster_.empty()) throw InputError("a room needs a group of clients that are not spectators");
}

std::string HostedRoom::briefing() const {
  const MatchSpec& match = spec_.match;
  return write_briefing(
      {match.game.name, {game_seed(match, spec_.seed), match.lethal}, match.world, static_cast<int>(playing_)});
}

ClientId HostedRoom::seat(std::uint64_t /*user*/) {
  const ClientId client = playing_ < spec_.seats ? server_.add_client() : no_client;
  if (client == no_client) return no_client;
  Player player = roster_[client % roster_.size()].player;
  player.client = client;
  if (client >= roster_.size()) {
    player.index = client;
    player.spawn.reset();
  }
  game_->seat(server_.world(), player);
  ++playing_;
  return client;
}

void HostedRoom::unseat(ClientId client, DisconnectReason /*reason*/) {
  game_->unseat(server_.world(), client);
  server_.remove_client(client);
  --playing_;
}

}  // namespace fairshot::harness
