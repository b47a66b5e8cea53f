#include "dogfight/dogfight.hpp"

#include "dogfight/pilots.hpp"

namespace fairshot::sim {

Dogfight::Dogfight(const MatchSetup& setup, Options& world)
    : Battle("dogfight", pilot_input_record(), Terrain(), 3, setup, world),
      sky_{.battle = *this,
           .airframes = catalogue().all<Airframe>(),
           .centre = {world.number("centre_x_m", 0, -5e5, 5e5), world.number("centre_y_m", 0, -5e5, 5e5),
                      world.number("altitude_m", 1200, 100, 8000)},
           .start_radius_m = world.number("start_radius_m", 400, 50, 20000),
           .start_speed_mps = static_cast<float>(world.number("start_speed_mps", 130, 50, 250))} {
  add_fighters(*this, sky_);
}

std::vector<std::string> Dogfight::bots() const { return {pilot_names.begin(), pilot_names.end()}; }

std::unique_ptr<Bot> Dogfight::make_bot(std::size_t bot, Options& options, Random random) const {
  return make_pilot(sky_, static_cast<PilotKind>(bot), options, random);
}

}  // namespace fairshot::sim
