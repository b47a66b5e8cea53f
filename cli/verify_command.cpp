#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "describe/scenario/shipped.hpp"
#include "games.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/verify/verify.hpp"

namespace fairshot::cli {
namespace {

constexpr int verification_format = 1;

/// The commonest mistake of all, to read a null input, cannot be caught, but it can be named.
void name_crashed_call(int signal) {
  const harness::GameCall& call = harness::current_game_call();
  if (call.function == nullptr) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  std::array<char, 512> text;
  const char* end = fmt::format_to_n(text.data(), text.size(), "fairshot: the game crashed at tick {}{}{} in {}\n",
                                     call.tick, call.type.empty() ? "" : " of the type ", call.type, call.function)
                        .out;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), end - text.data());
  _exit(exit_other_failure);
}

void name_crashed_calls() {
  // A game that recurses without end leaves no room on its own stack.
  static std::array<std::byte, 256 << 10> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = name_crashed_call;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

std::vector<harness::Case> cases_to_verify(const std::string& word, const harness::ScenarioOptions& options) {
  std::vector<std::string> names;
  for (const GameMaker& game : options.games) {
    if (names.emplace_back(game.name) == word) return harness::trial_cases(game, options);
  }
  const std::filesystem::path file = harness::find_scenario(word);
  if (std::error_code ignored; !exists(file, ignored)) {
    throw InputError(fmt::format("'{}' is neither a game nor a scenario's file{}", word, suggestion(word, names)));
  }
  return harness::load_cases({&file, 1}, options);
}

std::string verification_json(const std::vector<harness::Verification>& results, bool passed) {
  using Json = nlohmann::ordered_json;
  Json games = Json::array();
  for (const harness::Verification& result : results) {
    Json findings = Json::array();
    for (const harness::Finding& finding : result.findings) {
      findings.push_back({{"check", finding.check},
                          {"type", finding.type},
                          {"field", finding.field},
                          {"offset", finding.offset ? Json(*finding.offset) : Json()},
                          {"tick", finding.tick},
                          {"case", finding.case_id},
                          {"seed", finding.seed},
                          {"message", finding.message}});
    }
    games.push_back({{"game", result.game},
                     {"passed", result.passed()},
                     {"steps", result.steps},
                     {"rounds", result.rounds},
                     {"hits", result.hits},
                     {"unseen_types", result.unseen_types},
                     {"findings", findings}});
  }
  return Json{{"format", verification_format}, {"passed", passed}, {"games", games}}.dump(
      2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

int verify_command(const Arguments& arguments) {
  harness::ScenarioOptions options{.seeds = 1};
  GameList games;
  std::vector<std::string> words;
  bool json = false;
  CommandLine line("verify [GAME|SCENARIO|FOLDER]... [OPTIONS]",
                   "Plays games with every call checked for the usual integration mistakes. With none named, it takes "
                   "the plug-ins' games, or else the built-in ones.");
  line.positional("GAME", words, false)
      .texts("set", "KEY=VALUE", options.sets, "change a scenario's key: duration_s=300, world.map=harbour")
      .number("seeds", "N", options.seeds, 1, harness::max_case_seeds, "how many seeds each case plays (1)")
      .number("seed", "N", options.first_seed, 0, harness::max_first_seed, "the first seed")
      .flag("json", json, "print JSON");
  games.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  games.load(options);
  if (words.empty()) {
    for (const GameMaker& game : games.from_plugins().empty() ? options.games : games.from_plugins()) {
      words.push_back(game.name);
    }
  }
  std::vector<harness::Case> cases;
  for (const std::string& word : words) std::ranges::move(cases_to_verify(word, options), std::back_inserter(cases));
  refuse_unplayed_plugins(cases, options);

  // A managed runtime needs these signals, from which it makes exceptions.
  if (program_games() == nullptr) name_crashed_calls();
  const std::vector<harness::Verification> results = harness::verify_cases(cases);
  const bool passed = std::ranges::all_of(results, &harness::Verification::passed);
  if (json) {
    std::cout << verification_json(results, passed) << '\n';
  } else {
    for (const harness::Verification& result : results) std::cout << result;
  }
  return passed ? exit_fine : exit_check_failed;
}

}  // namespace fairshot::cli
