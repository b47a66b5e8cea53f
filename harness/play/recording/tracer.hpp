#pragma once

#include "play/recording/capture.hpp"

namespace fairshot::harness {

/// The way that `shot` flew, as `Flight.knots` in recording.capnp, with a knot every `stride` ticks. It ends at `hit`,
/// if there is one.
std::vector<float> tracer_knots(const RecordedMatch& match, const Key& key, const Shot& shot, const Hit* hit,
                                Tick stride);

/// The same for a round whose path the scorer followed. A blast or a swing adds the line from its centre to `hit`.
std::vector<float> tracer_knots(std::span<const Waypoint> path, const Hit* hit);

}  // namespace fairshot::harness
