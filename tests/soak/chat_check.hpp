// The skirmish's server numbers its chat lines, which shows whether a reliable channel keeps its promise.
#pragma once

#include <cstdint>
#include <map>

namespace fairshot::soak {

/// Each function throws `Fault`.
class ChatCheck {
 public:
  /// From the first line that it hears, a client must hear each one once, in order.
  void hear(std::size_t client, std::uint32_t line, bool links_have_healed);
  /// It must have heard the last line that was new while the links had healed.
  void require_caught_up(std::size_t client) const;

 private:
  std::map<std::size_t, std::uint32_t> last_heard_;
  std::uint32_t newest_ = 0, marked_ = 0;
};

}  // namespace fairshot::soak
