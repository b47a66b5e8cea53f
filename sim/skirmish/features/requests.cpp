#include "skirmish/features/requests.hpp"

#include "skirmish/features/radio.hpp"

namespace fairshot::sim {

Channel requests_channel() {
  return {.name = "requests",
          .message = record<Request>({field("kind", &Request::kind).range(0, 1), field("page", &Request::page),
                                      field("followed", &Request::followed)}),
          .senders = Senders::clients};
}

void grant_request(const SkirmishRules& rules, World& world, ClientId client, const Request& request) {
  if (request.kind == Request::Kind::briefing) {
    if (rules.has(Extra::radio)) world.send(client, skirmish_channel::briefings, briefing_page(request.page));
    return;
  }
  const std::span<const EntityView> troopers = world.entities_of(skirmish_type::trooper);
  if (const auto own = std::ranges::find(troopers, client, &EntityView::owner); own != troopers.end())
    world.remove(own->id);
  world.set_viewpoint(client, {request.followed});
}

}  // namespace fairshot::sim
