#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace fairshot::harness {

/// Each different text once, as `valid_utf8` gives it. 0 is the empty one.
class NameTable {
 public:
  using Id = std::uint32_t;

  Id id_of(std::string_view text);
  /// 0 if it is not there.
  Id find(std::string_view text) const;
  std::string_view text(Id id) const { return texts_[id]; }
  /// Two texts that differ only in the case of the letters A to Z, if there are any.
  std::optional<std::pair<std::string_view, std::string_view>> lookalikes() const;

 private:
  std::deque<std::string> texts_{""};
  std::unordered_map<std::string_view, Id> ids_{{"", 0}};
};

}  // namespace fairshot::harness
