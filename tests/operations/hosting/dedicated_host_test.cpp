// A whole host on loopback and the real clock. Tests wait for what they expect, and time nothing.
#include "fairshot/dedicated_host.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <future>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "fairshot/client.hpp"
#include "loopback_http.hpp"
#include "support/files.hpp"
#include "support/lobby.hpp"

namespace fairshot::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;
using Status = SessionClient::Status;

struct Fragile final : Lobby {
  void step_world(World& /*world*/) override {
    if (throws) throw std::runtime_error("the engine seized");
  }

  std::atomic<bool> throws = false;
};

/// Takes as long over each read as a socket that never runs dry.
struct Flooded final : Transport {
  using Clock = std::chrono::steady_clock;

  PeerId dial() override { return no_peer; }
  std::optional<TransportEvent> poll() override {
    if (reads > 0) shortest_rest = std::min(shortest_rest, Clock::now() - read_at);
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    *is_done = ++reads == 20;
    read_at = Clock::now();
    return std::nullopt;
  }
  void send(PeerId /*peer*/, Bytes /*packet*/) override {}
  void flush() override {}
  void close(PeerId /*peer*/) override {}

  std::atomic<bool>* is_done = nullptr;
  int reads = 0;
  Clock::time_point read_at;
  Clock::duration shortest_rest = Clock::duration::max();
};

/// Its updates and departures can be held.
struct Match {
  class LobbyRoom final : public ServerRoom {
   public:
    explicit LobbyRoom(Match& match) : ServerRoom(match.server, match.game), match_(match) {}

    ClientId admit(const TokenClaims& claims) override {
      match_.expect_own_thread();
      return claims.data == "banned" ? no_client : seat(claims.user);
    }
    void unseat(ClientId client, DisconnectReason reason) override {
      match_.expect_own_thread();
      ServerRoom::unseat(client, reason);
      ++match_.departures;
      match_.is_saving_player.wait(true);
    }

   private:
    Match& match_;
  };

  void expect_own_thread() {
    if (thread == std::thread::id()) thread = std::this_thread::get_id();
    EXPECT_EQ(thread, std::this_thread::get_id());
  }
  void after_update() {
    expect_own_thread();
    ++updates;
    if (!is_held) return;
    is_waiting = true;
    is_held.wait(true);
  }
  void release() {
    is_held = false;
    is_held.notify_all();
  }
  void finish_saving_player() {
    is_saving_player = false;
    is_saving_player.notify_all();
  }

  Fragile game;
  Server server = *Server::create(game, {.flight_s = 5});
  LobbyRoom room{*this};
  std::thread::id thread;
  std::atomic<bool> is_held = false, is_waiting = false, is_saving_player = false, has_closed = false;
  std::atomic<int> updates = 0, departures = 0;
};

class Hosting : public ::testing::Test {
 protected:
  struct Visitor {
    std::unique_ptr<Transport> transport;
    SessionClient session;
    Client client;
    int packets = 0;
  };

  ~Hosting() override {
    for (Match& match : matches) match.release(), match.finish_saving_player();
    requests.stop = true;
    if (ended.valid()) ended.wait();
    host.reset();
    close(log_file);
  }

  void start(DedicatedHostConfig config = {.drain_limit_s = 100}) {
    config.session.key = key;
    config.sockets = {transport->socket()};
    host = *DedicatedHost::create(*transport, log, config);
    http_port = *host->monitor().listen({.port = 0});
    for (std::size_t i = 0; i < matches.size(); ++i) {
      Match& match = matches[i];
      ASSERT_FALSE(host->open_room(
          i == 0 ? "red" : "blue", match.room, match.server,
          {[&](double) { match.after_update(); }, [&] { match.has_closed = true; }, &match.game.description()}));
    }
    ended = std::async(std::launch::async, [this] { return host->run(requests, 120); });
  }

  Visitor& invite(TokenClaims claims) {
    claims.expires_unix_s = std::time(nullptr) + 600;
    auto dialler = *UdpTransport::to_host({.port = transport->port()});
    auto session = *SessionClient::create(*dialler, {*mint_token(key, claims), fingerprint(game.description())});
    return visitors.emplace_back(Visitor{std::move(dialler), std::move(session), *Client::create(game)});
  }
  Visitor& seat(TokenClaims claims) {
    Visitor& visitor = invite(std::move(claims));
    EXPECT_TRUE(soon([&] { return visitor.client.status() == Client::Status::playing; }));
    return visitor;
  }
  std::string_view end_of(const Visitor& visitor) {
    return soon([&] { return visitor.session.status() == Status::closed; }) ? reason_name(visitor.session.reason())
                                                                            : "";
  }

  /// The visitors play meanwhile.
  bool soon(const std::function<bool()>& done) {
    for (const double end_s = clock_s() + 30; clock_s() < end_s;
         std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      for (Visitor& each : visitors) {
        const double now_s = clock_s();
        for (; const auto packet = each.session.receive(now_s); ++each.packets) each.client.receive(*packet, now_s);
        each.client.update(now_s, nullptr);
        each.session.send(each.client.outgoing());
        each.session.flush(now_s);
      }
      if (done()) return true;
    }
    return false;
  }
  void hold(Match& match) {
    match.is_held = true;
    EXPECT_TRUE(soon([&] { return match.is_waiting.load(); }));
  }
  bool plays_on(const Visitor& visitor) {
    return soon([&, target = visitor.packets + 5] { return visitor.packets >= target; });
  }
  bool has_ended() {
    return soon([&] { return ended.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  }
  bool reports(const std::string& text) {
    return soon([&] { return host->monitor().metrics().find("\n" + text) != std::string::npos; });
  }
  std::vector<nlohmann::json> logged(std::string_view event) {
    log.finish();
    std::vector<nlohmann::json> entries;
    std::istringstream lines(read_text(folder.path() / "log"));
    for (std::string line; std::getline(lines, line);) {
      if (auto entry = nlohmann::json::parse(line); entry["event"] == event) entries.push_back(entry);
    }
    return entries;
  }
  static double clock_s() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  ScratchFolder folder;
  int log_file = open((folder.path() / "log").c_str(), O_WRONLY | O_CREAT, 0600);
  EventLog log{LogFormat::json, log_file};
  SecretKey key = random_key();
  Lobby game;
  std::array<Match, 2> matches;
  std::unique_ptr<UdpTransport> transport = *UdpTransport::listen({.endpoint = {.port = 0}});
  HostRequests requests;
  std::optional<DedicatedHost> host;
  std::uint16_t http_port = 0;
  std::future<std::optional<Error>> ended;
  std::list<Visitor> visitors;
};

TEST_F(Hosting, AStuckRoomFailsTheHealthCheckAndHoldsUpNoOtherRoom) {
  start({.monitor = {.stall_s = 0.3}});
  Visitor& leaver = seat({"red"});
  hold(matches[0]);
  EXPECT_TRUE(
      soon([&] { return http_get(http_port, "/healthz").find("room 'red' has finished no") != std::string::npos; }));
  EXPECT_THAT(http_get(http_port, "/healthz"), StartsWith("HTTP/1.1 503"));
  EXPECT_TRUE(reports("fairshot_healthy 0"));

  leaver.session.leave();
  const Visitor& waiting = invite({"red"});
  EXPECT_TRUE(plays_on(seat({"blue"})));
  EXPECT_EQ(end_of(leaver), "left");
  EXPECT_EQ(waiting.session.status(), Status::connecting);
  EXPECT_EQ(matches[0].departures, 0);

  matches[0].release();
  EXPECT_TRUE(plays_on(waiting));
  EXPECT_EQ(matches[0].departures, 1);
  EXPECT_TRUE(soon([&] { return http_get(http_port, "/healthz").starts_with("HTTP/1.1 200"); }));
}

TEST_F(Hosting, ASlowDepartureHoldsUpNoOtherRoomEvenWhileAJoinWaits) {
  start();
  Visitor& leaver = seat({"red"});
  hold(matches[0]);
  leaver.session.leave();
  const Visitor& waiting = invite({"red"});
  const Visitor& neighbour = seat({"blue"});
  EXPECT_EQ(end_of(leaver), "left");

  matches[0].is_saving_player = true;
  matches[0].release();
  EXPECT_TRUE(soon([&] { return matches[0].departures == 1; }));
  EXPECT_TRUE(soon([&, target = matches[1].updates + 5] { return matches[1].updates >= target; }));
  EXPECT_TRUE(plays_on(neighbour));
  matches[0].finish_saving_player();
  EXPECT_TRUE(plays_on(waiting));
}

TEST_F(Hosting, LeavesTheSessionFreeForRoomsBetweenTheReadsOfAFlood) {
  Flooded flooded;
  flooded.is_done = &requests.stop;
  DedicatedHost::create(flooded, log, {.session = {.key = key}})->run(requests, 120);
  EXPECT_GE(flooded.shortest_rest, std::chrono::microseconds(100));
}

TEST_F(Hosting, RoomsThatShareStateTakeTurns) {
  start({.parallel_rooms = false, .monitor = {.stall_s = 0.2}});
  hold(matches[0]);
  EXPECT_TRUE(soon([&] { return host->monitor().problems().size() == 2; }));
  const int updates = matches[1].updates;
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_EQ(matches[1].updates, updates);
}

TEST_F(Hosting, DrainsUntilTheLastPlayerLeavesAndLogsWhoCameFromWhere) {
  start();
  Visitor& player = seat({"red", 76561197960287931});
  EXPECT_EQ(end_of(invite({.room = "red", .data = "banned"})), "room_full");
  requests.drain = true;
  EXPECT_TRUE(reports("fairshot_draining 1"));
  EXPECT_THAT(host->monitor().problems(), ::testing::Contains("the host is draining"));
  EXPECT_EQ(end_of(invite({"blue", 2})), "host_draining");
  EXPECT_TRUE(reports("fairshot_refusals_total{reason=\"host_draining\"} 1"));
  EXPECT_TRUE(plays_on(player));
  player.session.leave();
  ASSERT_TRUE(has_ended());
  EXPECT_FALSE(ended.get());
  EXPECT_TRUE(matches[0].has_closed && matches[1].has_closed);

  const nlohmann::json left = logged("ended").at(0);
  EXPECT_EQ(left["user"], "76561197960287931");
  EXPECT_EQ(left["address"], endpoint_text({.port = static_cast<UdpTransport&>(*player.transport).port()}));
  EXPECT_EQ(left["reason"], "left");
  EXPECT_GT(left["sent_packets"], 5);
  EXPECT_EQ(logged("joined").size(), 1U);
  EXPECT_EQ(logged("refused").at(1)["level"], "warning");
}

TEST_F(Hosting, ARoomThatThrowsIsClosedAndTheOthersDrainUntilTheLimit) {
  start({.drain_limit_s = 0.3, .monitor = {.stall_s = 30}, .record = RecordWriterConfig{folder.path() / "records"}});
  const Visitor &red = seat({"red"}), &blue = seat({"blue"});
  matches[0].game.throws = true;
  EXPECT_EQ(end_of(red), "room_closed");
  EXPECT_EQ(end_of(blue), "host_shut_down");
  ASSERT_TRUE(has_ended());
  EXPECT_EQ(ended.get().value().message, "room 'red': the engine seized");
  EXPECT_EQ(matches[1].departures, 1);

  EXPECT_EQ(logged("ended").size(), 2U);
  EXPECT_EQ(logged("ended").at(0)["reason"], "room_closed");
  EXPECT_THAT(logged("record_saved").at(0)["file"].get<std::string>(), ::testing::ContainsRegex("red[^/]*fsflight$"));
}

TEST_F(Hosting, StopsAndTellsPlayersEvenIfARoomIsStuck) {
  start({.monitor = {.stall_s = 0.5}});
  const Visitor& player = seat({"red"});
  hold(matches[0]);
  EXPECT_TRUE(reports("fairshot_room_tick_load_ratio{room=\"red\"} 1\n"));
  requests.stop = true;
  EXPECT_EQ(end_of(player), "host_shut_down");
  ASSERT_TRUE(has_ended());
  EXPECT_THAT(ended.get().value().message, HasSubstr("'red' is stuck"));
  EXPECT_TRUE(host->has_stuck_room());
}

TEST_F(Hosting, CountsOutliveAPlayerAndSeriesEndWithTheirRoom) {
  start({.monitor = {.more_metrics = [] { return std::string("own_metric 7\n"); }}});
  const Visitor& player = seat({.room = "red", .data = "medic"});
  EXPECT_EQ(host->token_data(matches[0].room, player.client.id()), "medic");
  EXPECT_TRUE(reports("fairshot_room_players{room=\"red\"} 1"));
  host->kick(matches[0].room, player.client.id());
  EXPECT_EQ(end_of(player), "kicked");
  EXPECT_TRUE(reports("fairshot_room_players{room=\"red\"} 0"));

  const std::string scrape = http_get(http_port, "/metrics"),
                    series = "fairshot_room_sent_packets_total{room=\"red\"} ";
  EXPECT_GE(std::stoi(scrape.substr(scrape.find(series) + series.size())), player.packets);
  EXPECT_THAT(scrape, HasSubstr("fairshot_disconnects_total{reason=\"kicked\"} 1\n"));
  EXPECT_THAT(scrape, HasSubstr("\nown_metric 7\n"));
  EXPECT_THAT(http_get(http_port, "/other"), StartsWith("HTTP/1.1 404"));
  EXPECT_FALSE(HostMonitor().listen({.port = http_port})) << "the port is taken";
  EXPECT_FALSE(HostMonitor().listen({"", 0})) << "that would be every interface";

  host->close_room(matches[0].room);
  EXPECT_TRUE(soon([&] { return matches[0].has_closed.load(); }));
  EXPECT_THAT(host->monitor().metrics(), Not(HasSubstr("\"red\"")));
  EXPECT_EQ(end_of(invite({"red"})), "no_such_room");
}

TEST_F(Hosting, PlayGoesOnAndHealthIsAnsweredWhileScrapersAreStuck) {
  std::promise<void> entered, freed;
  start({.monitor = {.more_metrics = [&] {
           entered.set_value();
           freed.get_future().wait();
           return std::string();
         }}});
  auto scrape = std::async(std::launch::async, [&] { return http_get(http_port, "/metrics"); });
  entered.get_future().wait();
  std::list<LoopbackCall> stalled;
  while (stalled.size() < 50) stalled.emplace_back(http_port, "GET /metr");
  EXPECT_TRUE(plays_on(seat({"red"})));
  EXPECT_TRUE(soon([&] { return http_get(http_port, "/healthz").ends_with("ok\n"); }));
  freed.set_value();
  EXPECT_THAT(scrape.get(), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(stalled.front().read_to_end(), "") << "its time runs out";
}

TEST(HostMonitor, IsUnhealthyBeforeTheHostsLoopStartsAndOnceItStops) {
  HostMonitor monitor({.stall_s = 0.01}), patient({.stall_s = 1000});
  EXPECT_THAT(monitor.problems(), ElementsAre("the host has not started"));
  monitor.note_host({}, false), patient.note_host({}, false);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_THAT(monitor.problems(), ElementsAre(HasSubstr("has not turned")));
  EXPECT_THAT(patient.problems(), IsEmpty());
}

TEST(EventLog, KeepsAnyTextWithinOneLineOfEitherFormat) {
  const ScratchFolder folder;
  const auto written = [&](LogFormat format, const char* name) {
    const int file = open((folder.path() / name).c_str(), O_WRONLY | O_CREAT, 0600);
    EventLog(format, file)
        .write({"chat", "a\n\x1b[2J\xff é", {{"text", "\"\n"}, {"event", "forged"}, {"kills", std::int64_t{-1}}}});
    close(file);
    return read_text(folder.path() / name);
  };
  const std::string text = written(LogFormat::text, "text"), json = written(LogFormat::json, "json");
  EXPECT_THAT(text.substr(0, 24), ::testing::MatchesRegex("20..-..-..T..:..:..\\....Z"));
  EXPECT_EQ(text.substr(24), " a\\n\\x1b[2J\\xff é\n");
  EXPECT_EQ(json.substr(35),
            R"("level":"info","event":"chat","message":"a\n\u001b[2J\ufffd \u00e9","text":"\"\n","kills":-1})"
            "\n");
}

}  // namespace
}  // namespace fairshot::testing
