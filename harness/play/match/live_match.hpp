// A match on its caller's clock, which guests can join. A guest is a client that something outside the match controls,
// such as a person. It is linked, scored and observed like any other.
#pragma once

#include "fairshot/server.hpp"
#include "play/match/match_spec.hpp"

namespace fairshot::harness {

/// Times are seconds from the start of the match, and must not go back. `client` is a place in the roster.
class LiveMatch {
 public:
  /// `spec`, whose transport is virtual, and the observers must outlive the match. Throws `InputError`.
  static std::unique_ptr<LiveMatch> create(const MatchSpec& spec, std::uint64_t seed, MatchHooks hooks);
  virtual ~LiveMatch() = default;

  /// Runs every tick and frame that is due, each at its own time.
  virtual void advance(double now_s) = 0;
  /// What is left of the spec's duration, once that has begun.
  virtual std::optional<double> scored_left_s() const = 0;
  /// Scores no later tick, and plays on at full speed until every round is settled. Call nothing but the three getters
  /// after it.
  virtual SeedTally finish() = 0;

  /// The first place of a `ClientGroup::guest` that nobody has had.
  virtual std::optional<std::size_t> free_guest_place() const = 0;
  /// `controls` must outlive the match. The guest's frames are played at its group's rate, like a bot's.
  virtual void add_guest(std::size_t client, Bot& controls, std::size_t vehicle, double now_s) = 0;
  /// Plays a frame of the guest's now.
  virtual void play_guest_frame(std::size_t client, double now_s) = 0;
  /// Until then, the match plays none of the guest's frames by itself.
  virtual void wait_for_guest(std::size_t client, double until_s) = 0;
  /// Its seat closes once its rounds are settled.
  virtual void remove_guest(std::size_t client) = 0;
  virtual void change_link(std::size_t client, const LinkSpec& link) = 0;

  virtual Server& server() = 0;
  virtual const Playable& server_game() const = 0;
  /// `no_client` unless it has a seat.
  virtual ClientId seat_of(std::size_t client) const = 0;
};

}  // namespace fairshot::harness
