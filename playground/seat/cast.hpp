// What the host knows of who is who, beyond what a client is sent.
#pragma once

#include <map>

#include "seat/shown_game.hpp"

namespace fairshot::playground {

struct Cast {
  struct Occupant {
    int player = -1;
    EntityBadge badge;
  };
  struct Attack {
    EntityId victim, shooter;
    ClientId seat = no_client;
    Tick tick = 0;
  };

  /// A seat that nobody has named belongs to a stranger on a remote host.
  Occupant occupant(ClientId seat) const {
    if (seat == no_client) return {};
    const auto found = occupants.find(seat);
    return found != occupants.end() ? found->second : Occupant{seat, {"Player " + std::to_string(seat + 1)}};
  }

  /// `is_body` says whether it is its controller's own body, and not a thing that it drives or has thrown.
  EntityBadge badge(const ShownGame& shown, const EntityView& entity, bool is_body) const {
    EntityBadge badge = is_body ? occupant(entity.owner).badge : EntityBadge{};
    shown.game->describe_entity(entity, badge);
    return badge;
  }

  void note(const Attack& attack) { last_attacks[attack.victim.slot] = attack; }
  /// Null unless it was hit at or after the tick `since`.
  const Attack* last_attack_on(EntityId victim, Tick since) const {
    const auto found = last_attacks.find(victim.slot);
    const bool counts = found != last_attacks.end() && found->second.victim == victim && found->second.tick >= since;
    return counts ? &found->second : nullptr;
  }

  std::map<ClientId, Occupant> occupants;
  std::map<std::uint16_t, Attack> last_attacks;  ///< By the victim's slot.
};

}  // namespace fairshot::playground
