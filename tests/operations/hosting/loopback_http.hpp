#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <string>

namespace fairshot::testing {

/// A connection to a port of loopback, which sends the text and then says no more.
class LoopbackCall {
 public:
  LoopbackCall(std::uint16_t port, const std::string& text) {
    const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    is_open_ = connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0 &&
               write(socket_, text.data(), text.size()) > 0;
  }
  LoopbackCall(const LoopbackCall&) = delete;
  LoopbackCall& operator=(const LoopbackCall&) = delete;
  ~LoopbackCall() { close(socket_); }

  std::string read_to_end() const {
    std::string answer;
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; is_open_ && (size = read(socket_, piece.data(), piece.size())) > 0;)
      answer.append(piece.data(), size);
    return answer;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  bool is_open_ = false;
};

/// The whole answer, with its headers. It is empty if nothing listens on that port of loopback.
inline std::string http_get(std::uint16_t port, const std::string& path) {
  return LoopbackCall(port, "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").read_to_end();
}

}  // namespace fairshot::testing
