// Users' text on its way into messages, terminals and commands.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fairshot::harness {

/// Advice to append to a complaint about `typed`: the nearest of `known` ("; did you mean 'x'?"), or else all of them.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

/// With control characters other than a line feed written as escapes, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// As one word of a POSIX shell's command line.
std::string shell_word(std::string_view text);

}  // namespace fairshot::harness
