// A UDP relay that puts an emulated link between each client and a server. It knows nothing of what it carries.
#pragma once

#include <map>
#include <memory>
#include <queue>

#include "common/descriptor.hpp"
#include "common/wall_clock.hpp"
#include "network/links/link.hpp"
#include "network/proxy/ip_address.hpp"

namespace fairshot::harness {

class Relay {
 public:
  /// Gives the link for a sender that the relay has not met, or none to drop its datagram.
  using LinkMaker = std::function<std::optional<Link>(const IpAddress& client)>;

  /// Links run on `clock`, which must outlive the relay. Throws `InputError` if it cannot listen there.
  Relay(const IpAddress& listen, const IpAddress& server, const WallClock& clock, LinkMaker make_link = {});
  ~Relay();

  IpAddress address() const { return address_; }
  /// The link lives until the client is forgotten. The server sees each client as a port of its own.
  Link& add_client(const IpAddress& client, Link link);
  /// Forgets the clients that have had nothing under way, either way, since then.
  void forget_idle(double since_s);
  std::size_t clients() const { return clients_.size(); }
  /// Over all clients, past and present.
  LinkCounts counts() const;

  /// How long after their links' times packets really left.
  struct Lateness {
    std::uint64_t packets = 0;
    double total_s = 0, worst_s = 0;
  };
  const Lateness& lateness() const { return lateness_; }

  /// Beyond this much under way, over all links, datagrams are dropped.
  static constexpr std::size_t max_held_bytes = 256 << 20;
  /// Datagrams that reached no link: for that reason, or because they came faster than they were read.
  std::uint64_t overloads() const;

  /// Datagrams that were lost because the system gave no socket for their sender, or would not send them.
  struct Failures {
    std::uint64_t packets = 0;
    std::error_code last;
  };
  const Failures& failures() const { return failures_; }

  /// Takes in what has arrived, and sends on what is due.
  void pump();
  /// Sleeps until `pump` has work, `at_s` comes, or `also` can be read. What arrives just before a packet is due waits
  /// for that.
  void wait(double at_s, std::intptr_t also = -1) const;

 private:
  struct Client {
    IpAddress address;
    Link link;
    Descriptor upstream;
    double up_s = 0, down_s = 0;                             ///< When a packet last entered its link.
    double due_s = std::numeric_limits<double>::infinity();  ///< Of its next arrival, either way.
  };

  struct Received {
    IpAddress from;
    Bytes bytes;
    double at_s = 0;
  };
  struct Inbox;

  /// A client and its `due_s` at some time. It is passed over if that has changed since.
  struct Due {
    double at_s;
    Client* client;

    bool operator<(const Due& other) const { return at_s > other.at_s; }
  };

  void watch(int socket, Client* client);
  Descriptor socket_to_server() const;
  Client& add(Client client);
  /// Null if the sender gets no link, or no socket.
  Client* find_or_meet(const IpAddress& sender);
  void read_from_clients();
  void read_from_server(Client& client);
  void carry(Client& client, Direction direction, const Received& received);
  void note_due(Client& client, double due_s);
  void send_due(Client& client, double now_s);
  void send(const Descriptor& socket, const IpAddress& to, Bytes bytes);

  const WallClock& clock_;
  LinkMaker make_link_;
  IpAddress address_, server_;
  Descriptor socket_, epoll_;
  std::map<IpAddress, Client> clients_;
  LinkCounts forgotten_;
  Lateness lateness_;
  Failures failures_;
  std::size_t held_bytes_ = 0;
  std::uint64_t overloads_ = 0;
  std::priority_queue<Due> dues_;
  std::unique_ptr<Inbox> inbox_;
};

}  // namespace fairshot::harness
