#pragma once

#include "playback/clip.hpp"
#include "server/playback/view_archive.hpp"

namespace fairshot::detail {

struct ClipOrder {
  ClientId viewer = no_client;
  Tick first_tick = 0, last_tick = 0;
  /// If not null, the clip has each entity only at the times when this client could see it.
  const ClientArchive* censor = nullptr;
};

/// The part of the span that the archive has of the viewer, which it must know. Nothing if that is none of it.
std::optional<Clip> cut_clip(const MatchContext& context, const ViewArchive& archive, const ClipOrder& order);

}  // namespace fairshot::detail
