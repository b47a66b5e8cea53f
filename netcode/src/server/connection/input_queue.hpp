#pragma once

#include "fairshot/server.hpp"
#include "inputs/input_run.hpp"
#include "inputs/input_state.hpp"
#include "server/connection/lateness.hpp"
#include "server/connection/view_claims.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// One client's inputs. Each tick is settled in order: with its real input, or for good with a guess. Nothing that a
/// client claims is used before it is checked here.
class InputQueue {
 public:
  InputQueue(const MatchContext& context, Tick tick, RoundTrips& round_trips, ConnectionLog& log);

  /// `now` is the server's clock in ticks. The client has been sent the snapshots up to `sent`, and says that `heard`
  /// is the newest to have arrived. False if the packet is malformed.
  bool receive(const InputPacket& packet, double now, SnapshotNumber sent, SnapshotNumber heard);
  /// Settles all that can be, up to the tick that is about to be run, and appends it to `settled`.
  void settle(Tick next, ClientId client, Vector<SettledInput>& settled);

  Tick settled_tick() const { return settled_; }
  /// What `settled_tick` was before the last `settle`.
  Tick settled_before() const { return settled_before_; }
  /// Whether a tick of the late window has been settled with its real input.
  bool is_real(Tick tick) const { return tick <= settled_ && !steps_[tick].guessed; }
  /// For a step of the late window: with its settled input, or else with a guess.
  StepItem item(Tick tick, EntityId id, void* state) const;
  /// The newest controls, with every press and sum that the last `settle` took in.
  const void* world_input() const { return world_input_.data(); }

  /// What the client says of its predictions after `tick`: 0 if it has not, and null without that tick's input.
  const Checksums* checksums(Tick tick) const { return has_arrived(tick) ? &arrived_[tick].checksums : nullptr; }
  const SequenceWindow& acknowledged() const { return acknowledged_; }
  const ViewClaims& views() const { return views_; }
  /// Whether the rounds of an input that is settled so late are lost to lasting lateness.
  bool forfeits(Tick late_ticks) const { return lateness_.forfeits(static_cast<double>(late_ticks)); }
  double margin_ticks() const { return margin_.mean(); }
  void acknowledge_in(SnapshotPacket& packet) const { packet.newest_input = newest_, packet.timeline = timeline_; }

  std::optional<Error> validate(Tick tick) const;

 private:
  struct Arrived {
    Tick tick = -1;
    std::uint16_t timeline = 0;
    bool view_is_false = false;
    Checksums checksums;
    std::optional<Lateness::Standing> standing_before;  ///< If it was the newest of its packet.
  };
  /// A settled input, apart from its controls.
  struct StepInput {
    bool guessed = true;
    float press_fraction = 0;
  };
  /// A run of packets whose inputs are too far ahead.
  struct EarlySpell {
    Tick since = 0;
    SnapshotNumber heard = -1;
    int snapshots_heard = 0;  ///< Since then. Each has told the client the time.
  };

  bool has_arrived(Tick tick) const {
    return tick >= 0 && arrived_[tick].tick == tick && arrived_[tick].timeline == timeline_;
  }
  void start_timeline(std::uint16_t timeline);
  bool is_wanted(Tick tick) const { return tick > settled_ && !has_arrived(tick); }
  /// No input before this one can be news.
  Tick first_missing();
  /// Stores the wanted inputs from `oldest` to `last_allowed`, and takes their views as acknowledgements. Returns the
  /// first tick whose view has the newest of those.
  Tick unpack(InputRunReader& run, Tick oldest, Tick last_allowed, SnapshotNumber sent);
  /// Keeps an input that has been unpacked, unless it is too late.
  void admit(Tick tick, double now, SnapshotNumber sent);
  void refuse_early(double now, SnapshotNumber heard);
  void measure_lateness(Tick new_inputs, double now);
  /// False if the next tick's input has not arrived and still may.
  bool settle_one(Tick next);

  const MatchContext& context_;
  InputCodec codec_;
  RoundTrips& round_trips_;
  ConnectionLog& log_;

  Ring<Arrived> arrived_;
  InputRing inputs_;
  Tick newest_ = -1;
  Tick complete_ = -1;          ///< Each tick up to this one has arrived or is settled.
  std::uint16_t timeline_ = 0;  ///< Rises each time that the client's clock goes back.
  std::int64_t last_sequence_ = -1;
  SequenceWindow acknowledged_;
  RunningAverage margin_;
  Lateness lateness_;
  std::optional<EarlySpell> early_;

  Tick settled_, settled_before_;
  bool has_played_ = false;
  WireInput last_real_input_;
  InputState guess_;  ///< The controls of the last settled tick, for the ticks after it.
  InputState world_input_;
  StateArray controls_;
  Ring<StepInput> steps_;
  ViewClaims views_;
};

}  // namespace fairshot::detail
