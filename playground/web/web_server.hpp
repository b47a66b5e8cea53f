// HTTP and WebSockets, on the caller's thread. Boost.Beast does the work, and is included in one file only: it compiles
// slowly.
#pragma once

#include <memory>
#include <string_view>

#include "fairshot/transport.hpp"
#include "web/sockets.hpp"

namespace fairshot::playground {

/// A GET request.
struct WebRequest {
  std::string target, host;
  std::optional<std::string> origin;
  std::string local_address;  ///< The IP address that it was sent to.
  bool wants_socket = false;
};

struct WebResponse {
  static constexpr unsigned opens_socket = 101;

  unsigned status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::string location{};
};

/// These are called only within `WebServer::wait`.
class WebHandler {
 public:
  virtual WebResponse respond(const WebRequest& request) = 0;
  virtual void opened(SocketId socket) = 0;
  /// At most `max_request_bytes`.
  virtual void received(SocketId socket, std::string_view message) = 0;
  virtual void closed(SocketId socket) = 0;

 protected:
  ~WebHandler() = default;
};

class WebServer : public Sockets {
 public:
  /// Throws `InputError` if it cannot listen there.
  static std::unique_ptr<WebServer> listen(const Endpoint& endpoint);
  virtual ~WebServer() = default;

  /// With its host as an IP address.
  virtual Endpoint endpoint() const = 0;
  /// Returns once something has been handled, or after `longest_s`. Every call must pass the same handler.
  virtual void wait(WebHandler& handler, double longest_s) = 0;
  /// Whether a socket has a message that is not yet sent.
  virtual bool is_sending() const = 0;
};

}  // namespace fairshot::playground
