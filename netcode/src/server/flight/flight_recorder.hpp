#pragma once

#include "server/flight/flight_saver.hpp"
#include "server/flight/pose_sampler.hpp"
#include "server/tick/tick_output.hpp"
#include "wire/hit_report.hpp"

namespace fairshot::detail {

inline constexpr double max_flight_s = 600;
inline constexpr std::size_t min_flight_bytes = std::size_t{1} << 20;

/// Keeps the last seconds of a match as poses, rounds and verdicts, which need none of the game's code to be shown.
/// While it is off, it keeps nothing but names.
class FlightRecorder {
 public:
  FlightRecorder(const MatchContext& context, const EntityStore& store, const Connections& connections,
                 const ServerConfig& config);

  void reset_client(ClientId client, bool is_same_player);
  FlightSaver& saver() { return saver_; }

  void add_awarded(const Hit& hit, ClientId victim, std::uint8_t teleports, const void* judged_state);
  /// These two are recorded in more detail, and may be saved.
  void add_refused(const Hit& hit, Disagreement cause);
  void add_claimed(const HitClaim& claim, const ContestedHit& explained);
  void add_verdicts(std::span<const ContestedHit> verdicts);

  /// After the ticks of an update. In a pause, no more will be learned about what is being saved.
  void finish_update(const TickOutput& output, bool is_paused);
  /// In place of an update. It finishes every file.
  void flush();
  /// As `Server::save_flight`.
  std::uint32_t save();

 private:
  bool is_on() const { return kept_ticks_ > 0; }
  FlightStrike strike_of(const Hit& hit, const Entity& target, FlightStrike::Ruling ruling) const;
  void add_disputed(const FlightStrike& strike);

  const MatchContext& context_;
  const EntityStore& store_;
  Tick kept_ticks_, save_interval_, verdict_wait_;
  RecordPages pages_;
  PoseSampler poses_;
  FlightSaver saver_;
  Tick next_refusal_save_ = 0;
  Vector<Tick> next_refusal_saves_;  ///< By client.
};

}  // namespace fairshot::detail
