#include "commands.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string_view>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::cli {
namespace {

struct Subcommand {
  std::string_view name;
  int (*run)(const Arguments&);
  std::string_view about;
};

const std::vector<Subcommand> subcommands = {
    // clang-format off
    {"run", run_command, "play scenarios, score them and check their limits"},
    {"play", play_command, "play a game in a browser, through any link and under any policy"},
    {"merge", merge_command, "join the results of a suite's shards"},
    {"view", view_command, "make a recording into a 3D replay"},
    {"score", score_command, "score another engine's shot logs"},
    {"init", init_command, "write a scenario to start from"},
    {"scenarios", scenarios_command, "list the scenarios that come with Fairshot"},
    {"verify", verify_command, "check a game for the usual integration mistakes"},
    {"gate", gate_command, "compare results with a baseline, and fail if hits got less fair"},
    {"trace", trace_command, "show what a network trace holds"},
    {"table", table_command, "print a firing table"},
    {"hit", hit_command, "trace one round through a vehicle, plate by plate"},
    {"serve", serve_command, "host rooms on a real socket"},
    {"join", join_command, "play in a host's room as a bot"},
    {"token", token_command, "mint a join token"},
    {"proxy", proxy_command, "put emulated links between any UDP game and its clients"},
    // clang-format on
};

std::string overview() {
  std::string text = "Fairshot measures how fair a game's hit registration is over bad networks.\n\n";
  text += "usage: fairshot COMMAND [ARGUMENTS]\n\n";
  for (const Subcommand& command : subcommands) text += fmt::format("  {:<11}{}\n", command.name, command.about);
  return text +
         "\n`fairshot COMMAND --help` describes one, and `fairshot --version` names this build.\n"
         "Exit status: 0 fine, 1 a limit or the gate failed, 2 bad input, 3 any other failure.\n";
}

int dispatch(const Arguments& arguments) {
  if (arguments.empty()) {
    std::cerr << overview();
    return exit_bad_input;
  }
  const std::string& name = arguments.front();
  if (name == "help" && arguments.size() > 1) return dispatch({arguments[1], "--help"});
  if (name == "--help" || name == "-h" || name == "help") {
    std::cout << overview();
    return exit_fine;
  }
  if (name == "--version") {
    std::cout << "fairshot " FAIRSHOT_VERSION "\n";
    return exit_fine;
  }
  std::vector<std::string> names;
  for (const Subcommand& command : subcommands) {
    if (command.name == name) return command.run({arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name);
  }
  throw InputError(fmt::format("unknown command '{}'{}", name, suggestion(name, names)));
}

/// Allocates nothing.
int report_no_memory() {
  std::fprintf(stderr, "fairshot: %s\n", out_of_memory_text);
  return exit_other_failure;
}

/// Memory may also run out where nothing can be thrown, as in the destructor of a large JSON value.
void end_plainly_without_memory() {
  static const std::terminate_handler usual = std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::bad_alloc&) {
      std::_Exit(report_no_memory());
    } catch (...) {
      usual();
    }
    usual();
  });
}

int report_failure(int status) {
  std::cerr << "fairshot: " << printable(thrown_text()) << '\n';
  return status;
}

}  // namespace

int run_program(const Arguments& arguments) {
  end_plainly_without_memory();
  try {
    const int status = dispatch(arguments);
    if (!std::cout.flush() || std::fflush(stdout) != 0) throw std::runtime_error("standard output cannot be written");
    return status;
  } catch (const InputError&) {
    return report_failure(exit_bad_input);
  } catch (const std::bad_alloc&) {
    return report_no_memory();
  } catch (...) {
    return report_failure(exit_other_failure);
  }
}

}  // namespace fairshot::cli
