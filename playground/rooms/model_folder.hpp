// The user's models, and the table that places each model against its hitboxes.
#pragma once

#include <filesystem>
#include <map>

#include "protocol/requests.hpp"

namespace fairshot::playground {

inline constexpr int model_table_format = 1;

class ModelFolder {
 public:
  /// The folder need not exist until the table is saved. Throws `InputError` for a table that cannot be read.
  explicit ModelFolder(std::filesystem::path folder);

  /// The names of its `.glb` files. Links are left out.
  std::vector<std::string> files() const;
  /// None unless `name` is one of those.
  std::optional<std::filesystem::path> find(std::string_view name) const;

  std::filesystem::path table_path() const { return folder_ / "models.json"; }
  Json table_json() const;
  /// Changes one entry of the table as it now is on disk. Throws `InputError`.
  void save(const SaveModelRequest& request);

 private:
  using Table = std::map<std::string, ModelEntry>;
  Table read_table() const;

  std::filesystem::path folder_;
  Table table_;
};

}  // namespace fairshot::playground
