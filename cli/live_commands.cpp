// The commands that use real sockets: serve, join, token and proxy.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "built_in_games.hpp"
#include "command_line.hpp"
#include "common/decode_text.hpp"
#include "common/files.hpp"
#include "common/thread_pool.hpp"
#include "common/wall_clock.hpp"
#include "games.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "network/proxy/proxy.hpp"
#include "play/live/join.hpp"
#include "play/live/key_file.hpp"
#include "play/live/private_file.hpp"
#include "play/live/room_specs.hpp"
#include "play/live/serve.hpp"
#include "play/live/unblocked_output.hpp"
#include "stop_signal.hpp"

namespace fairshot::cli {
namespace {

constexpr double max_live_s = 365 * 24 * 3600;
constexpr std::int64_t default_token_s = 300;
constexpr double served_flight_s = 30;
constexpr std::size_t max_token_file_bytes = 4096;
constexpr const char* key_file_help = "the key that tokens are minted with (~/.config/fairshot/key)";

/// Play goes on whatever becomes of those who read it.
struct LiveOutput {
  harness::UnblockedOutput out{std::cout, STDOUT_FILENO}, log{std::cerr, STDERR_FILENO};
};

std::filesystem::path key_path(const std::string& given) {
  return given.empty() ? harness::default_key_file() : std::filesystem::path(given);
}

std::string token_from_key(const std::string& key_file, TokenClaims claims, std::int64_t valid_s) {
  claims.expires_unix_s = harness::unix_time_s() + valid_s;
  return value_or_throw<InputError>(mint_token(harness::read_key_file(key_path(key_file)), claims));
}

/// For an address that has no usual port.
Endpoint endpoint_with_port(const std::string& text, const CommandLine& line) {
  Endpoint endpoint = value_or_throw<InputError>(parse_endpoint(text));
  if (text == endpoint.host || text.ends_with(']'))
    line.fail(fmt::format("the address '{}' needs a port, as in HOST:PORT or :PORT", text));
  return endpoint;
}

int exit_status_of(const harness::JoinOutcome& outcome) {
  using enum DisconnectReason;
  const auto is = [&](auto... reasons) { return ((outcome.reason == reasons) || ...); };
  if (is(left) || (outcome.had_seat && is(host_shut_down, room_closed))) return exit_fine;
  return is(bad_token, token_expired, token_used, no_such_room, wrong_host) ? exit_bad_input : exit_other_failure;
}

}  // namespace

int serve_command(const Arguments& arguments) {
  harness::ServeSpec spec;
  harness::ScenarioOptions options;
  GameList games;
  std::vector<std::string> rooms, listen;
  std::string key_file, metrics, record, log_format = "text";
  std::size_t seats = harness::RoomSpec().seats;
  std::optional<unsigned> threads;
  CommandLine line("serve [[NAME=]GAME|SCENARIO]... [OPTIONS]",
                   "Hosts a room for each game or scenario named, or else for every game, until it is interrupted.");
  line.positional("ROOM", rooms, false)
      .texts("listen", "HOST:PORT", listen,
             fmt::format(
                 "127.0.0.1:{} unless given, and may be repeated; 0.0.0.0 is every interface over ENet, and [::] over "
                 "dual-stack UDP, which udp://HOST:PORT also chooses",
                 default_port))
      .text("host-name", "NAME", spec.host.session.name, "this host's name, for tokens that name their hosts")
      .text("metrics", "HOST:PORT", metrics, "serve /metrics and /healthz; with only :PORT, on loopback")
      .text("log", "text|json", log_format, "the format of standard output (text)")
      .text("record", "DIR", record,
            fmt::format("keep shot logs there, the moments around a refused hit, and the last {} s on SIGUSR1",
                        served_flight_s))
      .number("drain", "SECONDS", spec.host.drain_limit_s, 0, max_live_s,
              fmt::format("how long matches may go on after SIGTERM ({})", spec.host.drain_limit_s))
      .texts("set", "KEY=VALUE", options.sets, "change a scenario's key in every room, as in netcode.tick_hz=30")
      .number("seats", "N", seats, 1, max_clients, fmt::format("in each room ({})", seats))
      .number("threads", "N", threads, 1, max_workers,
              "that share a large room's tick; with 1, rooms also take turns (every core, or 1 with --plugin)")
      .text("key-file", "FILE", key_file, fmt::format("{}; made if it is missing", key_file_help))
      .number("report", "SECONDS", spec.host.report_every_s, 0.1, max_live_s,
              "how often to print each seat's figures (10)")
      .number("duration", "SECONDS", spec.duration_s, 0, max_live_s, "shut down after this long");
  games.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  games.load(options);

  for (const std::string& address : listen) spec.listen.push_back(harness::parse_live_address(address));
  if (listen.empty()) spec.listen.emplace_back();
  if (!metrics.empty()) spec.metrics = endpoint_with_port(metrics, line);
  const bool as_json = same_name(log_format, "json");
  if (!as_json && !same_name(log_format, "text"))
    line.fail(fmt::format("--log must be text or json, not '{}'", log_format));
  // A plug-in's game may not be ready to be called from several threads.
  spec.threads = threads.value_or(games.from_plugins().empty() ? harness::usable_cores() : 1);
  spec.host.parallel_rooms = threads ? *threads > 1 : games.from_plugins().empty();
  spec.rooms = harness::read_room_specs(rooms, options, seats);
  if (!record.empty()) {
    spec.host.record = {.folder = record};
    for (harness::RoomSpec& room : spec.rooms) room.flight_s = served_flight_s;
  }
  const std::filesystem::path path = key_path(key_file);
  const harness::UnblockedOutput errors(std::cerr, STDERR_FILENO);
  EventLog log(as_json ? LogFormat::json : LogFormat::text);
  if (harness::ensure_key_file(path)) {
    const std::string news = "made a key in " + path.string();
    if (as_json) log.write({"key_made", news, {{"file", path.string()}}});
    if (!as_json) std::cerr << printable(news) << '\n';
  }
  spec.host.session.key = harness::read_key_file(path);
  harness::serve(spec, requests_from_signals(), log);
  if (!log.finish()) std::cout.setstate(std::ios::badbit);
  return exit_fine;
}

int join_command(const Arguments& arguments) {
  harness::JoinSpec spec{.bot = {.place = "--bot"}};
  harness::ScenarioOptions options;
  GameList games;
  std::vector<std::string> hosts;
  std::string room, key_file, token_file, cheat = "none";
  CommandLine line("join [HOST:PORT] [OPTIONS]",
                   "Plays in a host's room as a bot, and prints the link's figures. Without a token, it mints one from "
                   "the key that `fairshot serve` keeps on this machine. It uses ENet, unless the address is IPv6 or "
                   "starts with udp://. After a crash, the same command takes the same seat back.");
  line.positional("HOST:PORT", hosts, false)
      .text(
          "room", "NAME", room,
          fmt::format("the room to mint a token for ({}, or the first plug-in's game)", built_in_games().front().name))
      .text("key-file", "FILE", key_file, key_file_help)
      .text("token-file", "FILE", token_file, "holds a token from `fairshot token` or a backend; - is standard input")
      .text("bot", "NAME", spec.bot.name, "one of the game's bots (ace)")
      .text("cheat", "NAME", cheat, "misbehave, to test your own host: speed, flood, lag-switch and others")
      .number("cheat-ms", "MS", spec.cheat_ms, 0, harness::max_cheat_ms,
              fmt::format("for stay-late, timed-lag-switch and best-view: by how much ({})", spec.cheat_ms))
      .number("report", "SECONDS", spec.report_every_s, 0.1, max_live_s, "how often to print figures (1)")
      .number("duration", "SECONDS", spec.duration_s, 0, max_live_s, "leave after playing this long");
  games.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  games.load(options);
  spec.games = options.games;
  if (hosts.size() > 1) line.fail("name one host");
  if (!token_file.empty() && !(room.empty() && key_file.empty())) {
    line.fail("a token names its room and needs no key, so --token-file goes with neither --room nor --key-file");
  }

  const std::vector<std::string> cheats(cheat_names.begin(), cheat_names.end());
  const auto chosen = std::ranges::find(cheats, cheat);
  if (chosen == cheats.end()) line.fail(fmt::format("there is no cheat '{}'{}", cheat, suggestion(cheat, cheats)));
  spec.cheat = static_cast<Cheat>(chosen - cheats.begin());
  if (!hosts.empty()) spec.host = harness::parse_live_address(hosts.front());
  if (room.empty()) room = spec.games.front().name;
  spec.token = token_file.empty() ? token_from_key(key_file, {room}, default_token_s)
                                  : harness::decode_text(harness::read_file(
                                        token_file == "-" ? "/dev/stdin" : token_file, max_token_file_bytes));
  if (token_file.empty()) spec.token_source = fmt::format("{} {}", room, key_path(key_file).string());
  if (const auto state = harness::user_folder("XDG_STATE_HOME", ".local/state")) spec.seat_folder = *state / "seats";
  const LiveOutput output;
  const harness::JoinOutcome outcome = harness::join_as_bot(spec, stop_on_signal(), std::cout, std::cerr);

  const int status = exit_status_of(outcome);
  const bool guessed_room = outcome.reason == DisconnectReason::no_such_room && token_file.empty();
  (status == exit_fine ? std::cout : std::cerr) << printable(
      fmt::format("{}: {}: {}{}\n", harness::address_text(spec.host), reason_name(outcome.reason), outcome.explanation,
                  guessed_room ? fmt::format(", '{}'; name another with --room", room) : ""));
  return status;
}

int token_command(const Arguments& arguments) {
  TokenClaims claims;
  std::string key_file;
  std::int64_t valid_s = default_token_s;
  CommandLine line("token ROOM [OPTIONS]", "Prints a join token that is good for one seat in a room.");
  line.positional("ROOM", claims.room)
      .number("user", "N", claims.user, 0, 0x1p64,
              "the player's id, which has one seat in a room at most (0, which is anonymous)")
      .texts("host-name", "NAME", claims.hosts, "only a host of this name may accept it; may be repeated (any host)")
      .text("data", "TEXT", claims.data,
            fmt::format("the game's own data for the room, up to {} bytes", max_token_data_bytes))
      .number("valid", "SECONDS", valid_s, 1, max_live_s, fmt::format("how long it can be used to join ({})", valid_s))
      .text("key-file", "FILE", key_file, key_file_help);
  if (!line.parse(arguments)) return exit_fine;
  std::cout << token_from_key(key_file, claims, valid_s) << '\n';
  return exit_fine;
}

int proxy_command(const Arguments& arguments) {
  harness::ProxySpec spec;
  std::string listen, to;
  std::vector<std::string> sets;
  CommandLine line("proxy --listen HOST:PORT --to HOST:PORT [--set link.KEY=VALUE]... [--duration SECONDS]",
                   "Puts an emulated link between each client of any UDP game and its server.");
  line.text("listen", "HOST:PORT", listen, "where clients send; with only :PORT, on loopback")
      .required()
      .text("to", "HOST:PORT", to, "the game's server")
      .required()
      .texts("set", "link.KEY=VALUE", sets, "any key of a scenario's link, as in link.rtt_ms=200")
      .number("seed", "N", spec.seed, 0, 0x1p64, "of the links' random streams (1)")
      .number("duration", "SECONDS", spec.duration_s, 0, max_live_s, "stop after this long");
  if (!line.parse(arguments)) return exit_fine;

  spec.listen = endpoint_with_port(listen, line);
  spec.to = endpoint_with_port(to, line);
  for (const std::string& set : sets) {
    if (!set.starts_with("link.") && !set.starts_with("link=")) {
      line.fail(fmt::format("--set {}: a proxy has only a link, so write link.KEY=VALUE", set));
    }
  }
  // As a scenario's link, so that every key and way of writing it means the same here.
  spec.link = harness::parse_cases("[[clients]]", "proxy", {built_in_games(), sets}).front().match.groups.front().link;
  const LiveOutput output;
  harness::run_proxy(spec, stop_on_signal(), std::cout, std::cerr);
  return exit_fine;
}

}  // namespace fairshot::cli
