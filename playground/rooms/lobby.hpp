// Every open page, and the rooms that it can join. Its caller passes the time and carries the messages.
#pragma once

#include "rooms/hosted_session.hpp"
#include "rooms/model_folder.hpp"
#include "rooms/remote_session.hpp"

namespace fairshot::playground {

/// How long a seat is kept for a page that has lost its socket.
inline constexpr double seat_kept_s = 30;

/// What the command offers. A page can reach nothing else.
struct Offer {
  std::vector<RoomPlan> rooms;
  std::optional<RemoteRoom> remote;  ///< In place of `rooms`.
  harness::LinkSpec remote_link;
  Traces traces;
  std::string share_url;  ///< Empty if only this machine can connect.
  Pacing pacing;
};

class Lobby {
 public:
  /// The references must outlive it.
  Lobby(Offer offer, Sockets& sockets, ModelFolder& models, ResultShelf& shelf);

  void opened(SocketId socket);
  void received(SocketId socket, std::string_view message, double now_s);
  void closed(SocketId socket, double now_s);

  /// Call it every few milliseconds while `is_playing`.
  void advance(double now_s);
  bool is_playing() const { return !sessions_.empty(); }
  /// Ends every match with its results.
  void end_matches();

 private:
  struct Visitor {
    std::shared_ptr<Person> person;  ///< Null until it asks to join.
    RateLimit inputs{1000}, others{30};
  };
  struct Room {
    HostedSession* running = nullptr;
    std::uint64_t matches = 0;
    std::optional<Policy> policy;  ///< That which its last match ended with.
  };

  void handle(SocketId socket, Visitor& visitor, const Request& request, double now_s);
  void join(SocketId socket, Visitor& visitor, const JoinRequest& request, double now_s);
  std::shared_ptr<Person> person_with(const std::string& key);
  void seat(const std::shared_ptr<Person>& person, const JoinRequest& request, double now_s);
  std::size_t room_named(const std::string& name) const;
  /// Calls `use`. If that fails, the session's players are told why, and it is over.
  template <typename Use>
  void with_session(Session& session, Use use);
  void remove_session(const Session* session);

  Json lobby_message() const;
  void tell_of_changes();
  void broadcast(const Json& message);

  Offer offer_;
  Sockets& sockets_;
  ModelFolder& models_;
  ResultShelf& shelf_;
  std::map<SocketId, Visitor> visitors_;
  std::map<std::string, std::shared_ptr<Person>> people_;  ///< By their keys.
  std::vector<Room> rooms_;
  std::vector<std::unique_ptr<Session>> sessions_;
  double now_s_ = 0, next_telling_s_ = 0;
  Json told_lobby_;
};

}  // namespace fairshot::playground
