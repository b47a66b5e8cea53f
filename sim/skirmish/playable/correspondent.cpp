#include "skirmish/playable/correspondent.hpp"

#include "fairshot/playback.hpp"
#include "skirmish/features/radio.hpp"
#include "skirmish/features/requests.hpp"

namespace fairshot::sim {

void Correspondent::exchange_messages(Client& client, double now_s, EntityId enemy) {
  for (const Message& message : client.received()) read(client, message, now_s);
  if (game_.rules().has(Extra::radio)) talk(client, now_s, enemy);
}

void Correspondent::read(const Client& client, const Message& message, double now_s) {
  if (message.channel == skirmish_channel::kill_cam) {
    const Result<Playback> playback = Playback::create(game_, client, message.bytes);
    if (!playback) throw std::runtime_error("a kill-cam cannot be played: " + playback.error());
  } else if (message.channel == skirmish_channel::briefings) {
    constexpr double reading_s = 0.5;
    if (!std::exchange(awaits_briefing_, false) || !std::ranges::equal(message.bytes, briefing_page(page_)))
      throw std::runtime_error("a briefing is not the one that was asked for");
    next_briefing_s_ = now_s + reading_s;
  }
}

void Correspondent::talk(Client& client, double now_s, EntityId enemy) {
  if (!awaits_briefing_ && now_s >= next_briefing_s_)
    awaits_briefing_ = client.send(skirmish_channel::requests, message_of(Request{.page = ++page_}));
  if (now_s >= next_chat_s_) {
    constexpr std::array<std::string_view, 4> phrases = {"Cover me", "Reloading", "Behind you!", "On my way"};
    client.send(skirmish_channel::chat, message_of(ChatLine{.text = phrases[random_.below(phrases.size())]}));
    next_chat_s_ = now_s + random_.uniform(1, 3);
  }
  const auto seen = std::ranges::find(client.frame(), enemy, &Drawn::id);
  if (now_s >= next_marker_s_ && seen != client.frame().end()) {
    client.send(skirmish_channel::markers, message_of(Marker{seen->pose.position}));
    next_marker_s_ = now_s + random_.uniform(0.3, 0.7);
  }
}

void SkirmishSpectator::exchange_messages(Client& client, double now_s) {
  if (now_s < next_switch_s_) return;
  Request request{.kind = Request::Kind::spectate};
  std::size_t players = 0;
  for (const Drawn& other : client.frame()) {
    if (other.type == skirmish_type::trooper && other.owner != client.id() && random_.below(++players) == 0)
      request.followed = other.id;
  }
  client.send(skirmish_channel::requests, message_of(request));
  next_switch_s_ = now_s + random_.uniform(2, 4);
}

}  // namespace fairshot::sim
