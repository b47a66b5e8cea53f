// Shows a victim its death as its killer drew it.
#pragma once

#include "skirmish/rules.hpp"

namespace fairshot::sim {

inline constexpr double kill_cam_before_s = 1.5, kill_cam_after_s = 0.25;

inline Channel kill_cam_channel() { return {.name = "kill-cam", .max_bytes = 256 << 10, .senders = Senders::server}; }

inline void send_kill_cam(World& world, const Hit& fatal, ClientId victim) {
  if (victim == no_client || fatal.client == no_client || fatal.client == victim) return;
  world.send_playback(victim, skirmish_channel::kill_cam, {fatal.client, kill_cam_before_s, kill_cam_after_s});
}

}  // namespace fairshot::sim
