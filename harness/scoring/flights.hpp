// Flies one client's rounds through one world.
#pragma once

#include <functional>

#include "harness/scoring/scene.hpp"

namespace fairshot::harness {

struct RoundRecord;

/// The first thing that a round struck. It refers to a scene, so it lasts only for the call that passes it.
struct Impact {
  const Scene* scene = nullptr;
  const Mover* target = nullptr;
  Touch touch;
  double fraction = 0;  ///< Of the scene's step.
  Vec3d point;
  Vec3f velocity_mps;
};

class Flights {
 public:
  /// Told once about each round, when it ends. The impact is null for a miss.
  using OnEnd = std::function<void(RoundRecord& record, const Impact* impact)>;

  Flights(const ScoringRules& rules, const SceneHistory& scenes, OnEnd on_end);
  Flights(const Flights&) = delete;
  Flights& operator=(const Flights&) = delete;
  ~Flights();

  /// The round's tick may be one that others have already flown through.
  void launch(const Key& key, const Shot& shot, RoundRecord& record);
  /// Flies every round to the end of step `tick`. A step without a scene has no targets.
  void fly_through(Tick tick);

 private:
  struct Launch {
    Key key;
    Shot shot;
    RoundRecord* record;
  };
  struct Volley;

  void cast(const Launch& launch);
  void step(Volley& volley);
  void strike_bundle(Volley& volley, std::size_t first, std::size_t end, const Scene& scene);

  /// A target's sweep over the step being flown, for culling.
  struct Box {
    Vec3d low, high;
  };

  const ScoringRules& rules_;
  const SceneHistory& scenes_;
  OnEnd on_end_;
  std::vector<Launch> rays_;
  std::vector<Volley> volleys_;
  std::vector<std::pair<Box, const Mover*>> targets_;
  std::vector<const Mover*> near_;
};

}  // namespace fairshot::harness
