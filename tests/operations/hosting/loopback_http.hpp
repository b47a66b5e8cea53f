#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <string>

namespace fairshot::testing {

/// The whole answer, with its headers. It is empty if nothing listens on that port of loopback.
inline std::string http_get(std::uint16_t port, const std::string& path) {
  const int own = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const std::string request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
  std::string answer;
  if (connect(own, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0 &&
      write(own, request.data(), request.size()) > 0) {
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(own, piece.data(), piece.size())) > 0;) answer.append(piece.data(), size);
  }
  close(own);
  return answer;
}

}  // namespace fairshot::testing
