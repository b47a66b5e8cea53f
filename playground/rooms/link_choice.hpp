// A person's link, as the laboratory changes it.
#pragma once

#include <map>

#include "network/links/link_spec.hpp"
#include "protocol/requests.hpp"

namespace fairshot::playground {

/// The traces that the command was given, by their files' names. A page can name no other.
using Traces = std::map<std::string, harness::LinkSpec>;
/// Throws `InputError`.
Traces read_traces(std::span<const std::string> files);

struct LinkChoice {
  /// Throws `InputError` for an unknown name, and then changes nothing.
  void change(const LinkRequest& request, const Traces& traces);
  Json json() const;

  harness::LinkSpec spec;
  std::string preset{}, trace{};
};

}  // namespace fairshot::playground
