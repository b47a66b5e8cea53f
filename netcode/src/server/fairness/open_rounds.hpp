#pragma once

#include <deque>

#include "server/fairness/shooter_record.hpp"

namespace fairshot::detail {

/// What the server and the shooters have said of recent rounds. All that concerns one round is joined at one moment, so
/// nothing that a client says can give a round two verdicts.
class OpenRounds {
 public:
  enum class Word : std::uint8_t { awarded, refused, seen, denied };

  OpenRounds(const MatchContext& context, Tick span);

  /// For a new client, which can say nothing of the rounds through `tick`.
  void start_client(ClientId client, Tick tick);
  /// `hit` has its target in `registered`, `refused` or `seen`, and a denied one in `seen` too. False if a client's
  /// word comes too late, or is too much.
  bool add(Word word, const ContestedHit& hit);
  /// As `HitReportHead::through`.
  void advance(ClientId client, Tick through);
  /// The client's word on its rounds through `tick` is incomplete. Counting only some of it would skew the agreement.
  void discard_word(ClientId client, Tick tick);
  /// Makes the client's rounds through `tick` due, whether or not it has reported them.
  void give_up(ClientId client, Tick tick);
  /// Appends the verdicts of the rounds that are due, and counts them in `shooters`.
  void close(std::pmr::deque<ShooterRecord>& shooters, Vector<ContestedHit>& verdicts);

 private:
  struct Entry {
    ContestedHit hit;
    Word word = Word::awarded;

    EntityId target() const {
      return word == Word::awarded ? hit.registered : word == Word::refused ? hit.refused : hit.seen;
    }
  };
  /// In the ticks at which rounds were fired.
  struct Progress {
    Tick reported = -1, discarded = -1, due = -1;
    std::size_t claims = 0;  ///< That are open.
  };

  void join(std::span<const Entry> entries, ShooterRecord& shooter, Vector<ContestedHit>& verdicts) const;

  Tick span_;
  Vector<Progress> progress_;  ///< By client.
  Vector<Entry> open_, closing_;
};

}  // namespace fairshot::detail
