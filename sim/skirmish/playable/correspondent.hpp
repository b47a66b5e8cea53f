#pragma once

#include "fairshot/playable.hpp"
#include "skirmish/skirmish.hpp"

namespace fairshot::sim {

/// The part of a bot that uses messages. It talks on the radio, downloads briefings and watches its kill-cams. It
/// throws if one of them arrives damaged, which fails the match.
class Correspondent {
 public:
  Correspondent(const Skirmish& game, Random random) : game_(game), random_(random) {}

  /// `enemy` may be no entity.
  void exchange_messages(Client& client, double now_s, EntityId enemy);

 private:
  void read(const Client& client, const Message& message, double now_s);
  void talk(Client& client, double now_s, EntityId enemy);

  const Skirmish& game_;
  Random random_;
  std::uint32_t page_ = 0;
  bool awaits_briefing_ = false;
  double next_briefing_s_ = 0, next_chat_s_ = 0, next_marker_s_ = 0;
};

/// Gives up its trooper, and follows one player after another.
class SkirmishSpectator final : public Bot {
 public:
  explicit SkirmishSpectator(Random random) : random_(random) {}

  void play(const Client& /*client*/, double /*now_s*/, void* /*input*/) override {}
  void exchange_messages(Client& client, double now_s) override;

 private:
  Random random_;
  double next_switch_s_ = 0;
};

}  // namespace fairshot::sim
