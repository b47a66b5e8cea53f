#pragma once

#include "server/replication/world_capture.hpp"

namespace fairshot::detail {

/// The pose that a client looks from in the live tick, if it has one.
std::optional<Pose> viewpoint_of(const Connection& client, const EntityStore& store);

/// Interest management: decides which entities are in range of a client, and makes candidates of those that it may need
/// to hear of. It reads only the notices since the client's last snapshot, and the surroundings of a viewpoint that has
/// left its anchor. If the client `is_screened`, all that are in range stay candidates, for the game to be asked about.
void update_interest(const MatchContext& context, const EntityStore& store, const WorldCapture& capture,
                     bool is_screened, Connection& client);

}  // namespace fairshot::detail
