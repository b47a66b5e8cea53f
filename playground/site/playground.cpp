#include "site/playground.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <sstream>

#include "common/wall_clock.hpp"
#include "messages/errors.hpp"
#include "rooms/lobby.hpp"
#include "site/site.hpp"

namespace fairshot::playground {
namespace {

/// A hosted match's turns run at their own times however late the loop wakes, so this only bounds the work that a frame
/// finds waiting. A remote host's packets are timed by it.
constexpr double playing_wait_s = 0.002, idle_wait_s = 0.1;
constexpr Pacing real_time_pacing{.longest_work_s = 0.006, .ready_s = 3};
constexpr double longest_farewell_s = 1.5;

/// This machine's first address that a phone could reach, or none.
std::string network_address() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return "";
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    const bool is_usable = (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (!is_usable || each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    return inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr, text.data(),
                     text.size());
  }
  return "";
}

Offer read_offer(const PlaygroundSpec& spec, std::ostream& notes) {
  Offer offer{.traces = read_traces(spec.traces), .pacing = real_time_pacing};
  if (!spec.remote_host) {
    offer.rooms = read_room_plans(spec.source, spec.options, notes);
    check_can_write_in(spec.results);
    return offer;
  }
  for (const std::string& set : spec.options.sets) {
    if (!set.starts_with("link.") && !set.starts_with("link=")) {
      throw InputError(fmt::format("--set {}: the remote host decides all but the link, so write link.KEY=VALUE", set));
    }
  }
  offer.remote = {*spec.remote_host, spec.token, spec.options.games};
  offer.remote_link = harness::parse_cases("[[clients]]", "play", spec.options).front().match.groups.front().link;
  return offer;
}

class PageHandler final : public WebHandler {
 public:
  PageHandler(Site& site, Lobby& lobby, const harness::WallClock& clock) : site_(site), lobby_(lobby), clock_(clock) {}

  WebResponse respond(const WebRequest& request) override { return site_.respond(request); }
  void opened(SocketId socket) override { lobby_.opened(socket); }
  void received(SocketId socket, std::string_view message) override {
    lobby_.received(socket, message, clock_.now_s());
  }
  void closed(SocketId socket) override { lobby_.closed(socket, clock_.now_s()); }

 private:
  Site& site_;
  Lobby& lobby_;
  const harness::WallClock& clock_;
};

}  // namespace

bool serve_playground(const PlaygroundSpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log) {
  // They have to follow the address.
  std::ostringstream notes;
  Offer offer = read_offer(spec, notes);
  ModelFolder models(spec.models);
  ResultShelf shelf(spec.results, out, log);
  Site site(spec.listen.host, models, shelf);
  const std::unique_ptr<WebServer> server = WebServer::listen(spec.listen);

  const Endpoint bound = server->endpoint();
  const bool is_everywhere = bound.host == "0.0.0.0";
  const auto origin_at = [&](const std::string& host) { return fmt::format("http://{}:{}", host, bound.port); };
  const std::string origin = origin_at(is_everywhere ? "127.0.0.1" : bound.host);
  const std::string shared_host = is_everywhere ? network_address() : bound.host.starts_with("127.") ? "" : bound.host;
  out << origin << site.page_path() << '\n';
  if (!shared_host.empty()) {
    offer.share_url = origin_at(shared_host) + site.page_path();
    out << "Others on this network can play at " << offer.share_url << '\n';
  }
  out << notes.str() << std::flush;

  Lobby lobby(std::move(offer), *server, models, shelf);
  const harness::WallClock clock;
  PageHandler handler(site, lobby, clock);
  const auto serve_for = [&](double longest_s) {
    server->wait(handler, longest_s);
    lobby.advance(clock.now_s());
  };
  if (spec.open) spec.open(origin + site.ticket_path());
  while (!stop && clock.now_s() < spec.duration_s) serve_for(lobby.is_playing() ? playing_wait_s : idle_wait_s);

  lobby.end_matches();
  const double last_s = clock.now_s() + longest_farewell_s;
  while ((server->is_sending() || lobby.is_playing()) && clock.now_s() < last_s) serve_for(playing_wait_s);
  lobby.end_matches();
  return !shelf.has_failed();
}

}  // namespace fairshot::playground
