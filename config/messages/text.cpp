#include "messages/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <cctype>
#include <numeric>
#include <vector>

namespace fairshot {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
std::size_t typing_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, same_letter); }

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t longest_compared = 64, most_listed = 40;
  typed = typed.substr(0, longest_compared);
  const std::size_t tolerance = std::max<std::size_t>(1, typed.size() / 3);
  const std::string* nearest = nullptr;
  std::size_t least = tolerance + 1;
  for (const std::string& name : known) {
    std::size_t distance = typing_distance(typed, name);
    // A unit left off, as in "rtt" for "rtt_ms", or the wrong one.
    const std::size_t unit = name.rfind('_');
    if (unit != std::string::npos) {
      const std::string_view stem = std::string_view(name).substr(0, unit);
      if (typed == stem || typed.substr(0, typed.rfind('_')) == stem) distance = std::min(distance, tolerance);
    }
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) return fmt::format("; did you mean '{}'?", *nearest);
  std::string list;
  for (const std::string& name : known.first(std::min(known.size(), most_listed))) {
    list += (list.empty() ? "; the choices are " : ", ") + name;
  }
  return known.size() > most_listed ? list + ", ..." : list;
}

std::string valid_utf8(std::string_view text) {
  namespace utf = boost::nowide::utf;
  std::string valid;
  for (auto start = text.begin(), end = start; start != text.end(); start = end) {
    if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(end, text.end()))) {
      valid.append(start, end);
    } else {
      valid += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
      end = start + 1;
    }
  }
  return valid;
}

std::string printable(std::string_view any_text) {
  const std::string text = valid_utf8(any_text);
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are controls too.
    if (byte == 0xc2 && i + 1 < text.size() && (static_cast<unsigned char>(text[i + 1]) & 0xe0) == 0x80) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
    } else if ((byte < 0x20 && byte != '\n') || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=/.,:@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace fairshot
