// Flies one client's rounds through one world.
#pragma once

#include <functional>

#include "score/scoring/scene.hpp"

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
  /// Ends every round as a miss.
  void drop_all();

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

  struct Box {
    static Box around(Vec3d a, Vec3d b, double room_m = 0);
    bool misses(const Box& other) const;

    Vec3d low, high;
  };
  struct Target {
    Box box;  ///< Around its sweep over the step being flown.
    const Mover* mover;
  };

  const ScoringRules& rules_;
  const SceneHistory& scenes_;
  OnEnd on_end_;
  std::vector<Launch> rays_;
  std::vector<Volley> volleys_;
  std::vector<Target> targets_;
  std::vector<const Target*> near_;
};

}  // namespace fairshot::harness
