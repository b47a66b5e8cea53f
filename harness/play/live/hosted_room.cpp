#include "play/live/hosted_room.hpp"

#include <fmt/format.h>

#include <ostream>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/live/briefing.hpp"
#include "play/live/link_figures.hpp"

namespace fairshot::harness {

HostedRoom::HostedRoom(RoomSpec spec, std::ostream& out, JobSystem* jobs)
    : spec_(std::move(spec)),
      out_(out),
      game_(make_match_game(spec_.match, spec_.seed)),
      fingerprint_(fingerprint(game_->description())),
      roster_(make_roster(spec_.match, *game_, spec_.seed)),
      server_(value_or_throw(Server::create(
          *game_, {.settings = spec_.match.settings, .seed = game_seed(spec_.match, spec_.seed), .jobs = jobs}))) {
  // Whoever joins a room plays.
  std::erase_if(roster_, [](const Entrant& each) { return each.group->spectator; });
  if (roster_.empty()) throw InputError("a room needs a group of clients that are not spectators");
}

std::string HostedRoom::briefing() const {
  const MatchSpec& match = spec_.match;
  return write_briefing({match.game.name,
                         {game_seed(match, spec_.seed), match.lethal},
                         match.world,
                         static_cast<int>(occupants_.size())});
}

ClientId HostedRoom::seat(std::uint64_t user) {
  const ClientId client = occupants_.size() < spec_.seats ? server_.add_client() : no_client;
  if (client == no_client) return no_client;
  Player player = roster_[client % roster_.size()].player;
  player.client = client;
  if (client >= roster_.size()) {
    player.index = client;
    player.spawn.reset();
  }
  game_->seat(server_.world(), player);
  occupants_[client] = {user, now_s_};
  print(client, "joined");
  return client;
}

void HostedRoom::receive(ClientId client, Bytes packet, double now_s) {
  const bool fits = packet.size() <= max_packet_bytes;
  if (now_s != inbox_.arrived_s || !fits) read_inbox();
  if (!fits) return server_.receive(client, packet, now_s);
  inbox_.arrived_s = now_s;
  if (inbox_.packets.size() == inbox_.buffers.size()) inbox_.buffers.emplace_back();
  std::byte* copy = inbox_.buffers[inbox_.packets.size()].data();
  std::ranges::copy(packet, copy);
  inbox_.packets.push_back({client, {copy, packet.size()}});
}

void HostedRoom::read_inbox() {
  if (!inbox_.packets.empty()) server_.receive(inbox_.packets, inbox_.arrived_s);
  inbox_.packets.clear();
}

void HostedRoom::restart(ClientId client) {
  read_inbox();
  server_.restart_client(client);
}

void HostedRoom::unseat(ClientId client, DisconnectReason reason) {
  read_inbox();
  print(client, fmt::format("ended, {}: {}", reason_name(reason), figures(client)));
  game_->unseat(server_.world(), client);
  server_.remove_client(client);
  occupants_.erase(client);
}

void HostedRoom::update(SessionHost& host, double now_s) {
  now_s_ = now_s;
  read_inbox();
  server_.update(now_s);
  host.send(*this, server_.outgoing());
}

void HostedRoom::report() {
  for (const auto& [client, occupant] : occupants_) print(client, figures(client));
}

std::string HostedRoom::figures(ClientId client) {
  Occupant& occupant = occupants_.at(client);
  const SeatStatistics now = server_.statistics(client);
  return seat_figures(now, std::exchange(occupant.reported, now), now_s_ - std::exchange(occupant.reported_s, now_s_));
}

void HostedRoom::print(ClientId client, std::string_view news) {
  out_ << fmt::format("{:.0f} s  {} seat {} (user {}) {}\n", now_s_, printable(spec_.name), client,
                      occupants_.at(client).user, news)
       << std::flush;
}

}  // namespace fairshot::harness
