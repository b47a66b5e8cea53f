// The games' data files, as a command's options name them.
#pragma once

#include <fmt/format.h>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/match/option_table.hpp"
#include "playable/data_option.hpp"

namespace fairshot::cli {

/// The built-in files, and those at `data_path` if it is not empty. Its functions throw `InputError`.
class DataFiles {
 public:
  explicit DataFiles(const std::string& data_path)
      : catalogue_(sim::catalogue_with(data_path.empty() ? std::vector<OptionFile>{}
                                                         : harness::read_option_files(data_path))) {}

  template <typename T>
  const T& named(const std::string& name) const {
    if (const T* item = catalogue_->find<T>(name)) return *item;
    std::vector<std::string> names;
    for (const T& item : catalogue_->all<T>()) names.push_back(item.name);
    throw InputError(fmt::format("unknown {} '{}'{}", T::kind, name, suggestion(name, names)));
  }

 private:
  std::shared_ptr<const sim::Catalogue> catalogue_;
};

}  // namespace fairshot::cli
