#include "weapons/warhead.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

Splinters read_splinters(const Table& table) {
  return {.count = table.whole("count", 0, 2000),
          .radius_m = table.number("radius_m", 0.01, 500),
          .penetration_mm = table.number("penetration_mm", 0.01, 200),
          .damage = table.number("damage", 0, 100000)};
}

Charge read_charge(const Table& table) {
  const Table fuse = table.table("fuse"), blast = table.table("blast");
  return {.arming_mm = fuse.number("arming_mm", 0, 500),
          .delay_m = fuse.number("delay_m", 0.01, 10),
          .blast = {.armour_mm = blast.number("armour_mm", 0.01, 1000),
                    .radius_m = blast.number("radius_m", 0.01, 200),
                    .damage = blast.number("damage", 0, 100000),
                    .fire_chance = blast.number("fire_chance", 0, 1, 0)},
          .fragments = read_splinters(table.table("fragments"))};
}

}  // namespace

Warhead read_warhead(const Table& table) {
  Warhead warhead;
  if (table.has("type")) warhead.type = static_cast<RoundType>(table.choice("type", round_type_names));
  warhead.hardness = table.number("hardness", 0.01, 10, 1);
  warhead.fire_chance = table.number("fire_chance", 0, 1, 0);
  if (table.has("ricochet")) {
    const Table ricochet = table.table("ricochet");
    const float from_deg = ricochet.number("from_deg", 0, 89);
    warhead.ricochet_from_rad = radians(from_deg);
    warhead.ricochet_full_rad = radians(ricochet.number("full_deg", from_deg + 0.5, 90));
    warhead.ricochet_chance = ricochet.number("chance", 0, 1);
  }
  if (table.has("spall")) {
    const Table spall = table.table("spall");
    warhead.spall = read_splinters(spall);
    warhead.spall_cone_rad = radians(spall.number("cone_deg", 0, 60));
  }
  if (warhead.type == RoundType::aphe || warhead.type == RoundType::he) {
    warhead.charge = read_charge(table);
  } else if (table.has("fuse")) {
    table.fail("fuse", "needs a round whose type is APHE or HE");
  }
  return warhead;
}

}  // namespace fairshot::sim
