// `fairshot play` on a free port of loopback. Every process has a duration, so none outlives a test for long.
#include <gmock/gmock.h>

#include <csignal>
#include <future>
#include <list>

#include "page_socket.hpp"
#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// A command that runs beside the test, in its folder.
class Running {
 public:
  Running(const ScratchFolder& folder, const std::string& name, const std::string& arguments)
      : out_(folder.path() / name), pid_(folder.path() / (name + ".pid")) {
    const std::string script = "XDG_CONFIG_HOME=$PWD/config PATH=$PWD:$PATH fairshot " + arguments +
                               " --duration 120 >" + name + " & echo $! >" + name + ".pid; wait $!";
    result_ = std::async(std::launch::async, run_shell, folder.path(), script);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    if (result_.valid()) stop();
  }

  std::string first_line() const { return first_line_of(out_); }
  CommandResult stop() {
    kill(std::stoi(first_line_of(pid_)), SIGTERM);
    return result_.get();
  }

  static std::string first_line_of(const std::filesystem::path& file) {
    for (int tries = 0; tries < 3000 && read_text(file).find('\n') == std::string::npos; ++tries) usleep(20'000);
    const std::string text = read_text(file);
    return text.substr(0, text.find('\n'));
  }

 private:
  std::filesystem::path out_, pid_;
  std::future<CommandResult> result_;
};

Json join_as(PageSocket& page, const std::string& name) {
  page.upgrade();
  page.send({{"type", "join"}, {"key", "sixteen letters " + name}, {"name", name}, {"bots", 1}});
  return page.await("world");
}

bool fires(PageSocket& page) {
  return page.play_until({{"presses", {0}}, {"held", 1}}, [&] {
    const Json shots = page.frame.value("shots", Json::array());
    return page.frame.value("timeS", 0.0) > 1.5 && !shots.empty() && shots[0]["own"];
  });
}

TEST(PlayCommand, PlaysAndWritesTheReportWhenItIsStopped) {
  const ScratchFolder folder;
  Running play(folder, "out", "play infantry --no-open --set link.rtt_ms=50 --set lethal=false");
  const std::string head = PageSocket(play.first_line()).request("GET", "");
  EXPECT_THAT(head, StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(head, HasSubstr("frame-ancestors 'none'"));
  EXPECT_THAT(head, HasSubstr("Referrer-Policy: no-referrer"));

  PageSocket page(play.first_line());
  EXPECT_EQ(join_as(page, "Ann")["header"]["game"], "infantry");
  EXPECT_EQ(page.await("lab")["link"]["rttMs"], 50);
  ASSERT_TRUE(fires(page));
  const CommandResult result = play.stop();
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(page.await("result")["folder"], "results/play/infantry");
  const Json summary = Json::parse(read_text(folder.path() / "results/play/infantry/summary.json"));
  EXPECT_GT(summary["cases"][0]["clients"][1]["metrics"]["rounds"], 0);
  EXPECT_THAT(read_text(folder.path() / "out"), HasSubstr("The report is results/play/infantry/report.html"));
}

TEST(PlayCommand, OpensABrowserWithATicketAndNotWithTheSecret) {
  const ScratchFolder folder;
  permissions(folder.write("xdg-open", "#!/bin/sh\necho \"$1\" >opened\n"), std::filesystem::perms::owner_all);
  Running play(folder, "out", "play arena");
  const std::string url = play.first_line(), opened = Running::first_line_of(folder.path() / "opened");
  const std::size_t path_at = url.size() - 34;
  EXPECT_EQ(opened.substr(0, path_at), url.substr(0, path_at));
  EXPECT_NE(opened + "/", url);
  EXPECT_THAT(PageSocket(opened + "/").request("GET", ""), HasSubstr("Location: " + url.substr(path_at)));
}

TEST(PlayCommand, PagesThatBreakALimitAreClosedAndOthersPlayOn) {
  const ScratchFolder folder;
  Running play(folder, "out", "play arena --no-open --set lethal=false");
  const std::string url = play.first_line();
  PageSocket honest(url), wordy(url), hasty(url);
  join_as(honest, "Ann");
  wordy.upgrade();
  wordy.send({{"type", std::string(17'000, 'x')}});
  EXPECT_EQ(wordy.await("closed")["code"], 1009);
  hasty.upgrade();
  for (int message = 0; message < 200; ++message) hasty.send({{"type", "pause"}});
  EXPECT_EQ(hasty.await("closed")["code"], 1008);
  EXPECT_THAT(PageSocket(url).upgrade("http://other.example"), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(PageSocket(url).request("POST", ""), StartsWith("HTTP/1.1 405"));

  std::list<PageSocket> silent;
  while (silent.size() < 100) silent.emplace_back(url);
  EXPECT_THAT(PageSocket(url).request("GET", ""), StartsWith("HTTP/1.1 200"));
  EXPECT_TRUE(fires(honest));
}

TEST(PlayCommand, JoinsARemoteHostWithAToken) {
  const ScratchFolder folder;
  Running host(folder, "host", "serve duel=arena --listen :0 --drain 0 --set lethal=false --set netcode.policy=rewind");
  std::smatch address;
  const std::string listening = host.first_line();
  ASSERT_TRUE(std::regex_search(listening, address, std::regex(R"(127\.0\.0\.1:\d+)"))) << listening;
  ASSERT_EQ(run_shell(folder.path(), "XDG_CONFIG_HOME=$PWD/config fairshot token duel >token").status, 0);
  Running play(folder, "out", "play --no-open --token-file token --set link.rtt_ms=100 --connect " + address.str());

  PageSocket page(play.first_line());
  const Json header = join_as(page, "Ann")["header"];
  EXPECT_EQ(header["game"], "arena");
  EXPECT_EQ(header["policy"], "rewind");
  ASSERT_TRUE(fires(page));
  ASSERT_TRUE(page.play_until(Json::object(), [&] { return page.frame.contains("net"); }));
  EXPECT_GE(page.frame["net"]["rttMs"], 90);
  EXPECT_GE(page.frame["bodies"], 4);

  PageSocket second(play.first_line());
  second.upgrade();
  second.send({{"type", "join"}, {"key", "another tab's own key"}});
  EXPECT_THAT(second.await("error")["message"].get<std::string>(), HasSubstr("token"));
  host.stop();
  EXPECT_EQ(page.await("error")["about"], "match");
}

TEST(PlayCommand, RefusesBadArgumentsBeforeItListens) {
  const ScratchFolder folder;
  folder.write("fairshot-models/models.json", "{");
  for (const auto& [arguments, complaint] :
       std::map<std::string, std::string>{{"infantri", "did you mean 'infantry'"},
                                          {"arena space", "name one game"},
                                          {"arena --set link.loss=20", "for 20%, write 0.2"},
                                          {"arena --trace missing.txt", "missing.txt"},
                                          {"arena --out fairshot-models/models.json/x", "results cannot go there"},
                                          {"--set clients.bots.count=5", "arena: --set"},
                                          {"arena --token-file token", "needs --connect"},
                                          {"arena --listen '[::1]'", "not IPv6"},
                                          {"arena", "fairshot-models/models.json"}}) {
    const CommandResult result = run_shell(folder.path(), "fairshot play --no-open --duration 0 " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(complaint));
  }
}

TEST(PlayCommand, PlaysTheFirstCaseOfAShippedScenarioAndLeavesNothingBehind) {
  const ScratchFolder folder;
  const CommandResult result = run_shell(folder.path(), "fairshot play demo --no-open --duration 0 2>&1");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, StartsWith("http://127.0.0.1:"));
  EXPECT_THAT(result.out, HasSubstr("This plays the first"));
  EXPECT_TRUE(is_empty(folder.path()));
}

}  // namespace
}  // namespace fairshot::testing
