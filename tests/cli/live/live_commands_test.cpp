// The commands that use real sockets, on free ports of loopback. Every process has a duration, so none outlives a test.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// `await TEXT FILE` waits for a line. `address FILE` gives where the process that writes the file listens.
constexpr const char* live_prelude = R"sh(
export XDG_CONFIG_HOME="$PWD/config" XDG_STATE_HOME="$PWD/state"
await() { for _ in $(seq 1200); do grep -qs "$1" "$2" && return; sleep 0.05; done; exit 9; }
address() { await '^listening' "$1"; sed -n 's/^listening on \([^ ]*\).*/\1/p' "$1"; }
)sh";

class LiveCommands : public ::testing::Test {
 protected:
  CommandResult run(const std::string& script) const { return run_shell(folder_.path(), live_prelude + script); }
  std::string file(const char* name) const { return read_text(folder_.path() / name); }

  ScratchFolder folder_;
};

TEST_F(LiveCommands, ServeHostsTwoGamesForJoinersAndTellsThemWhenItIsStopped) {
  const CommandResult result = run(R"sh(
    fairshot serve dogfight duel=arena --listen :0 --report 0.3 --drain 0.2 --duration 90 >host & host=$!
    at=$(address host) || exit 9
    fairshot proxy --listen :0 --to $at --set link.rtt_ms=40 --duration 90 >proxy & proxy=$!
    via=$(address proxy) || exit 9
    fairshot token duel --user 7 >token
    fairshot join $via --report 0.2 --duration 90 >pilot & pilot=$!
    await 'sees 1' pilot
    fairshot join $at --token-file - --report 0.2 --duration 0.5 <token >brawler; echo "brawler $?"
    fairshot join $at --token-file token --duration 1; echo "again $?"
    fairshot join $at --room attic --duration 1; echo "attic $?"
    kill -TERM $host; wait $host; echo "host $?"
    wait $pilot; echo "pilot $?"
    kill -TERM $proxy; wait $proxy; echo "proxy $?")sh");
  EXPECT_EQ(result.out, "brawler 0\nagain 2\nattic 2\nhost 0\npilot 0\nproxy 0\n") << result.err;
  EXPECT_THAT(result.err, HasSubstr("token_used"));
  EXPECT_THAT(result.err, HasSubstr("'attic'; name another with --room"));
  EXPECT_THAT(file("host"), HasSubstr("listening on 127.0.0.1:"));
  EXPECT_THAT(file("host"), ContainsRegex("duel seat 0 .user 7 at 127.0.0.1:[0-9]+. ended, left: rtt .* violations: "));
  EXPECT_THAT(file("host"), HasSubstr("shut down: 2 joins"));
  EXPECT_THAT(file("brawler"), HasSubstr("joined a game of arena, with 0 already playing"));
  EXPECT_THAT(file("pilot"), HasSubstr("host_shut_down"));
  EXPECT_THAT(file("proxy"), ContainsRegex("down achieved +20.00"));
}

TEST_F(LiveCommands, PlayGoesOnWhenReadersLeaveOrStall) {
  const CommandResult result = run(R"sh(
    mkfifo left full
    exec 3<>full
    fairshot serve dogfight --listen :0 --report 0.1 --drain 0 --duration 90 >left 2>&1 & host=$!
    head -n 2 left >host
    at=$(address host) || exit 9
    dd if=/dev/zero of=full bs=4096 count=1000 oflag=nonblock 2>/dev/null
    fairshot proxy --listen :0 --to $at --duration 90 >proxy 2>full & proxy=$!
    via=$(address proxy) || exit 9
    fairshot join $via --report 0.1 --duration 90 >full 2>&- & stalled=$!
    fairshot join $via --report 0.1 --duration 90 >watcher & watcher=$!
    await 'sees 2' watcher
    kill -TERM $host $proxy $stalled $watcher
    for process in $host $proxy $stalled $watcher; do wait $process; echo $?; done)sh");
  EXPECT_EQ(result.out, "0\n0\n0\n0\n") << result.err;
}

TEST_F(LiveCommands, AUsersSecondTokenTakesOverItsSeat) {
  const CommandResult result = run(R"sh(
    fairshot serve arena --listen :0 --duration 90 >host & host=$!
    at=$(address host) || exit 9
    fairshot token arena --user 7 | fairshot join $at --token-file - --duration 90 >first & first=$!
    await joined first
    fairshot token arena --user 7 | fairshot join $at --token-file - --duration 0.1 >second; echo "second $?"
    wait $first; echo "first $?"
    kill -TERM $host; wait $host)sh");
  EXPECT_EQ(result.out, "second 0\nfirst 3\n");
  EXPECT_THAT(result.err, HasSubstr("replaced"));
  EXPECT_THAT(file("host"), HasSubstr("shut down: 1 joins, 1 resumes"));
}

TEST_F(LiveCommands, OneHostTakesPlayersOverEnetAndIpv6AndOnlyWithItsOwnTokens) {
  if (read_text("/proc/net/if_inet6").find(" lo") == std::string::npos) GTEST_SKIP() << "loopback has no IPv6";
  const CommandResult result = run(R"sh(
    fairshot serve arena --listen :0 --listen [::1]:0 --host-name eu-1 --report 0.2 --duration 90 >host & host=$!
    await '^listening on .::1' host
    enet=$(address host | head -n 1) udp=$(address host | tail -n 1)
    fairshot proxy --listen [::1]:0 --to "$udp" --duration 90 >six & six=$!
    fairshot proxy --listen :0 --to "$(address six)" --duration 90 >four & four=$!
    fairshot join $enet --room arena --report 0.1 --duration 90 >first & first=$!
    fairshot token arena --host-name eu-2 | fairshot join "$udp" --token-file - --duration 1; echo "elsewhere $?"
    fairshot token arena --user 7 --host-name eu-2 --host-name eu-1 --data medic >token
    fairshot join udp://$(address four) --token-file token --report 0.1 --duration 90 >second & second=$!
    await 'has 2 playing' host; await sees second
    kill -INT $host; wait $host $first $second; echo "second $?"
    kill $four $six; wait)sh");
  EXPECT_EQ(result.out, "elsewhere 2\nsecond 0\n") << result.err;
  EXPECT_THAT(result.err, HasSubstr("wrong_host"));
  EXPECT_THAT(file("host"), HasSubstr("(user 7 at [::1]:"));
}

TEST_F(LiveCommands, SigtermDrainsAndEveryLineOfAJsonLogIsAnEvent) {
  const CommandResult result = run(R"sh(
    fairshot serve arena --listen :0 --log json --metrics :0 --drain 90 --report 0.2 --duration 90 >host & host=$!
    await '"metrics"' host
    at=$(jq -r 'select(.event == "listening").address' host)
    fairshot join $at --room arena --duration 90 >player & player=$!
    await '"joined"' host
    kill -TERM $host; await '"draining"' host; kill -TERM $host
    fairshot join $at --room arena --duration 1 2>late; echo "late $?"
    await '"event":"player"' host
    kill -TERM $player; wait $host; echo "host $?"; wait
    jq -r 'select(.event | IN("player", "room") | not) | [.event, .reason // empty] | join(":")' host | xargs)sh");
  EXPECT_EQ(result.out,
            "late 3\nhost 0\nkey_made listening metrics joined draining refused:host_draining ended:left shut_down\n");
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(file("host"), HasSubstr("http://127.0.0.1:"));
}

TEST_F(LiveCommands, AJoinThatCrashedTakesItsSeatBackAndARunningOneKeepsIts) {
  const CommandResult result = run(R"sh(
    fairshot serve arena --listen :0 --seats 2 --duration 90 >host & host=$!
    at=$(address host) || exit 9
    fairshot token arena >token
    for way in '--token-file token' '--room arena'; do
      fairshot join $at $way --duration 90 >first & first=$!
      await joined first; rm first
      stat -c %a state/fairshot/seats/*
      fairshot join $at $way --duration 0.05; echo "beside $?"
      kill -KILL $first; wait $first
      fairshot join $at $way --duration 0.05; echo "after $?"
    done | grep -v '^joined\|^127'
    ls state/fairshot/seats
    kill -INT $host; wait $host)sh");
  EXPECT_EQ(result.out, "600\nbeside 2\nafter 0\n600\nbeside 0\nafter 0\n") << result.err;
  EXPECT_THAT(file("host"), HasSubstr("shut down: 3 joins, 2 resumes"));
}

TEST_F(LiveCommands, ServeReportsFairnessAndKeepsRecordsThatOtherCommandsOpen) {
  const CommandResult result = run(R"sh(
    fairshot serve arena --listen :0 --log json --record records --report 0.2 --duration 90 >host & host=$!
    await '"listening"' host
    at=$(jq -r 'select(.event == "listening").address' host)
    for user in 7 8; do fairshot token arena --user $user | fairshot join $at --token-file - --duration 90 >/dev/null & done
    await '"reported_agreed_hits":[1-9]' host
    kill -USR1 $host; await 'fsflight' host
    kill -INT $host; wait
    fairshot score records/*.shots.csv --out scored >/dev/null; echo "score $?"
    fairshot view "$(ls records/*.fsflight | head -n 1)" --out flight.html >/dev/null; echo "view $?")sh");
  EXPECT_EQ(result.out, "score 0\nview 0\n") << result.err;
  EXPECT_THAT(file("host"), HasSubstr("by its own word"));
}

TEST_F(LiveCommands, BadArgumentsAreNamedBeforeAnythingListens) {
  const std::pair<const char*, const char*> cases[] = {
      {"join --duration 0", "there is no key"},
      {"serve dogfigt", "did you mean 'dogfight'"},
      {"serve a=arena a=space --listen :0 --duration 0", "already a room named 'a'"},
      {"serve --listen :99999", "the port must be"},
      {"serve --listen tcp://a:1", "udp:// or enet://"},
      {"serve --listen enet://[::1]:0", "ENet has no IPv6"},
      {"serve --metrics 9464", "needs a port"},
      {"serve arena --listen :0 --record /dev/null/records", "/dev/null/records"},
      {"serve --log xml", "text or json"},
      {"proxy --listen :0 --to [::1]", "needs a port"},
      {"serve --set netcode.tick_hz=1", "tick_hz"},
      {"join --token-file /dev/null", "not a join token"},
      {"proxy --listen :0 --to localhost", "needs a port"},
      {"proxy --listen :0 --to :1 --set link.los=1", "did you mean"},
      {"proxy --listen :0 --to :1 --set seed=1", "link.KEY=VALUE"},
  };
  for (const auto& [arguments, complaint] : cases) {
    const CommandResult result = run(std::string("timeout 60 fairshot ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(complaint)) << arguments;
    EXPECT_THAT(result.out, Not(HasSubstr("listening"))) << arguments;
  }
}

TEST_F(LiveCommands, RunPlaysAndScoresOverRealSockets) {
  folder_.write("real.toml", R"(
game = "arena"
warmup_s = 0
duration_s = 2
seeds = 1
lethal = false
[[clients]]
count = 6
link = { rtt_ms = 40, loss = 0.1 }
)");
  const CommandResult result = run("fairshot run real.toml --transport enet --out real");
  ASSERT_EQ(result.status, 0) << result.err;
  const auto metrics = nlohmann::json::parse(file("real/summary.json"))["cases"][0]["metrics"];
  EXPECT_GT(metrics["rounds"], 0);
  EXPECT_GT(metrics["up_kbps"], 0);
  EXPECT_EQ(metrics["disconnects"], 0);
}

}  // namespace
}  // namespace fairshot::testing
