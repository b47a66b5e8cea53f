// Getting into a jeep, riding in it and getting out. The player predicts all three, and the server settles who drives.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

Vec3f seat_place_m(const SkirmishRules& rules, Seat seat);
/// Whether `other` is a living trooper in that seat.
bool sits_in(const EntityView& other, EntityId jeep, Seat seat);

/// Answers a press of `use`. Returns false if the trooper is in no seat and can reach none that is free.
bool get_in_or_out(const TrooperStep& now);
void ride_in_seat(const TrooperStep& now);

/// On the server. Two players may each take a seat that looked free, and then only one stays in it.
void settle_seats(const SkirmishRules& rules, World& world, const EntityView& jeep);

}  // namespace fairshot::sim
