#include "play/match/bot_client.hpp"

#include <algorithm>

#include "messages/errors.hpp"
#include "play/match/float_noise.hpp"

namespace fairshot::harness {
namespace {

/// Keyed by the starting place, so that a mirrored seed differs only in who has which link.
Random entrant_stream(const MatchSpec& spec, const Entrant& entrant, std::uint64_t seed, std::string_view purpose) {
  return Random({game_seed(spec, seed), static_cast<std::uint64_t>(entrant.player.index), Random::key(purpose)});
}

std::unique_ptr<Game> make_noisy_game(const Game& exact, const ClientGroup& group, Random random) {
  if (group.float_noise_ulps == 0) return nullptr;
  return std::make_unique<NoisyGame>(exact, group.float_noise_ulps, random.next());
}

/// When the hitch that `at_s` falls in ends, or `at_s` itself.
double end_of_hitch(const Hitch& hitch, double at_s) {
  if (at_s < hitch.at_s) return at_s;
  const double repeats = hitch.every_s > 0 ? std::floor((at_s - hitch.at_s) / hitch.every_s) : 0;
  return std::max(at_s, hitch.at_s + repeats * hitch.every_s + hitch.duration_ms / 1000);
}

}  // namespace

bool release_actions(const Record& input_type, std::span<std::byte> input) {
  bool pressed = false;
  for (const Field& field : input_type.fields) {
    if (!adds_up(field.role)) continue;
    const std::size_t scalar_bytes = with_scalar_type(field.scalar, [](auto zero) { return sizeof zero; });
    for (std::byte& each : input.subspan(field.offset, field.count * scalar_bytes)) {
      pressed |= std::exchange(each, std::byte{0}) != std::byte{0} && field.role == Role::action;
    }
  }
  return pressed;
}

bool play_bot_frame(Bot& bot, Client& client, const Record& input_type, std::span<std::byte> input, double now_s) {
  if (client.status() == Client::Status::refused) {
    throw std::runtime_error("the server refused a client: " + std::string(client.refusal()));
  }
  if (client.status() == Client::Status::playing) bot.play(client, now_s, input.data());
  client.update(now_s, input.data());
  bot.exchange_messages(client, now_s);
  return release_actions(input_type, input);
}

BotClient::BotClient(const MatchSpec& spec, const Entrant& entrant, std::uint64_t seed, ClientScorer& scorer,
                     Bot* guest)
    : group_(*entrant.group),
      scorer_(scorer),
      game_(make_match_game(spec, seed)),
      noisy_game_(make_noisy_game(*game_, group_, entrant_stream(spec, entrant, seed, "floats"))),
      own_bot_(guest != nullptr ? nullptr : make_group_bot(group_, *game_, entrant_stream(spec, entrant, seed, "bot"))),
      bot_(guest != nullptr ? *guest : *own_bot_),
      client_(value_or_throw(
          Client::create(noisy_game_ ? *noisy_game_ : *game_, {.on_tick = [this](const Client&) { ticked(); }}))),
      input_(game_->description().input.initial_state),
      clock_rate_(1 + group_.clock_drift_ppm * 1e-6) {
  Random random = entrant_stream(spec, entrant, seed, "clock");
  clock_origin_s_ = random.uniform(0, 1e5);
  frame_phase_ = random.uniform();
}

void BotClient::ticked() {
  const Tick tick = client_.tick();
  if (std::exchange(tick_, tick) >= tick) resynced_at_ = tick;
  scorer_.drew_tick(tick, client_.tick_entities());
}

std::span<const Bytes> BotClient::play_frame(double now_s) {
  resynced_at_.reset();
  const double own_s = local_s(now_s);
  const bool pressed = play_bot_frame(bot_, client_, game_->description().input, input_, own_s);
  scorer_.drew_frame({client_.id(), own_s, client_.fraction(), client_.frame(), client_.fired(), client_.hits(), now_s,
                      client_.effects(), client_.statistics().corrections, pressed, client_.corrections()});
  return cheater_.forge(client_, own_s);
}

double BotClient::next_frame_s(double now_s) const {
  const double frame_hz = group_.frame_hz * clock_rate_;
  // The margin keeps rounding from giving this very frame again.
  double at_s = (std::floor(now_s * frame_hz - frame_phase_ + 1e-3) + 1 + frame_phase_) / frame_hz;
  // One hitch may end inside another. Hitches that never leave a gap still give up a frame now and then.
  for (std::size_t pass = 0; pass < group_.hitches.size(); ++pass) {
    const double before_s = at_s;
    for (const Hitch& hitch : group_.hitches) at_s = end_of_hitch(hitch, at_s);
    if (at_s == before_s) break;
  }
  return at_s;
}

}  // namespace fairshot::harness
