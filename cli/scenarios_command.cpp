#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "command_line.hpp"
#include "describe/scenario/shipped.hpp"
#include "messages/text.hpp"

namespace fairshot::cli {
namespace {

/// The first sentence of the comment that opens a scenario.
std::string opening_sentence(const std::filesystem::path& file) {
  std::ifstream stream(file);
  std::string comment;
  for (std::string line; std::getline(stream, line) && line.starts_with("# ");) comment += line.substr(2) + ' ';
  return comment.substr(0, std::min({comment.find(". "), comment.find("? "), comment.size()}) + 1);
}

}  // namespace

int scenarios_command(const Arguments& arguments) {
  CommandLine line("scenarios", "Lists the scenarios that come with Fairshot, by the names that `fairshot run` takes.");
  if (!line.parse(arguments)) return exit_fine;

  const std::filesystem::path folder = harness::shipped_scenarios_folder();
  if (!is_directory(folder)) {
    throw std::runtime_error(folder.string() + " is missing: the program was moved without its share folder");
  }
  std::string text;
  for (const std::filesystem::path& file : harness::scenarios_in(folder)) {
    text +=
        fmt::format("{:<36}{}\n", file.lexically_relative(folder).replace_extension().string(), opening_sentence(file));
  }
  text +=
      fmt::format("\nPlay one, or a folder of them, with `fairshot run NAME`. The files are in {}\n", folder.string());
  std::cout << printable(text);
  return exit_fine;
}

}  // namespace fairshot::cli
