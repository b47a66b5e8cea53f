#pragma once

#include <span>

#include "compare/results/summary.hpp"

namespace fairshot::harness {

struct PartialResults {
  std::filesystem::path folder;
  Summary summary;
};

/// Throws `InputError` unless `part` comes from the same build and suite as `whole`, which `whole_name` describes.
void check_same_suite(const PartialResults& part, const Summary& whole, std::string_view whole_name);

/// What one run of the whole suite would have given. Throws `InputError` unless the parts hold each of its cases once.
Summary merged(std::span<const PartialResults> parts);

}  // namespace fairshot::harness
