#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <iostream>

#include "command_line.hpp"
#include "common/decode_text.hpp"
#include "common/files.hpp"
#include "common/wall_clock.hpp"
#include "games.hpp"
#include "messages/errors.hpp"
#include "play/live/key_file.hpp"
#include "play/live/unblocked_output.hpp"
#include "site/playground.hpp"
#include "stop_signal.hpp"

namespace fairshot::cli {
namespace {

/// The browser has a process group of its own, so that interrupting the command does not close it.
void open_in_browser(const std::string& url) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  // It must not keep the listening socket, which is among the first few to be opened.
  constexpr int early_descriptors = 64;
  for (int descriptor = STDERR_FILENO + 1; descriptor < early_descriptors; ++descriptor) {
    posix_spawn_file_actions_addclose(&files, descriptor);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string program = "xdg-open", argument = url;
  const std::array<char*, 3> words = {program.data(), argument.data(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, program.c_str(), &files, &attributes, words.data(), environ) != 0) {
    std::cerr << "Open that address in a browser. Ctrl+C stops the game.\n";
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

/// A file's token is good for one seat. With the host's key, each seat gets a new one.
std::function<std::string()> token_source(const std::string& token_file, const std::string& key_file,
                                          const std::string& room) {
  constexpr std::size_t max_file_bytes = 4096;
  constexpr std::int64_t valid_s = 300;
  if (!token_file.empty()) {
    return [token = harness::decode_text(
                harness::read_file(token_file == "-" ? "/dev/stdin" : token_file, max_file_bytes))] { return token; };
  }
  return [room, key = harness::read_key_file(key_file.empty() ? harness::default_key_file()
                                                              : std::filesystem::path(key_file))] {
    return value_or_throw<InputError>(mint_token(key, {room, anonymous_user, harness::unix_time_s() + valid_s}));
  };
}

}  // namespace

int play_command(const Arguments& arguments) {
  playground::PlaygroundSpec spec;
  GameList games;
  std::vector<std::string> sources;
  std::string listen, results = spec.results, models = spec.models, connect, token_file, key_file;
  bool stays_closed = false;
  CommandLine line(
      "play [GAME|SCENARIO] [OPTIONS]",
      "Opens a page on which you play a game against its bots, through a link and under a policy that you\n"
      "can change as you play. Your match is scored like any other. With no GAME, the page offers all.");
  line.positional("GAME", sources, false)
      .texts("set", "KEY=VALUE", spec.options.sets, "change a scenario's key: link.rtt_ms=200, netcode.policy=rewind")
      .text("listen", "HOST:PORT", listen, "127.0.0.1 and a free port unless given; 0.0.0.0 lets a phone join")
      .flag("no-open", stays_closed, "only print the page's address")
      .number("duration", "SECONDS", spec.duration_s, 0, 365 * 24 * 3600, "end every match and stop after this long")
      .text("out", "DIR", results, "where each match's results get a new folder (" + results + ")")
      .texts("trace", "FILE", spec.traces, "offer this network trace in the laboratory")
      .text("models", "DIR", models, "your .glb models, and the model editor's table (" + models + ")")
      .text("connect", "HOST:PORT", connect, "play in a room of `fairshot serve`, which GAME or the token names")
      .text("token-file", "FILE", token_file, "with --connect: holds a token; - is standard input")
      .text("key-file", "FILE", key_file, "with --connect: the key to mint tokens with (~/.config/fairshot/key)");
  games.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  games.load(spec.options);

  if (sources.size() > 1) line.fail("name one game or scenario, or none for every game");
  if (results.empty() || models.empty()) line.fail("--out and --models need the name of a folder");
  if (connect.empty() && !(token_file.empty() && key_file.empty())) line.fail("a token or a key needs --connect");
  if (!token_file.empty() && !(sources.empty() && key_file.empty())) {
    line.fail("a token names its room and needs no key, so --token-file goes with neither GAME nor --key-file");
  }
  if (!sources.empty()) spec.source = sources.front();
  if (!listen.empty()) {
    spec.listen = value_or_throw<InputError>(parse_endpoint(listen));
    if (spec.listen.host.find(':') != std::string::npos)
      line.fail("--listen takes an IPv4 address or a name, not IPv6");
    if (listen.find(':') == std::string::npos) spec.listen.port = 0;
  }
  if (!connect.empty()) {
    spec.remote_host = harness::parse_live_address(connect);
    spec.token = token_source(token_file, key_file, sources.empty() ? spec.options.games.front().name : spec.source);
  }
  spec.results = results;
  spec.models = models;
  if (!stays_closed) spec.open = open_in_browser;

  const harness::UnblockedOutput out(std::cout, STDOUT_FILENO), log(std::cerr, STDERR_FILENO);
  return playground::serve_playground(spec, stop_on_signal(), std::cout, std::cerr) ? exit_fine : exit_other_failure;
}

}  // namespace fairshot::cli
