// One player's machine: its own game, client and bot, with a clock and a frame rate of its own.
#pragma once

#include "play/match/roster.hpp"
#include "score/scoring/client_scorer.hpp"

namespace fairshot::harness {

/// Zeroes the actions and sums of an input. Returns whether an action was pressed.
bool release_actions(const Record& input_type, std::span<std::byte> input);

/// Lets the bot set `input`, updates the client with it, and lets go of its actions. Throws if the server refused.
/// Returns whether an action was pressed.
bool play_bot_frame(Bot& bot, Client& client, const Record& input_type, std::span<std::byte> input, double now_s);

/// Times are the match's. The client and its bot see only this machine's clock.
class BotClient {
 public:
  /// A `guest`, which must outlive this, plays in place of the group's bot.
  BotClient(const MatchSpec& spec, const Entrant& entrant, std::uint64_t seed, ClientScorer& scorer,
            Bot* guest = nullptr);

  void receive(Bytes packet, double arrived_s) { cheater_.receive(client_, packet, local_s(arrived_s)); }
  /// Plays a frame, and returns the packets to send.
  std::span<const Bytes> play_frame(double now_s);
  /// When the first frame after `now_s` is due.
  double next_frame_s(double now_s) const;

  Client& client() { return client_; }
  /// The newest tick, once it has run one.
  std::optional<Tick> tick() const { return tick_; }
  /// If its clock went back in the last frame, the first tick that it played again.
  std::optional<Tick> resynced_at() const { return resynced_at_; }

 private:
  void ticked();
  double local_s(double match_s) const { return clock_origin_s_ + match_s * clock_rate_; }

  const ClientGroup& group_;
  ClientScorer& scorer_;
  std::unique_ptr<Playable> game_;
  std::unique_ptr<Game> noisy_game_;  ///< Null unless the group has float noise.
  std::unique_ptr<Bot> own_bot_;      ///< Null for a guest.
  Bot& bot_;
  Client client_;
  Cheater cheater_{*game_, group_.cheat, group_.cheat_ms};
  std::vector<std::byte> input_;
  double clock_origin_s_ = 0, clock_rate_ = 1, frame_phase_ = 0;
  std::optional<Tick> tick_, resynced_at_;
};

}  // namespace fairshot::harness
