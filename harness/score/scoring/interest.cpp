#include "score/scoring/interest.hpp"

namespace fairshot::harness {

void Interest::add(const Scene& step) {
  for (Seat& seat : seats_) {
    const Mover* followed = seat.viewpoint.entity ? step.find_at_end(seat.viewpoint.entity) : nullptr;
    seat.position.reset();
    if (seat.viewpoint.pose) seat.position = seat.viewpoint.pose->position;
    if (followed != nullptr) seat.position = followed->to.position;
  }
  for (const Mover& mover : step.movers_at_end()) {
    if (mover.owner != no_client && !of(mover.owner).position) of(mover.owner).position = mover.to.position;
  }
}

bool Interest::hid_since(ClientId seat, EntityId id, Tick tick) const {
  const Hidden* hidden = seat < seats_.size() ? seats_[seat].hidden.find(id.slot) : nullptr;
  return hidden != nullptr && hidden->id == id && hidden->tick >= tick;
}

}  // namespace fairshot::harness
