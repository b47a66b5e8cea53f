#pragma once

#include <map>
#include <vector>

#include "fairshot/game.hpp"

namespace fairshot::soak {

/// Compares what clients draw with the truth, over one stretch of ticks after their links have healed.
class Convergence {
 public:
  /// Half of an own entity's tick poses must be this near its true ones.
  static constexpr double own_tolerance_m = 0.01;

  struct Place {
    Vec3d position;
    ClientId owner = no_client;
    float relevance_m = 0;
  };
  using Places = std::map<EntityId, Place>;

  Convergence(Tick first, Tick last, int tick_hz) : first_(first), last_(last), second_ticks_(tick_hz) {}

  bool covers(Tick tick) const { return tick >= first_ && tick <= last_; }
  bool needs_truth(Tick tick) const { return tick >= first_ - second_ticks_ && tick <= last_ + 1; }
  void add_truth(Tick tick, Places places) { truth_[tick] = std::move(places); }
  bool is_complete() const { return truth_.contains(last_ + 1); }

  /// The client is running, so it must draw.
  void expect(std::size_t client) { views_[client]; }
  void add_view(std::size_t client, ClientId seat, Tick tick, Places places);

  /// Half of another entity's tick poses must be within `fair_distance_m` of its true path of the last second: it goes
  /// on manoeuvring, and a view may be delayed. Throws `Fault`, or returns how many views of an entity it compared.
  std::size_t judge(double fair_distance_m) const;

 private:
  struct View {
    ClientId seat = no_client;
    std::map<Tick, Places> ticks;
  };

  /// Of the second up to the tick after `tick`, in how many the entity existed.
  Tick ticks_present(EntityId id, Tick tick) const;
  /// Whether it was within its relevance of the seat's first entity for all of the second up to `tick`.
  bool was_relevant(EntityId id, ClientId seat, Tick tick) const;
  double distance_to_path_m(EntityId id, Tick tick, Vec3d point) const;
  std::size_t judge(std::size_t client, const View& view, double fair_distance_m) const;

  Tick first_, last_, second_ticks_;
  std::map<Tick, Places> truth_;
  std::map<std::size_t, View> views_;
};

}  // namespace fairshot::soak
