// Users' text on its way into messages, terminals and commands.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fairshot {

/// Whether two names differ in letter case at most.
bool same_name(std::string_view a, std::string_view b);

/// Advice to append to a complaint about `typed`: the nearest of `known` ("; did you mean 'x'?"), or else all of them.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

/// With each byte that is not UTF-8 written as an escape, as in "J\xf6rg", so that texts which differ stay different.
std::string valid_utf8(std::string_view text);

/// Likewise, and with control characters other than a line feed as escapes, so that it cannot steer a terminal.
std::string printable(std::string_view any_text);

/// As one word of a POSIX shell's command line.
std::string shell_word(std::string_view text);

}  // namespace fairshot
