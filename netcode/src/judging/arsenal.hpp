#pragma once

#include "fairshot/client.hpp"
#include "judging/scene.hpp"
#include "judging/volley.hpp"

namespace fairshot::detail {

/// Told how rounds end.
class ImpactListener {
 public:
  virtual void hit(const Hit& hit, const void* judged_state) = 0;
  virtual void stopped(const Key& /*round*/, RoundKindId /*kind*/, Vec3d /*point*/) {}

 protected:
  ~ImpactListener() = default;
};

/// The rounds that fly against one scene: one client's, on either side. The same code predicts hits and awards them.
class Arsenal {
 public:
  explicit Arsenal(const Rules& rules);

  /// It leaves the muzzle when its own step is flown.
  void queue(const FiredRound& round) { queued_.push_back(round); }
  /// Flies a round through step `tick`, meeting only the static world. One from a later step waits for it.
  void add_in_flight(const FiredRound& round, Tick tick);
  void remove(const Key& round);
  void clear();
  bool idle() const { return queued_.empty() && volley_count_ == 0; }

  void advance(Tick tick, Scene& scene, ImpactListener& listener);
  /// Appends the rounds at a fraction of the last step.
  void draw(float fraction, Vector<DrawnRound>& drawn) const;

 private:
  Volley& volley_for(EntityId shooter, RoundKindId kind);
  void strike_at_once(const FiredRound& round, Scene& scene, ImpactListener& listener);
  void land(Volley& volley, Scene& scene, ImpactListener& listener);

  const Rules& rules_;
  Vector<FiredRound> queued_;
  Vector<Volley> volleys_;  ///< Those past `volley_count_` are empty, and kept for their memory.
  std::size_t volley_count_ = 0;
  Volley catching_up_;
  Vector<std::uint32_t> spent_;
};

}  // namespace fairshot::detail
