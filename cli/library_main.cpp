// The entry of libfairshot_command.so.
#include <iostream>

#include "commands.hpp"
#include "describe/plugins/plugins.hpp"
#include "fairshot/game_makers.hpp"
#include "games.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

int32_t fairshot_run_command(const fairshot_command_def* def) {
  using namespace fairshot;
  try {
    detail::CommandCall call = detail::command_call(def);
    harness::ProgramGames own{.games = std::move(call.games), .files = std::move(call.files)};
    for (const std::string& word : call.program) own.program += (own.program.empty() ? "" : " ") + shell_word(word);
    if (own.program.empty()) own.program = "fairshot";
    cli::program_games() = &own;
    const int status = cli::run_program(call.arguments);
    cli::program_games() = nullptr;
    return status;
  } catch (...) {
    std::cerr << "fairshot_run_command: " << printable(thrown_text()) << '\n';
    return cli::exit_bad_input;
  }
}
