// The WebSockets of the open pages, as the lobby sees them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace fairshot::playground {

/// It is never reused.
using SocketId = std::uint64_t;
inline constexpr SocketId no_socket = 0;

inline constexpr std::size_t max_request_bytes = 16 << 10;

/// No call waits, or calls back. One that names a closed socket does nothing.
class Sockets {
 public:
  virtual void send_text(SocketId socket, std::string text) = 0;
  virtual void send_binary(SocketId socket, std::string bytes) = 0;
  /// For a page that broke a limit.
  virtual void refuse(SocketId socket) = 0;

 protected:
  ~Sockets() = default;
};

/// A token bucket that holds two seconds' worth.
class RateLimit {
 public:
  explicit RateLimit(double per_s) : per_s_(per_s), tokens_(2 * per_s) {}

  bool allows(double now_s) {
    tokens_ = std::min(2 * per_s_, tokens_ + (now_s - last_s_) * per_s_);
    last_s_ = now_s;
    if (tokens_ < 1) return false;
    --tokens_;
    return true;
  }

 private:
  double per_s_, tokens_, last_s_ = 0;
};

}  // namespace fairshot::playground
