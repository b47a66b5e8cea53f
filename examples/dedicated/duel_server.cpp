// A team's own dedicated server for the tutorial's game: two rooms on threads of their own, ENet and UDP at once, JSON
// logs, metrics, a health check, and draining on SIGTERM. It listens on free ports of loopback.
//
//   duel_server [SECONDS]
#include <ctime>
#include <fairshot/dedicated_host.hpp>

#include "../sessions/duel_room.hpp"
#include "../sessions/match.hpp"

namespace {

/// Reads what the backend put in each player's token.
class RankedRoom final : public DuelRoom {
 public:
  RankedRoom(Server& server, const Game& game, EventLog& log) : DuelRoom(server, game), log_(log) {}

  ClientId admit(const TokenClaims& claims) override {
    log_.write({"rank", "a player of rank " + claims.data + " is joining", {{"rank", claims.data}}});
    return seat(claims.user);
  }

 private:
  EventLog& log_;
};

struct Match {
  std::string name;
  EventLog& log;
  Duel game{};
  Server server = checked(Server::create(game));
  RankedRoom room{server, game, log};
};

}  // namespace

int main(int count, char** words) {
  const double duration_s = count > 1 ? std::stod(words[1]) : 600;
  const SecretKey key = random_key();  // A real server reads its backend's, with parse_key.
  EventLog log(LogFormat::json);
  Match matches[] = {{"duel-1", log}, {"duel-2", log}};

  // To face the internet, listen on "0.0.0.0" for ENet and on "::" for UDP.
  const auto enet = checked(EnetTransport::listen({.endpoint = {"127.0.0.1", 0}}));
  const auto udp = checked(UdpTransport::listen({.endpoint = {"127.0.0.1", 0}}));
  const auto both = combine_transports(std::array<Transport*, 2>{enet.get(), udp.get()});

  DedicatedHostConfig config;
  config.session.key = key;
  config.session.name = "eu-1";
  config.sockets = {enet->socket(), udp->socket()};
  config.drain_limit_s = 25;
  DedicatedHost host = checked(DedicatedHost::create(*both, log, config));
  const std::uint64_t metrics_port = checked(host.monitor().listen({"127.0.0.1", 0}));
  log.write({"listening",
             "the server is up",
             {{"enet_port", std::uint64_t{enet->port()}},
              {"udp_port", std::uint64_t{udp->port()}},
              {"metrics_port", metrics_port}}});

  for (Match& match : matches) {
    RoomConfig room;
    room.after_update = [&host, &match](double /*now_s*/) {
      // No bad link can cause a violation, so it is safe to act on one.
      for (const EntityView& craft : match.server.world().entities()) {
        if (match.server.statistics(craft.owner).violations.false_views > 0) host.kick(match.room, craft.owner);
      }
    };
    if (const auto error = host.open_room(match.name, match.room, match.server, room))
      return std::fprintf(stderr, "%s\n", error->message.c_str()), 1;

    // This is the backend's job. The token is no good on any other host, and never belongs in a log.
    const TokenClaims claims{match.name, /*user=*/1, std::time(nullptr) + 60, /*data=*/"gold", /*hosts=*/{"eu-1"}};
    std::fprintf(stderr, "a token for %s: %s\n", match.name.c_str(), checked(mint_token(key, claims)).c_str());
  }

  const std::optional<Error> error = host.run(requests_from_signals(), duration_s);
  log.finish();
  if (host.has_stuck_room()) std::_Exit(1);
  return error ? 1 : 0;
}
