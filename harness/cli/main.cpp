#include "harness/cli/commands.hpp"

int main() { return fairshot::cli::exit_fine; }
