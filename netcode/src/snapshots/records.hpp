// What both sides keep about the entity records of snapshots.
#pragma once

#include "snapshots/window.hpp"

namespace fairshot::detail {

/// The two bits that follow a record's slot.
enum class RecordKind : std::uint8_t {
  delta,  ///< Against a snapshot that the client has.
  full,
  gone,   ///< Removed, or hidden from this client.
  owned,  ///< Exact, for the client's own prediction.
};

/// The snapshots to one client that had a record of one entity.
struct Mentions {
  Window all;
  Window stateless;  ///< Those whose record was `gone` or `owned`, and so nothing to draw from or code against.

  void add(std::int64_t number, RecordKind kind) {
    all.add(number);
    if (kind == RecordKind::gone || kind == RecordKind::owned) stateless.add(number);
  }
};

}  // namespace fairshot::detail
