// What the game has said about who should see what.
#pragma once

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

class Interest {
 public:
  /// The seat has a new client.
  void reset(ClientId seat) { of(seat) = {}; }
  void set_viewpoint(ClientId seat, const Viewpoint& viewpoint) { of(seat).viewpoint = viewpoint; }
  /// The game hid the entity from the seat at this tick.
  void hide(ClientId seat, EntityId id, Tick tick) { of(seat).hidden[id.slot] = {id, tick}; }
  /// Each final step in turn.
  void add(const Scene& step);

  /// As of the newest step. Absent if the seat looks from nowhere.
  std::optional<Vec3d> viewpoint_of(ClientId seat) const {
    return seat < seats_.size() ? seats_[seat].position : std::nullopt;
  }
  bool hid_since(ClientId seat, EntityId id, Tick tick) const;

 private:
  struct Hidden {
    EntityId id;
    Tick tick = 0;
  };
  struct Seat {
    Viewpoint viewpoint;
    std::optional<Vec3d> position;
    SlotMap<Hidden> hidden;
  };

  Seat& of(ClientId seat) {
    if (seat >= seats_.size()) seats_.resize(seat + 1);
    return seats_[seat];
  }

  std::vector<Seat> seats_;
};

}  // namespace fairshot::harness
