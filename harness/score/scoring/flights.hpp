// Flies one client's rounds through one world.
#pragma once

#include "score/scoring/round_paths.hpp"

namespace fairshot::harness {

/// Plain rounds are many, and fly here in batches. The others are handed to `RoundPaths`.
class Flights {
 public:
  Flights(const ScoringRules& rules, const SceneHistory& scenes, FlightEvents events);
  Flights(const Flights&) = delete;
  Flights& operator=(const Flights&) = delete;
  ~Flights();

  /// The round's tick may be one that others have already flown through.
  void launch(const Key& key, const Shot& shot, OpenRound& record);
  /// Flies every round to the end of step `tick`. A step without a scene has no targets.
  void fly_through(Tick tick);
  /// Ends every round as a miss.
  void drop_all();

 private:
  struct Launch {
    Key key;
    Shot shot;
    OpenRound* record;
  };
  struct Volley;

  void cast(const Launch& launch);
  void step(Volley& volley);
  void strike(Volley& volley, const Scene& scene);
  void strike_bundle(Volley& volley, std::size_t first, std::size_t end, const Box& bundle, const Scene& scene);

  struct Target {
    Box box;  ///< Around its sweep over the step being flown.
    const Mover* mover;
  };

  const ScoringRules& rules_;
  const SceneHistory& scenes_;
  FlightEvents events_;
  RoundPaths paths_{rules_, scenes_, events_};
  std::vector<Launch> rays_;
  std::vector<Volley> volleys_;
  std::vector<Box> bundles_;
  std::vector<Target> targets_;
  std::vector<const Target*> near_;
};

}  // namespace fairshot::harness
