// The games' data files, as a command's options name them.
#pragma once

#include <fmt/format.h>

#include "common/input_error.hpp"
#include "common/text.hpp"
#include "data/catalogue.hpp"
#include "play/match/option_table.hpp"

namespace fairshot::cli {

/// The built-in files, and those at `data_path` if it is not empty. Its functions throw `harness::InputError`.
class DataFiles {
 public:
  explicit DataFiles(const std::string& data_path) try
      : catalogue_(sim::Catalogue::with(data_path.empty() ? std::vector<OptionFile>{}
                                                          : harness::read_option_files(data_path))) {
  } catch (const sim::DataError& error) {
    throw harness::InputError(error.what());
  }

  template <typename T>
  const T& named(const std::string& name) const try {
    if (const T* item = catalogue_->find<T>(name)) return *item;
    std::vector<std::string> names;
    for (const T& item : catalogue_->all<T>()) names.push_back(item.name);
    throw harness::InputError(fmt::format("unknown {} '{}'{}", T::kind, name, harness::suggestion(name, names)));
  } catch (const sim::DataError& error) {
    throw harness::InputError(error.what());
  }

 private:
  std::shared_ptr<const sim::Catalogue> catalogue_;
};

}  // namespace fairshot::cli
