// Hashes of what cases mean, whatever their spelling and wherever their files are.
#pragma once

#include "describe/scenario/scenario.hpp"

namespace fairshot::harness {

/// Of what the netcode is put through. It leaves out the netcode's settings, so that tuning them can be gated.
std::string conditions_hash(const MatchSpec& match);

/// Of everything that decides the cases' results.
std::string suite_hash(std::span<const Case> cases);

std::uint64_t motion_hash(std::span<const MotionClip> clips);

}  // namespace fairshot::harness
