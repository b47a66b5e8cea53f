// The subcommands of `fairshot`. Each takes the arguments after its name and returns the exit status.
#pragma once

#include <string>
#include <vector>

namespace fairshot::cli {

inline constexpr int exit_fine = 0;
inline constexpr int exit_check_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_other_failure = 3;

using Arguments = std::vector<std::string>;

/// Runs the subcommand that the first argument names, and reports any failure on standard error.
int run_program(const Arguments& arguments);

// Each is declared here, and listed in commands.cpp.
int score_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int play_command(const Arguments& arguments);
int merge_command(const Arguments& arguments);
int view_command(const Arguments& arguments);
int init_command(const Arguments& arguments);
int scenarios_command(const Arguments& arguments);
int verify_command(const Arguments& arguments);
int trace_command(const Arguments& arguments);
int gate_command(const Arguments& arguments);
int table_command(const Arguments& arguments);
int hit_command(const Arguments& arguments);
int serve_command(const Arguments& arguments);
int join_command(const Arguments& arguments);
int token_command(const Arguments& arguments);
int proxy_command(const Arguments& arguments);

}  // namespace fairshot::cli
