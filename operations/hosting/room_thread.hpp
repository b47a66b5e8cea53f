#pragma once

#include "hosting/player_log.hpp"
#include "hosting/room_mail.hpp"
#include "hosting/shared_host.hpp"

namespace fairshot::operations {

/// Runs one room on a thread of its own, and stands for it before the session. Packets and departures wait in its mail.
/// A join needs an answer, so the room is busy to every thread but its own, which takes the join up at its next update.
/// Mail is never delivered under the host's mutex, so a slow `receive` or `unseat` holds up no other room.
class RoomThread final : public Room {
 public:
  RoomThread(SharedHost& host, std::string_view name, Room& room, Server& server, RoomConfig config);
  RoomThread(const RoomThread&) = delete;
  RoomThread& operator=(const RoomThread&) = delete;
  ~RoomThread() override;

  /// The one whose thread this is, or null.
  static RoomThread* current();

  /// Throws `std::system_error` if the system has no thread to give.
  void start();
  /// The thread delivers its last mail, and ends.
  void finish() { is_finishing_ = true; }
  bool has_ended() const { return has_ended_; }
  /// Once it has ended: what the room threw.
  const std::optional<Error>& failure() const { return failure_; }

  const std::string& name() const { return name_; }
  const Room& room() const { return room_; }
  const RoomConfig& config() const { return config_; }
  /// On the room's thread.
  void note_connection(const SessionEvent& event) { players_.note_connection(event, host_.now_s()); }

  std::atomic<bool> is_to_close = false, is_to_record = false;

  // The session calls these, so the host's mutex is held.
  std::uint64_t game_fingerprint() const override { return fingerprint_; }
  std::string briefing() const override { return room_.briefing(); }
  bool is_busy() const override;
  ClientId seat(std::uint64_t user) override { return admit({.user = user}); }
  ClientId admit(const TokenClaims& claims) override;
  void restart(ClientId client) override;
  void unseat(ClientId client, DisconnectReason reason) override { mail_.add_departure(client, reason); }
  void receive(ClientId client, Bytes packet, double now_s) override { mail_.add_packet(client, packet, now_s); }

 private:
  void play();
  /// False if it threw, which sets `failure_`.
  bool attempt(void (RoomThread::*work)());
  void wind_up();
  void stop_recording();
  void update();
  /// Reads the sockets if need be, and opens the mail. Returns a time that is after all of it, and before any later
  /// mail.
  double collect_mail();
  void deliver_mail();
  void deliver_opened_mail();

  SharedHost& host_;
  std::string name_;
  Room& room_;
  Server& server_;
  RoomConfig config_;
  std::uint64_t fingerprint_;
  std::unique_ptr<RoomMonitor> monitor_;
  PlayerLog players_;
  std::optional<RoomRecorder> recorder_;
  bool had_players_ = false;
  RoomMail opened_mail_;
  std::optional<Error> failure_;

  RoomMail mail_;  ///< Under the host's mutex.

  mutable std::atomic<bool> has_waiting_join_ = false;
  std::atomic<bool> is_finishing_ = false, has_ended_ = false;
  std::thread thread_;
};

}  // namespace fairshot::operations
