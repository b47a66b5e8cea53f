#include "hosting/player_log.hpp"

#include <fmt/format.h>

#include "logging/seat_report.hpp"

namespace fairshot::operations {

std::vector<LogField> player_fields(std::string_view room, std::uint64_t user, std::string_view address) {
  return {{"room", std::string(room)}, {"user", std::to_string(user)}, {"address", std::string(address)}};
}

void PlayerLog::note_connection(const SessionEvent& event, double now_s) {
  const bool is_new = event.kind == SessionEvent::Kind::joined;
  if (is_new) players_[event.client] = {.user = event.user, .reported_s = now_s};
  players_.at(event.client).address = event.address;
  const std::string_view name = is_new ? "joined" : "resumed";
  log_.write(entry_about(event.client, name, name));
}

void PlayerLog::note_departure(ClientId client, DisconnectReason reason, double now_s) {
  LogEntry entry = entry_about(client, "ended", fmt::format("ended, {}: ", reason_name(reason)));
  entry.fields.push_back({"reason", std::string(reason_name(reason))});
  add_figures(entry, client, now_s);
  log_.write(entry);
  players_.erase(client);
}

void PlayerLog::note_last_departures(double now_s) {
  while (!players_.empty()) note_departure(players_.begin()->first, DisconnectReason::room_closed, now_s);
}

void PlayerLog::report_due(double now_s, double tick_load) {
  for (const auto& [client, player] : players_) {
    if (now_s - player.reported_s < report_every_s_) continue;
    LogEntry entry = entry_about(client, "player", "");
    add_figures(entry, client, now_s);
    log_.write(entry);
  }
  if (players_.empty()) room_reported_s_ = now_s;
  if (now_s - room_reported_s_ < report_every_s_) return;
  room_reported_s_ = now_s;
  log_.write({"room",
              fmt::format("{} has {} playing, at a tick load of {:.1f}%", room_, players_.size(), tick_load * 100),
              {{"room", room_}, {"players", std::uint64_t{players_.size()}}, {"tick_load", tick_load}}});
}

LogEntry PlayerLog::entry_about(ClientId client, std::string_view event, std::string_view news) const {
  const Player& player = players_.at(client);
  LogEntry entry{event,
                 fmt::format("{} seat {} (user {}{}{}) {}", room_, client, player.user,
                             player.address.empty() ? "" : " at ", player.address, news),
                 player_fields(room_, player.user, player.address)};
  entry.fields.push_back({"seat", std::uint64_t{client}});
  return entry;
}

void PlayerLog::add_figures(LogEntry& entry, ClientId client, double now_s) {
  Player& player = players_.at(client);
  const SeatStatistics now = server_.statistics(client);
  add_link_figures(entry, now, std::exchange(player.reported, now), now_s - std::exchange(player.reported_s, now_s));
  add_fairness(entry, server_.fairness(client));
}

}  // namespace fairshot::operations
