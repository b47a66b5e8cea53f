#include "c/options.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

/// These functions have no result to return, so a bad argument fails the game.
std::string_view given_key(const char* key) {
  if (key == nullptr) blame_callback("an option's key is NULL");
  return key;
}

}  // namespace

double fairshot_options_get_number(fairshot_options* options, const char* key, double fallback, double min,
                                   double max) {
  return value_of(
      options, [&] { return options->table.number(given_key(key), fallback, min, max); }, fallback);
}

int64_t fairshot_options_get_whole(fairshot_options* options, const char* key, int64_t fallback, int64_t min,
                                   int64_t max) {
  return value_of(
      options, [&] { return options->table.whole(given_key(key), fallback, min, max); }, fallback);
}

fairshot_bool fairshot_options_get_flag(fairshot_options* options, const char* key, fairshot_bool fallback) {
  return value_of(
      options, [&] { return options->table.flag(given_key(key), fallback != 0); }, fallback != 0);
}

fairshot_vec3d fairshot_options_get_vector(fairshot_options* options, const char* key, fairshot_vec3d fallback,
                                           double max_length) {
  const auto read = [&] { return twin(options->table.vector(given_key(key), twin(fallback), max_length)); };
  return value_of(options, read, fallback);
}

size_t fairshot_options_get_choice(fairshot_options* options, const char* key, const char* const* choices,
                                   size_t count) {
  return value_of(options, [&] {
    if (choices == nullptr || count == 0 || std::count(choices, choices + count, nullptr) > 0) {
      blame_callback("an option needs one choice or more, and none may be NULL");
    }
    return options->table.choice(given_key(key), given_names(choices, count, "choices"));
  });
}

const fairshot_option_file* fairshot_options_get_files(fairshot_options* options, const char* key, size_t* count) {
  return array_of(options, count, [&] {
    options->files = options->table.files(given_key(key));
    options->file_views.clear();
    for (const auto& [path, text] : options->files) {
      options->file_views.push_back({path.c_str(), {text.data(), text.size()}});
    }
    return std::span(options->file_views);
  });
}
