// What a person does and sees as a survivor, beyond what a soldier does.
#include "royale/playable/playable_royale.hpp"

namespace fairshot::sim {

void PlayableRoyale::describe_controls(TypeId type, ControlScheme& scheme) const {
  PlayableInfantry::describe_controls(type, scheme);
  scheme.buttons.push_back({"Pick up", {"KeyE"}, {"pick_up"}, ControlScheme::south});
}

void PlayableRoyale::describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const {
  PlayableInfantry::describe_hud(client, self, hud);
  if (self.type != royale_type::survivor) return;
  hud.gauges.push_back({"Armour", static_cast<double>(self.as<Survivor>().armour_points)});
  hud.gauges.push_back({"Magazines", static_cast<double>(self.as<Survivor>().magazines)});
  for (const Drawn& entity : client.frame()) {
    if (entity.type != royale_type::zone) continue;
    const Circle safe = entity.as<Zone>().at(client.tick());
    hud.zone = {safe.centre, safe.radius_m};
    if (!safe.contains(self.pose.position)) hud.notice = "Outside the zone";
  }
}

void PlayableRoyale::describe_entity(const EntityView& entity, EntityBadge& badge) const {
  PlayableInfantry::describe_entity(entity, badge);
  if (entity.type == royale_type::item) badge.model = static_cast<int>(entity.as<Item>().kind);
}

}  // namespace fairshot::sim
