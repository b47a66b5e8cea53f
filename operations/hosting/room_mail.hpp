#pragma once

#include "fairshot/session.hpp"

namespace fairshot::operations {

/// What has arrived for a room since its last update, in order. It keeps its memory.
class RoomMail {
 public:
  /// Seconds of the largest room's traffic. Only a stuck room gets there, and its further packets are lost.
  static constexpr std::size_t max_bytes = 16 << 20;

  void add_packet(ClientId client, Bytes packet, double now_s) {
    if (bytes_.size() + letters_.size() * sizeof(Letter) > max_bytes) return;
    letters_.push_back({client, std::nullopt, now_s, bytes_.size(), packet.size()});
    bytes_.insert(bytes_.end(), packet.begin(), packet.end());
  }
  void add_departure(ClientId client, DisconnectReason reason) {
    letters_.push_back({client, reason});
    has_departure_ = true;
  }
  bool has_departure() const { return has_departure_; }
  void drop_packets(ClientId client) {
    std::erase_if(letters_, [&](const Letter& letter) { return letter.client == client && !letter.departure; });
  }

  /// Calls `receive(packets, arrived_s)` for each run of packets that arrived together, and `depart(client, reason)`.
  template <typename Receive, typename Depart>
  void deliver(const Receive& receive, const Depart& depart) {
    for (auto letter = letters_.begin(); letter != letters_.end(); ++letter) {
      if (letter->departure) {
        depart(letter->client, *letter->departure);
        continue;
      }
      run_.push_back({letter->client, Bytes(bytes_).subspan(letter->offset, letter->size)});
      const auto next = letter + 1;
      if (next != letters_.end() && !next->departure && next->arrived_s == letter->arrived_s) continue;
      receive(std::span<const IncomingPacket>(run_), letter->arrived_s);
      run_.clear();
    }
    letters_.clear(), bytes_.clear();
    has_departure_ = false;
  }

 private:
  struct Letter {
    ClientId client;
    std::optional<DisconnectReason> departure;
    double arrived_s = 0;
    std::size_t offset = 0, size = 0;
  };

  std::vector<Letter> letters_;
  std::vector<std::byte> bytes_;
  std::vector<IncomingPacket> run_;
  bool has_departure_ = false;
};

}  // namespace fairshot::operations
