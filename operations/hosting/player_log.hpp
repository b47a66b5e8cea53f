#pragma once

#include <map>

#include "fairshot/event_log.hpp"
#include "fairshot/session.hpp"

namespace fairshot::operations {

/// The user is a text, because many readers of JSON round numbers of over 53 bits.
std::vector<LogField> player_fields(std::string_view room, std::uint64_t user, std::string_view address);

/// Logs who comes to one room and goes, and each player's figures.
class PlayerLog {
 public:
  PlayerLog(EventLog& log, std::string room, const Server& server, double report_every_s)
      : log_(log), room_(std::move(room)), server_(server), report_every_s_(report_every_s) {}

  /// For a join or a resumption.
  void note_connection(const SessionEvent& event, double now_s);
  /// While the server still has the client.
  void note_departure(ClientId client, DisconnectReason reason, double now_s);
  /// For whoever is left when the room closes.
  void note_last_departures(double now_s);
  /// Each player's turn counts from its joining, so that a full room's lines do not fall in one tick.
  void report_due(double now_s, double tick_load);

 private:
  struct Player {
    std::uint64_t user = anonymous_user;
    std::string address;
    double reported_s = 0;
    SeatStatistics reported;
  };

  LogEntry entry_about(ClientId client, std::string_view event, std::string_view news) const;
  void add_figures(LogEntry& entry, ClientId client, double now_s);

  EventLog& log_;
  std::string room_;
  const Server& server_;
  double report_every_s_, room_reported_s_ = 0;
  std::map<ClientId, Player> players_;
};

}  // namespace fairshot::operations
