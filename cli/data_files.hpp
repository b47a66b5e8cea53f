// The games' data files, as a command's options name them.
#pragma once

#include "play/match/option_table.hpp"
#include "playable/data_option.hpp"

namespace fairshot::cli {

/// The built-in files, and those at `data_path` if it is not empty.
inline std::shared_ptr<const sim::Catalogue> read_data_files(const std::string& data_path) {
  return data_path.empty() ? sim::Catalogue::with() : sim::catalogue_with(harness::read_option_files(data_path));
}

}  // namespace fairshot::cli
