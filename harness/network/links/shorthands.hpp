// Short ways to write a link, expanded into ordinary keys.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "network/links/link_spec.hpp"

namespace fairshot::harness {

std::vector<std::string> preset_names();

/// The keys of a preset. Throws `InputError`, which starts with `place`.
std::vector<LinkSetting> preset_settings(std::string_view name, const std::string& place);

/// The keys, for one direction, that a string of netem's arguments stands for. Throws likewise.
std::vector<LinkSetting> netem_settings(std::string_view arguments, const std::string& place);

}  // namespace fairshot::harness
