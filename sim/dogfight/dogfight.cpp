#include "dogfight/dogfight.hpp"

namespace fairshot::sim {

Dogfight::Dogfight(const DogfightConfig& config)
    : Battle("dogfight", pilot_input_record(), Terrain(), config.battle),
      sky_{.battle = *this,
           .airframes = catalogue().all<Airframe>(),
           .centre = config.centre,
           .start_radius_m = config.start_radius_m,
           .start_speed_mps = static_cast<float>(config.start_speed_mps)} {
  add_fighters(*this, sky_);
}

}  // namespace fairshot::sim
