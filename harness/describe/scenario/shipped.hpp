// The scenarios that come with Fairshot. They are found from the program's own place, so an installation can be moved.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fairshot::harness {

/// share/fairshot/scenarios, beside the program's folder. It need not exist.
std::filesystem::path shipped_scenarios_folder();

/// What a command line's word stands for: the user's own file or folder, with or without ".toml", and failing that a
/// shipped one. A word that is neither comes back as it was.
std::filesystem::path find_scenario(const std::filesystem::path& word);

/// The word for a shipped file, such as "fairness/200ms". Nothing for another file, or if a user's own hides it.
std::optional<std::string> shipped_name(const std::filesystem::path& file);

/// Every scenario below `folder`, in order.
std::vector<std::filesystem::path> scenarios_in(const std::filesystem::path& folder);

}  // namespace fairshot::harness
