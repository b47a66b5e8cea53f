#pragma once

#include "c/generated_testing_twins.hpp"

struct fairshot_options {
  const fairshot::detail::c::Handle& owner() const { return playable; }

  const fairshot::detail::c::Handle& playable;
  fairshot::Options& table;
  std::vector<fairshot::OptionFile> files;
  std::vector<fairshot_option_file> file_views;
};

namespace fairshot::detail::c {

inline std::vector<std::string> given_names(const char* const* names, std::size_t count, const char* what) {
  std::vector<std::string> copies;
  for (const char* name : given(names, count, what)) copies.emplace_back(given_text(name, what));
  return copies;
}

}  // namespace fairshot::detail::c
