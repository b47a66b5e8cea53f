#include "skirmish/features/radio.hpp"

namespace fairshot::sim {

Channel chat_channel() {
  return {.name = "chat",
          .message = record<ChatLine>({field("number", &ChatLine::number), field("speaker", &ChatLine::speaker),
                                       field("text", &ChatLine::text)})};
}

Channel markers_channel(const SkirmishRules& rules) {
  return {.name = "markers",
          .message = record<Marker>({rules.position_field(&Marker::position).as(Role::none)}),
          .reliable = false,
          .priority = 1};
}

Channel briefings_channel() {
  return {.name = "briefings", .max_bytes = briefing_bytes, .senders = Senders::server, .priority = -1};
}

std::vector<std::byte> briefing_page(std::uint32_t page) {
  Random random({page, Random::key("briefing")});
  std::vector<std::byte> bytes(briefing_bytes);
  for (std::byte& each : bytes) each = static_cast<std::byte>(random.next());
  return bytes;
}

void Switchboard::relay(World& world, const Message& message) {
  if (message.channel == skirmish_channel::markers) {
    world.broadcast(message.channel, message.bytes);
  } else {
    const ChatLine line{++lines_, message.sender, message.as<ChatLine>().text};
    world.broadcast(message.channel, message_of(line));
  }
}

}  // namespace fairshot::sim
