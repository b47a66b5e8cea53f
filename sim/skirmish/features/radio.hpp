// Messages beside the fight: chat and markers that the server passes on, and a large briefing on request.
#pragma once

#include "skirmish/rules.hpp"

namespace fairshot::sim {

struct ChatLine {
  std::uint32_t number = 0;  ///< The server sets these two.
  ClientId speaker = 0;
  Text<48> text;
};

/// Where a player has seen an enemy. The next one makes it stale, so it is never sent again.
struct Marker {
  Vec3d position;
};

inline constexpr std::size_t briefing_bytes = 20'000;

Channel chat_channel();
Channel markers_channel(const SkirmishRules& rules);
Channel briefings_channel();

/// Stands for a download, such as a map's overview. Each page differs, and none compresses.
std::vector<std::byte> briefing_page(std::uint32_t page);

/// On the server.
class Switchboard {
 public:
  void relay(World& world, const Message& message);

 private:
  std::uint32_t lines_ = 0;
};

}  // namespace fairshot::sim
