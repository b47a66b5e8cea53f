// People, and the matches that they sit in. Times are the lobby's, in seconds.
#pragma once

#include "rooms/link_choice.hpp"
#include "web/sockets.hpp"

namespace fairshot::playground {

class Session;

/// One tab. It outlasts its socket, so that the tab can come back.
struct Person {
  void send(const Json& message) const { sockets.send_text(socket, json_text(message)); }
  void send_error(const std::string& about, const std::string& message) const {
    send({{"type", "error"}, {"about", about}, {"message", message}});
  }

  Sockets& sockets;
  SocketId socket = no_socket;
  double dropped_s = 0;  ///< When it lost its socket.
  Session* session = nullptr;
  std::string name{};
  std::size_t vehicle = 0;
  LinkChoice link{};
  bool has_changed_link = false;  ///< Their link then stays from match to match.
  bool shows_truth = false, plays_kill_cam = true;
  Json last_word{};  ///< How its last match ended, for a tab that was away then.
};

/// One match, from its first player to its result. It keeps `Person::session` up to date. A call that throws
/// `RefusedRequest` has changed nothing, and any other exception ends the session.
class Session {
 public:
  virtual ~Session() = default;

  virtual void add(const std::shared_ptr<Person>& person, double now_s) = 0;
  /// Sends a player's page all that it needs, as when it has reconnected.
  virtual void greet(Person& person, bool is_resumed) = 0;
  /// Its `link` has changed.
  virtual void change_link(Person& person, double now_s) = 0;
  /// Any other request that needs a seat.
  virtual void handle(Person& person, const Request& request, double now_s) = 0;
  virtual void advance(double now_s) = 0;
  /// Gives everyone their result.
  virtual void end() = 0;
  /// After it has failed: saves what can be saved.
  virtual void abandon() {}
  virtual bool is_over() const = 0;
};

class RefusedRequest : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A `result` message for a match that has no winner, scores or files.
inline Json plain_result(const std::string& room) {
  return {{"type", "result"}, {"room", room}, {"outcome", "ended"},       {"winner", ""},
          {"youWon", false},  {"presses", 0}, {"stalePresses", 0},        {"report", ""},
          {"inputs", ""},     {"motion", ""}, {"players", Json::array()}, {"scores", Json::array()},
          {"folder", ""}};
}

}  // namespace fairshot::playground
