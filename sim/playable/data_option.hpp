// A user's data files, as a scenario or a command names them.
#pragma once

#include "data/catalogue.hpp"
#include "fairshot/playable.hpp"

namespace fairshot::sim {

inline std::shared_ptr<const Catalogue> catalogue_with(std::span<const OptionFile> files) {
  std::vector<DataSource> sources;
  for (const OptionFile& file : files) sources.push_back({file.path, file.text});
  return Catalogue::with(sources);
}

/// The world option `data`.
inline std::shared_ptr<const Catalogue> read_catalogue(Options& world) { return catalogue_with(world.files("data")); }

}  // namespace fairshot::sim
