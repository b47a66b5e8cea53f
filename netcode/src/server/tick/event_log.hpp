#pragma once

#include "support/storage.hpp"
#include "wire/events.hpp"

namespace fairshot::detail {

/// An event that has happened, and that the end of the tick will queue for the clients that may know of it.
struct PendingEvent {
  Event event;
  /// Who controlled the source. It has predicted the round, the hit or the effect.
  ClientId author = no_client;
  ClientId victim = no_client;  ///< Of a hit.
};

using EventLog = Vector<PendingEvent>;

}  // namespace fairshot::detail
