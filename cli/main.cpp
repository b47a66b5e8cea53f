#include "commands.hpp"

int main(int argc, char** argv) { return fairshot::cli::run_program({argv + 1, argv + argc}); }
