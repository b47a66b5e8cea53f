#include <algorithm>

#include "network/links/link.hpp"
#include "play/match/network.hpp"

namespace fairshot::harness {
namespace {

class VirtualNetwork final : public Network {
 public:
  VirtualNetwork(std::span<const Entrant> roster, std::uint64_t seed, MatchEndpoints& endpoints)
      : endpoints_(endpoints), seats_(roster.size(), no_client) {
    for (const Entrant& entrant : roster) {
      links_.emplace_back(entrant.group->link, seed, links_.size(), packet_overhead_bytes);
    }
  }

  double wait_until(double at_s) override { return at_s; }

  void connect(std::size_t client, double /*now_s*/) override {
    const ClientId seat = seats_[client] = endpoints_.seat(client);
    if (seat >= client_of_seat_.size()) client_of_seat_.resize(seat + 1);
    client_of_seat_[seat] = client;
  }

  void disconnect(std::size_t client, double /*now_s*/) override {
    endpoints_.unseat(client);
    seats_[client] = no_client;
  }

  void change_link(std::size_t client, const LinkSpec& link) override { links_[client].change(link); }

  /// In order of arrival over all links, so that the server's clock never goes back.
  void deliver_to_server(double now_s) override {
    const auto queue_next = [&](std::size_t client) {
      const double at_s = links_[client].next_arrival_s(Direction::up);
      if (at_s > now_s) return;
      due_.emplace_back(at_s, client);
      std::ranges::push_heap(due_, std::greater());
    };
    for (std::size_t client = 0; client < links_.size(); ++client) {
      if (seats_[client] != no_client) queue_next(client);
    }
    while (!due_.empty()) {
      std::ranges::pop_heap(due_, std::greater());
      const std::size_t client = due_.back().second;
      due_.pop_back();
      const auto arrival = links_[client].receive(Direction::up, now_s);
      if (!arrival) continue;
      if (!arrival->corrupted) endpoints_.server_receives(client, arrival->bytes, arrival->at_s);
      queue_next(client);
    }
  }

  void send_from_server(std::span<const OutgoingPacket> packets, double now_s) override {
    for (const OutgoingPacket& packet : packets) {
      links_[client_of_seat_[packet.client]].send(Direction::down, now_s, packet.bytes);
    }
  }

  void deliver_to_client(std::size_t client, double now_s) override {
    while (const auto arrival = links_[client].receive(Direction::down, now_s)) {
      // On a real connection, the seal of a corrupted packet would not open.
      if (!arrival->corrupted) endpoints_.client_receives(client, arrival->bytes, arrival->at_s);
    }
  }

  void send_from_client(std::size_t client, std::span<const Bytes> packets, double now_s) override {
    for (const Bytes packet : packets) links_[client].send(Direction::up, now_s, packet);
  }

  void reset_counts(std::size_t client) override { links_[client].reset_counts(); }
  LinkCounts counts(std::size_t client) const override { return links_[client].counts(); }
  /// There is no session here to time out.
  std::uint64_t drops(std::size_t /*client*/) const override { return 0; }

 private:
  MatchEndpoints& endpoints_;
  std::vector<Link> links_;
  std::vector<ClientId> seats_;
  std::vector<std::size_t> client_of_seat_;
  std::vector<std::pair<double, std::size_t>> due_;
};

}  // namespace

std::unique_ptr<Network> make_virtual_network(std::span<const Entrant> roster, std::uint64_t seed,
                                              MatchEndpoints& endpoints) {
  return std::make_unique<VirtualNetwork>(roster, seed, endpoints);
}

}  // namespace fairshot::harness
