// A page's side of a connection to `fairshot play` on loopback. It is written out here so that it can break the rules,
// and shares no code with the server.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <regex>

namespace fairshot::testing {

class PageSocket {
 public:
  using Json = nlohmann::json;

  explicit PageSocket(const std::string& url) {
    std::smatch parts;
    if (!std::regex_match(url, parts, std::regex(R"(http://(127\.0\.0\.1:(\d+))(/[0-9a-f]{32}/))"))) {
      throw std::runtime_error("not the page's address: " + url);
    }
    host_ = parts[1];
    path_ = parts[3];
    const timeval patience{.tv_sec = 60};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{AF_INET, htons(std::stoi(parts[2])), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw std::runtime_error("cannot connect to " + url);
    }
  }
  PageSocket(const PageSocket&) = delete;
  PageSocket& operator=(const PageSocket&) = delete;
  ~PageSocket() { close(socket_); }

  /// Returns the response's head.
  std::string request(const std::string& method, const std::string& name, const std::string& headers = "") {
    write(method + " " + path_ + name + " HTTP/1.1\r\nHost: " + host_ + "\r\n" + headers + "\r\n");
    std::string head;
    while (!head.ends_with("\r\n\r\n")) head += read(1);
    return head;
  }
  std::string upgrade(const std::string& origin = "") {
    return request("GET", "socket",
                   "Origin: " + (origin.empty() ? "http://" + host_ : origin) +
                       "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                       "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n");
  }

  void send(const Json& message) {
    const std::string text = message.dump();
    std::string head = {'\x81', static_cast<char>(0x80 | std::min<std::size_t>(text.size(), 126))};
    if (text.size() >= 126) head += {static_cast<char>(text.size() >> 8), static_cast<char>(text.size())};
    write(head + std::string(4, '\0') + text);
  }

  /// The next message of a type. A frame's is "frame", and a closing's is "closed", with its `code`.
  Json await(const std::string& type) {
    while (true) {
      const std::uint64_t head = read_number(2), stated = head & 0x7f, opcode = head >> 8 & 0xf;
      const std::string payload = read(stated < 126 ? stated : read_number(stated == 126 ? 2 : 8));
      Json message = opcode == 1 ? Json::parse(payload)
                                 : Json{{"type", opcode == 2   ? "frame"
                                                 : opcode == 8 ? "closed"
                                                               : ""}};
      if (opcode == 2)
        frame = Json::parse(payload.substr(8, big_endian({payload[3], payload[2], payload[1], payload[0]})));
      if (opcode == 8) message["code"] = big_endian(payload.substr(0, 2));
      if (message["type"] == type) return message;
    }
  }

  /// Plays frames with the controls held until `is_enough`, for a minute at most.
  bool play_until(Json controls, const std::function<bool()>& is_enough) {
    for (int count = 0; count < 4000 && !is_enough(); ++count) {
      controls.update({{"type", "input"}, {"life", frame["life"]}, {"look", frame["startLook"]}});
      send(controls);
      await("frame");
      usleep(15'000);
    }
    return is_enough();
  }

  Json frame = {{"life", 0}, {"startLook", {0, 0}}};  ///< The last one, without its bodies.

 private:
  void write(const std::string& bytes) const { ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }
  std::string read(std::size_t size) const {
    std::string bytes(size, '\0');
    if (size > 0 && recv(socket_, bytes.data(), size, MSG_WAITALL) != static_cast<ssize_t>(size)) {
      throw std::runtime_error("the connection ended");
    }
    return bytes;
  }
  static std::uint64_t big_endian(const std::string& bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }
  std::uint64_t read_number(std::size_t size) const { return big_endian(read(size)); }

  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string host_, path_;
};

}  // namespace fairshot::testing
