#include "describe/scenario/shipped.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

namespace fairshot::harness {
namespace {

namespace fs = std::filesystem;

/// A broken link or a path that cannot be searched counts as there, so that it is reported and not passed over.
std::optional<fs::path> as_named_or_toml(const fs::path& path) {
  for (const fs::path& candidate : {path, fs::path(path) += ".toml"}) {
    std::error_code ignored;
    if (symlink_status(candidate, ignored).type() != fs::file_type::not_found) return candidate;
  }
  return std::nullopt;
}

}  // namespace

fs::path shipped_scenarios_folder() {
  constexpr const char* below_prefix = "share/fairshot/scenarios";
  Dl_info symbol;
  link_map* code = nullptr;
  dladdr1(below_prefix, &symbol, reinterpret_cast<void**>(&code), RTLD_DL_LINKMAP);
  // This code is in a program in bin/, or in the command's library in lib/fairshot/.
  std::error_code ignored;
  const fs::path below = code != nullptr && code->l_name[0] != '\0' ? fs::canonical(code->l_name, ignored).parent_path()
                                                                    : fs::read_symlink("/proc/self/exe", ignored);
  return below.parent_path().parent_path() / below_prefix;
}

fs::path find_scenario(const fs::path& word) {
  if (word.empty()) return word;
  if (std::optional<fs::path> own = as_named_or_toml(word)) return *std::move(own);
  // "./demo" and "../demo" can only mean the user's own.
  if (word.is_absolute() ||
      std::ranges::any_of(word, [](const fs::path& part) { return part == "." || part == ".."; })) {
    return word;
  }
  // The docs write "scenarios/demo.toml", as it is in a checkout.
  const fs::path folder = shipped_scenarios_folder();
  const bool names_folder = *word.begin() == "scenarios" && !as_named_or_toml("scenarios");
  return as_named_or_toml((names_folder ? folder.parent_path() : folder) / word).value_or(word);
}

std::optional<std::string> shipped_name(const fs::path& file) {
  const fs::path name = file.lexically_relative(shipped_scenarios_folder()).replace_extension();
  if (name.empty() || *name.begin() == ".." || find_scenario(name) != file) return std::nullopt;
  return name.string();
}

std::vector<fs::path> scenarios_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename().string();
    std::string extension = entry->path().extension().string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    if (name.starts_with('.') || name.starts_with('_')) {
      entry.disable_recursion_pending();
    } else if (extension == ".toml" && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace fairshot::harness
