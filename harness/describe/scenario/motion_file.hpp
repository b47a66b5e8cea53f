// Reads how people moved from a CSV file: `clip, t_s, x_m, y_m`, and optionally `vx_mps, vy_mps`.
#pragma once

#include <filesystem>

#include "fairshot/playable.hpp"

namespace fairshot::harness {

inline constexpr std::size_t max_motion_bytes = std::size_t{256} << 20, max_motion_samples = 2'000'000;

/// The clips in the order of their first rows, each in order of time. Throws `InputError`, which starts with `source`.
std::vector<MotionClip> parse_motion(std::istream& bytes, const std::string& source);

std::vector<MotionClip> read_motion_file(const std::filesystem::path& path);

}  // namespace fairshot::harness
